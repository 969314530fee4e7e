"""At most one option for each section, within each year's money, with the greatest total benefit.

A price on each year's money gives a bound that no choice can beat (the linear programme's) and a good first choice.
An integer programme then settles the options that those prices leave in doubt. Its effort is limited by a count of
nodes and never by the clock, so the same input always gives the same choice.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

CORE_OPTIONS = 120
NODES = 200
SMALL_SECTIONS, SMALL_NODES, SMALL_TRIES = 12, 20_000, 30
SLACK = 1e-5  # of a year's dearest work
PRICE_STEPS, PRICE_TOLERANCE = 150, 1e-5
NEAR_ENOUGH = 2e-4  # of the bound; only for cases that are not small

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Option(NamedTuple):
    year: int  # from 0
    cost: int
    benefit: int


class Choice(NamedTuple):
    picks: list[int | None]  # a place among each section's options
    benefit: int
    bound: int  # proven: no choice has more benefit


class _Problem:
    """Arrays of (section, option). Column 0 is doing nothing; what cannot be chosen has a benefit of minus infinity."""

    def __init__(self, options: Sequence[Sequence[Option]], money: Sequence[int]) -> None:
        counts = np.array([len(each) for each in options])
        table = np.zeros((len(options), counts.max() + 1, 3))
        table[:, 1:][np.arange(counts.max()) < counts[:, None]] = [each for row in options for each in row]
        self.money, self.rows = np.array(money, float), np.arange(len(options))
        self.year, self.cost, benefit = table[..., 0].astype(np.intp), table[..., 1].copy(), table[..., 2]
        self.benefit = np.where((benefit > 0) & (self.cost <= self.money[self.year]), benefit, -np.inf)
        self.benefit[:, 0] = 0

    def left(self, picks: Integers) -> Floats:
        return self.money - np.bincount(self.year[self.rows, picks], self.cost[self.rows, picks], len(self.money))

    def worth(self, picks: Integers) -> float:
        return float(self.benefit[self.rows, picks].sum())

    def profit(self, prices: Floats) -> Floats:
        return self.benefit - prices[self.year] * self.cost


def choose(options: Sequence[Sequence[Option]], money: Sequence[int]) -> Choice:
    """Costs are at least 1, and no year's money is negative."""
    if not any(options):
        return Choice([None] * len(options), 0, 0)
    problem = _Problem(options, money)
    prices, bound = _prices(problem)
    profit = problem.profit(prices)
    picks = _topped_up(problem, _rounded(problem, profit))
    is_small = np.isfinite(problem.benefit[:, 1:]).any(axis=1).sum() <= SMALL_SECTIONS
    if bound - problem.worth(picks) >= max(1, 0 if is_small else NEAR_ENOUGH * bound):
        picks, bound = _settled(problem, profit, picks, bound, is_small=bool(is_small))
    benefit = round(problem.worth(picks))
    return Choice([pick - 1 if pick else None for pick in picks.tolist()], benefit, max(benefit, int(bound + 1e-3)))


def _prices(problem: _Problem) -> tuple[Floats, float]:
    """Cutting planes on the Lagrangian dual. Any prices give a true bound, so stopping early only loosens it."""
    money = np.maximum(problem.money, 1)
    prices = best = np.zeros(len(money))
    bound, worths, slopes = np.inf, [], []
    for _ in range(PRICE_STEPS):
        picks = problem.profit(prices).argmax(axis=1)
        worth, left = problem.worth(picks), problem.left(picks)
        if (value := worth + float(prices @ left)) < bound:
            best, bound = prices, value
        if not bound or (not prices.any() and left.min() >= 0):
            break
        worths.append(worth)
        slopes.append([*(-left / money), 1])
        planes = LinearConstraint(np.array(slopes), lb=np.array(worths) / bound)
        lowest = milp(np.eye(len(money) + 1)[-1], constraints=planes, bounds=Bounds(0, [*np.ones(len(money)), np.inf]))
        if lowest.x is None or lowest.fun > 1 - PRICE_TOLERANCE:
            break
        prices = (best + np.maximum(lowest.x[:-1], 0) * bound / money) / 2  # half way, or the steps swing wildly
    return best, float(bound)


