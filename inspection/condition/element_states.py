"""A bridge element's quantity in each condition state. Each foot or square foot counts once, at its worst."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np
import shapely
from shapely import Geometry

from inspection.condition.slabs import Graded

FOOT_M = 0.3048
STATES = 4
_MOST_POINTS = 200_000  # a mistyped scale must not take minutes


class Cell(TypedDict):
    """Part of the element that one photo shows in one state."""

    foot: int | None  # along an element that is measured by length, where the photo is placed
    rank: int
    amount: float  # square metres, or metres


class States(TypedDict):
    by_length: bool
    amounts: list[float]  # CS1 to CS4
    not_seen: float


def by_area(seen: Geometry, graded: Sequence[Graded]) -> list[Cell]:
    """The square feet that cracks run through, as far as they are seen. The rest of what is seen is CS1."""
    worst = _worst(graded, axes=2)
    amounts = np.zeros(STATES)
    if worst:
        corners = np.array(list(worst)) * FOOT_M
        areas = shapely.area(shapely.intersection(shapely.box(*corners.T, *(corners + FOOT_M).T), seen))
        amounts = np.bincount(np.array(list(worst.values())) - 1, areas, STATES).astype(float)
    amounts[0] = seen.area - amounts[1:].sum()
    return [Cell(foot=None, rank=rank, amount=amount) for rank, amount in enumerate(amounts.tolist(), 1) if amount > 0]


def by_length(seen: Geometry, graded: Sequence[Graded], *, is_placed: bool) -> list[Cell]:
    """The feet of station that the photo shows. Placed photos of two faces then share their feet."""
    worst, (near, _, far, _) = _worst(graded, axes=1), seen.bounds
    first = int(near // FOOT_M)
    feet = range(first, min(int(far // FOOT_M) + 1, first + _MOST_POINTS // 100))
    return [
        Cell(
            foot=foot if is_placed else None,
            rank=worst.get((foot,), 1),
            amount=min(far, (foot + 1) * FOOT_M) - max(near, foot * FOOT_M),
        )
        for foot in feet
    ]


def total(cells: Iterable[Cell], *, extent: float, by_length: bool) -> States:
    """The states and what was not seen add up to the extent. If more seems to be seen, the better states give way."""
    amounts, feet = [0.0] * STATES, dict[int, tuple[int, float]]()
    for cell in cells:
        if cell["foot"] is None:
            amounts[cell["rank"] - 1] += cell["amount"]
        else:
            rank, amount = feet.get(cell["foot"], (1, 0))
            feet[cell["foot"]] = max(rank, cell["rank"]), min(FOOT_M, amount + cell["amount"])
    for rank, amount in feet.values():
        amounts[rank - 1] += amount
    for state in reversed(range(STATES)):
        amounts[state] = min(amounts[state], extent)
        extent -= amounts[state]
    return States(by_length=by_length, amounts=amounts, not_seen=extent)


def _worst(graded: Sequence[Graded], *, axes: int) -> dict[tuple[int, ...], int]:
    step_m = max(FOOT_M / 10, sum(each.lines.length for each in graded) / _MOST_POINTS)
    worst: dict[tuple[int, ...], int] = {}
    for each in sorted(graded, key=lambda each: each.rank):
        points = shapely.get_coordinates(shapely.segmentize(each.lines, step_m))[:, :axes]
        worst |= dict.fromkeys(map(tuple, np.unique(points // FOOT_M, axis=0).astype(int).tolist()), each.rank)
    return worst
