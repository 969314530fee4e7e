"""A five-year plan. Money goes to work orders, then safety, then forced works, then the greatest benefit."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from msgspec.structs import replace

from inspection.condition.budget_offers import Offer, line_of, offers, work_days
from inspection.condition.budget_outlook import Gains, outlooks
from inspection.condition.budget_records import (
    FUNDED,
    WANTING,
    YEARS,
    Action,
    Decision,
    Line,
    Site,
    Spending,
    Status,
    Summary,
)
from inspection.condition.budget_solver import Option, choose
from inspection.condition.treatments import Treatment

PLACE_OF = {status: place for place, status in enumerate(Status)}


class _Purse:
    """One kind of asset's money, and the works that it has been given to."""

    def __init__(self, money: Sequence[int], orders: Sequence[Line], table: Sequence[Treatment], today: date) -> None:
        self.table, self.days, self.first_year = table, work_days(today), today.year
        self.lines = list(orders)
        self.committed = [sum(each.cost for each in orders if each.year == day.year) for day in self.days]
        self.left = [max(0, amount - taken) for amount, taken in zip(money, self.committed, strict=True)]

    def fund(self, site: Site, status: Status, offer: Offer) -> None:
        self.left[offer.year] -= offer.work.cost
        self.note(site, status, offer)

    def note(self, site: Site, status: Status, offer: Offer | None) -> None:
        self.lines.append(line_of(site, status, offer, self.first_year))

    def fund_first(self, site: Site, found: Sequence[Offer], status: Status, otherwise: Status) -> None:
        if offer := next((each for each in found if each.work.cost <= self.left[each.year]), None):
            self.fund(site, status, offer)
        else:
            self.note(site, otherwise, next(iter(found), None))


def draw_up(
    sites: Sequence[Site],
    orders: Sequence[Line],
    table: Sequence[Treatment],
    *,
    money: Mapping[str, Sequence[int]],
    decisions: Sequence[Decision] = (),
    today: date,
) -> tuple[Summary, list[Line]]:
    """`money` has five years for every kind among the sites and orders. Earlier decisions take money first."""
    opened = {(each.place.section, each.is_for_safety): each for each in orders if each.status == Status.ORDERED}
    ordered = _gains(opened.values(), today)
    hazards = {_safety_key(site): site for site in sites if site.priority.hazard}
    met = {key for key, order in opened.items() if key in hazards and (order.is_for_safety or not order.seals)}
    orders = [
        _as_safety_work(each, hazards) if opened.get(_key(each)) is each and _key(each) in met else each
        for each in orders
    ]
    busy = opened.keys() | hazards.keys()
    lines, spending, worst_first, benefit, bound = [], [], dict(ordered), 0, 0
    for kind, amounts in money.items():
        rows = [each for each in table if each.kind == kind]
        purse = _Purse(amounts, [each for each in orders if each.place.kind == kind], rows, today)
        own = [site for site in sites if site.place.kind == kind]
        _make_safe(purse, [site for site in own if site.priority.hazard and _safety_key(site) not in met])
        free = {
            site.place.section: (site, offers(site, rows, purse.days))
            for site in own
            if site.place.section
            and site.scale
            and not site.priority.is_repaired
            and (site.place.section, False) not in busy
        }
        worst_first |= _gains((each for each in purse.lines if each.status == Status.SAFETY), today)
        worst_first |= _worst_first(free, list(purse.left))
        achieved, most = _choose(purse, _obey(purse, free, decisions))
        benefit, bound = benefit + achieved, bound + most
        lines += purse.lines
        for day, amount, committed, left in zip(purse.days, amounts, purse.committed, purse.left, strict=True):
            spending.append(Spending(kind, day.year, amount, committed, max(0, amount - committed) - left))
    lines.sort(key=_listing_order)
    planned = _gains((each for each in lines if each.status in FUNDED and each.status != Status.FINISHED), today)
    wanting = [each for each in lines if each.status in WANTING]
    summary = Summary(
        spending=spending,
        outlooks=outlooks(sites, today, planned=planned, worst_first=worst_first, ordered=ordered),
        works=sum(each.status in FUNDED for each in lines),
        unfunded=len(wanting),
        unfunded_cost=sum(each.cost for each in wanting),
        unsafe=sum(each.status == Status.UNSAFE for each in wanting),
        late=sum(bool(each.cause) and each.status in FUNDED and each.year > today.year for each in lines),
        benefit=benefit,
        bound=bound,
    )
    return summary, lines


