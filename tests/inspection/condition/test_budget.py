import itertools
import random
from datetime import date

import pytest

from inspection.condition.budget import draw_up
from inspection.condition.budget_records import Action, Decision, Line, Place, Site, Status
from inspection.condition.budget_solver import Option, choose
from inspection.condition.decay import Curve, Trend
from inspection.condition.priorities import Hazard, assess
from inspection.condition.treatments import Subject, Treatment

DAY = date(2024, 1, 1)
SEAL = Treatment(1, "Seal", "road", "", False, 56, 90, "section", 1, 0, 10, 4, True)
REBUILD = Treatment(2, "Rebuild", "road", "", False, 0, 55, "section", 20, 0, 100, 20, False)
MAKE_SAFE = Treatment(3, "Make safe", "road", "", True, 0, 100, "each", 500, 0, 0, 1, False)
TABLE = [SEAL, REBUILD, MAKE_SAFE]


def site(number, index, area_m2=100, *, hazard=None, scale="pci", **options):
    subject = Subject("road", "asphalt", index, DAY, Trend(2, 1, 3), {"section": area_m2, "each": 1}, 1, 1)
    priority = assess(subject, TABLE, day=DAY, critical_index=55 if scale == "pci" else None, hazard=hazard, **options)
    return Site(Place("road", 1, "Road", number), priority, scale, Curve(50, 1))


def planned(sites, money, *, orders=(), decisions=()):
    summary, lines = draw_up(sites, orders, TABLE, money={"road": money}, decisions=decisions, today=DAY)
    return summary, [(line.place.section, line.status, line.year, line.treatment) for line in lines]


def drawn(seed, sections, years):
    """Costs of up to billions, with budgets that some set of works meets exactly or misses by one."""
    draw = random.Random(seed)
    size = 10 ** draw.randint(1, 9)
    options = [
        [
            Option(draw.randrange(years), draw.randint(1, size), draw.randint(0, 10**6))
            for _ in range(draw.randint(0, 4))
        ]
        for _ in range(sections)
    ]
    some = [draw.choice(row) for row in options if row and draw.random() < 0.7]
    return options, [max(0, amount - draw.randint(0, 1)) for amount in spent(some, years)]


def spent(works, years):
    return [sum(work.cost for work in works if work and work.year == year) for year in range(years)]


def fits(works, money):
    return all(amount <= limit for amount, limit in zip(spent(works, len(money)), money, strict=True))


def benefit_of(works):
    return sum(work.benefit for work in works if work)


def chosen(options, money):
    choice = choose(options, money)
    works = [row[pick] for row, pick in zip(options, choice.picks, strict=True) if pick is not None]
    assert fits(works, money)
    assert benefit_of(works) == choice.benefit <= choice.bound
    return choice


def test_the_choice_equals_brute_force():
    for seed in range(300):
        options, money = drawn(seed, sections=1 + seed % 7, years=1 + seed % 5)
        every = itertools.product(*([None, *row] for row in options))
        assert chosen(options, money).benefit == max(benefit_of(each) for each in every if fits(each, money)), seed


def test_a_large_choice_is_within_its_money_near_its_bound_and_always_the_same():
    options, money = drawn(1, sections=600, years=5)
    choice = chosen(options, money)
    assert choice.benefit > 0.999 * choice.bound
    assert choice == choose(options, money)


def test_identical_sections_fill_every_year():
    options = [[Option(year, 10, 100 - 10 * year) for year in range(5)]] * 300
    assert chosen(options, [105] * 5).benefit == 10 * (100 + 90 + 80 + 70 + 60)


def test_plenty_of_money_does_not_wait_for_a_section_to_fail():
    assert planned([site(1, 57)], [10**6] * 5)[1] == [(1, Status.CHOSEN, 2024, "Seal")]


def test_a_long_life_counts_in_full_in_the_last_year():
    assert planned([site(1, 50)], [0, 0, 0, 0, 2000])[0].benefit == round(50 * 20 * 100 * 0.9**4)


def test_safety_comes_as_early_as_money_allows_and_is_named_when_it_cannot():
    sites = [site(n, 100, hazard=Hazard.URGENT) for n in (1, 2, 3)] + [site(4, 80)]
    summary, lines = planned(sites, [550, 100, 500, 0, 0])
    assert [line[:3] for line in lines] == [
        (3, Status.UNSAFE, 2024),
        (1, Status.SAFETY, 2024),
        (4, Status.CHOSEN, 2025),
        (2, Status.SAFETY, 2026),
    ]
    assert (summary.unsafe, summary.late) == (1, 1)


@pytest.mark.parametrize(("is_reviewed", "works"), [(False, ["Make safe", "Rebuild"]), (True, ["Rebuild"])])
def test_a_hazard_may_also_get_one_ordinary_work(is_reviewed, works):
    lines = planned([site(1, 40, hazard=Hazard.JUDGED, is_reviewed=is_reviewed)], [9000] * 5)[1]
    assert ([line[3] for line in lines], lines[0][1]) == (works, Status.SAFETY)


def test_an_order_takes_its_money_first_and_is_not_planned_twice():
    order = Line(site(1, 80).place, Status.ORDERED, 2024, "Patch", cost=150)
    summary, lines = planned([site(1, 80), site(2, 80)], [120] * 5, orders=[order])
    assert lines == [(1, Status.ORDERED, 2024, "Patch"), (2, Status.CHOSEN, 2025, "Seal")]
    assert (summary.spending[0].excess, summary.spending[0].planned) == (30, 0)


@pytest.mark.parametrize(
    ("action", "year", "outcome"),
    [
        (Action.FORCE, 2026, (Status.FORCED, 2026)),
        (Action.FORCE, 2025, (Status.UNMET, 2025)),
        (Action.DEFER, 2025, (Status.CHOSEN, 2026)),
        (Action.DEFER, 2029, (Status.UNFUNDED, 2024)),
        (Action.EXCLUDE, 0, (Status.EXCLUDED, 2024)),
    ],
)
def test_decisions_hold_within_the_money(action, year, outcome):
    lines = planned([site(1, 80)], [100, 99, 100, 100, 100], decisions=[Decision(1, action, year)])[1]
    assert [line[1:3] for line in lines] == [outcome]


def test_outlooks_follow_the_works_and_keep_kinds_of_index_apart():
    sites = [site(1, 56, 2000), site(2, 40), site(3, 95, scale="stand_in", is_repaired=True)]
    pci, stand_in = planned(sites, [2000, 0, 0, 0, 0])[0].outlooks
    assert pci.nothing.mean_index[1] == round((54 * 2000 + 38 * 100) / 2100, 1)
    assert pci.planned.mean_index[1] == round((54 * 2000 + 99 * 100) / 2100, 1) == pci.worst_first.mean_index[1]
    assert pci.nothing.share_critical[:2] == pytest.approx([100 / 2100, 1], abs=1e-5)
    assert (stand_in.nothing.mean_index[0], stand_in.nothing.share_critical) == (95, None)


def test_worst_first_takes_the_lowest_index_where_the_plan_takes_more_benefit():
    (pci,) = planned([site(1, 56, 2000), site(2, 55, 50)], [2000, 0, 0, 0, 0])[0].outlooks
    assert pci.planned.mean_index[1] == round((65 * 2000 + 53 * 50) / 2050, 1)
    assert pci.worst_first.mean_index[1] == round((54 * 2000 + 99 * 50) / 2050, 1)