def _rounded(problem: _Problem, profit: Floats) -> Integers:
    """Each section takes its most profitable option that still fits; those with most to lose go first."""
    liked = np.argsort(-profit, axis=1, kind="stable")
    regret = profit[problem.rows, liked[:, 0]] - profit[problem.rows, liked[:, 1]]
    order = np.argsort(-regret / np.maximum(problem.cost[problem.rows, liked[:, 0]], 1), kind="stable")
    left, picks = problem.money.tolist(), np.zeros(len(order), np.intp)
    years, costs, likes = problem.year.tolist(), problem.cost.tolist(), liked.tolist()
    for row in order.tolist():
        pick = picks[row] = next(each for each in likes[row] if costs[row][each] <= left[years[row][each]])
        left[years[row][pick]] -= costs[row][pick]
    return picks


def _topped_up(problem: _Problem, picks: Integers) -> Integers:
    """Spends what is left over, until no single section can do better."""
    picks = picks.copy()
    while True:
        left, held = problem.left(picks), (problem.rows[:, None], picks[:, None])
        extra = problem.cost - (problem.year == problem.year[held]) * problem.cost[held]
        gain = problem.benefit - problem.benefit[held]
        rows, columns = np.nonzero((gain > 0) & (extra <= left[problem.year]))
        if not len(rows):
            return picks
        order = np.argsort(-gain[rows, columns] / np.maximum(extra[rows, columns], 1), kind="stable")
        moved = set()
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            if row not in moved and extra[row, column] <= left[problem.year[row, column]]:
                left[problem.year[row, picks[row]]] += problem.cost[row, picks[row]]
                left[problem.year[row, column]] -= problem.cost[row, column]
                picks[row] = column
                moved.add(row)


def _settled(
    problem: _Problem, profit: Floats, picks: Integers, bound: float, *, is_small: bool
) -> tuple[Integers, float]:
    """A choice is worth at most the bound less its options' losses, which rules out every option that loses much."""
    loss = profit.max(axis=1, keepdims=True) - profit
    is_open = loss <= bound - problem.worth(picks) + 1
    is_open[problem.rows, picks] = False
    rows, columns = np.nonzero(is_open)
    if not len(rows):
        return picks, problem.worth(picks)
    order = np.argsort(loss[rows, columns], kind="stable")
    core = order if is_small else order[:CORE_OPTIONS]
    beyond = bound - loss[rows, columns][order[len(core) :]].min(initial=np.inf)
    changed, most = _best_changes(problem, picks, rows[core], columns[core], is_small=is_small)
    better = max(picks, _topped_up(problem, changed), key=problem.worth)
    return better, min(bound, max(beyond, problem.worth(picks) + most))


def _best_changes(
    problem: _Problem, picks: Integers, rows: Integers, columns: Integers, *, is_small: bool
) -> tuple[Integers, float]:
    """The picks after the best set of these changes, and the most that any set of them could add."""
    new, old, each = (rows, columns), (rows, picks[rows]), np.arange(len(rows))
    spending = np.zeros((len(problem.money), len(rows)))
    spending[problem.year[new], each] += problem.cost[new]
    spending[problem.year[old], each] -= problem.cost[old]
    once = sparse.csr_array((np.ones(len(rows)), (np.unique(rows, return_inverse=True)[1], each)))
    sizes, most = np.maximum(np.abs(spending).max(axis=1), 1), np.inf
    rules = [LinearConstraint(once, ub=1)]
    # The solver cannot tell a few units in millions apart. With a little too much money its bound stays true, and an
    # answer that overspends is ruled out by name. The last try has a little too little.
    for slack in [SLACK] * (SMALL_TRIES if is_small else 1) + [-SLACK]:
        found = milp(
            problem.benefit[old] - problem.benefit[new],
            integrality=np.ones(len(rows)),
            bounds=Bounds(0, 1),
            constraints=[LinearConstraint(spending / sizes[:, None], ub=problem.left(picks) / sizes + slack), *rules],
            options={"mip_rel_gap": 0, "node_limit": SMALL_NODES if is_small else NODES},
        )
        if found.x is None:
            break
        most = -found.mip_dual_bound if slack > 0 else most
        changed, taken = picks.copy(), found.x > 0.5
        changed[rows[taken]] = columns[taken]
        if (left := problem.left(changed)).min() >= 0:
            return changed, most
        matters = spending[left.argmin()] != 0
        rules.append(LinearConstraint(np.where(taken, 1, -1) * matters, ub=(taken & matters).sum() - 1))
    return picks, most