Free = dict[int, tuple[Site, list[Offer]]]
Key = tuple[int | None, bool]  # a section, and whether the work is one for safety


def _key(line: Line) -> Key:
    return line.place.section, line.is_for_safety


def _as_safety_work(order: Line, hazards: Mapping[Key, Site]) -> Line:
    return replace(order, cause=str(hazards[_key(order)].priority.hazard))


def _safety_key(site: Site) -> Key:
    """Its section, and whether its hazard takes a safety treatment: a reviewed one takes an ordinary one."""
    return site.place.section, site.priority.awaits_safety_work


def _make_safe(purse: _Purse, sites: Sequence[Site]) -> None:
    """In the ranking's order, each in the earliest year that can pay for it. Equal scores stay as they are given."""
    for site in sorted(sites, key=lambda site: -site.priority.work.score if site.priority.work else 0):
        section, for_safety = _safety_key(site)
        found = offers(site, purse.table, purse.days, for_safety=for_safety) if section and site.priority.work else []
        purse.fund_first(site, found, Status.SAFETY, Status.UNSAFE)


def _obey(purse: _Purse, free: Free, decisions: Sequence[Decision]) -> Free:
    """Returns what is left to choose among."""
    free = dict(free)
    for decision in decisions:
        if decision.section not in free:
            continue
        site, found = free.pop(decision.section)
        year = max(0, decision.year - purse.first_year)
        if decision.action == Action.FORCE:
            then = [each for each in found if each.year == year]
            kept = [each for each in then if each.work.treatment.id == decision.treatment]
            purse.fund_first(site, kept or then, Status.FORCED, Status.UNMET)
        elif decision.action == Action.EXCLUDE:
            purse.note(site, Status.EXCLUDED, next(iter(found), None))
        elif later := offers(site, purse.table, purse.days, first=year):
            free[decision.section] = site, later
        else:
            purse.note(site, Status.UNFUNDED, next(iter(found), None))
    return dict(sorted(free.items()))


def _choose(purse: _Purse, free: Free) -> tuple[int, int]:
    options = [[Option(each.year, each.work.cost, each.benefit) for each in found] for _, found in free.values()]
    choice = choose(options, purse.left)
    for (site, found), pick in zip(free.values(), choice.picks, strict=True):
        if pick is not None:
            purse.fund(site, Status.CHOSEN, found[pick])
        elif found or (site.priority.tier and not site.priority.hazard):
            purse.note(site, Status.UNFUNDED, next(iter(found), None))
    return choice.benefit, choice.bound


def _worst_first(free: Free, left: list[int]) -> Gains:
    """Each year the lowest index goes first, passing over what the money that is left cannot pay for."""
    gains: dict[int | None, tuple[int, int]] = {}
    by_year: list[list[tuple[int, Offer]]] = [[] for _ in range(YEARS)]
    for section, (_, found) in free.items():
        for offer in found:
            by_year[offer.year].append((section, offer))
    for year, waiting in enumerate(by_year):
        for section, offer in sorted(waiting, key=lambda each: each[1].index):
            if section not in gains and offer.work.cost <= left[year]:
                left[year] -= offer.work.cost
                gains[section] = year, offer.work.gain
    return gains


def _gains(lines: Iterable[Line], today: date) -> Gains:
    return {each.place.section: (each.year - today.year, each.gain) for each in lines if not each.is_for_safety}


def _listing_order(line: Line) -> tuple[float, ...]:
    return line.year if line.status in FUNDED else 0, PLACE_OF[line.status], -line.benefit / max(line.cost, 1)
