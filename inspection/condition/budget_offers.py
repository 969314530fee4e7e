"""What could be done to a section in each year of a plan, and what that is worth."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from inspection.condition.budget_records import SAFETY_FIRST, YEARS, Line, Site, Status
from inspection.condition.treatments import Treatment, Work, suitable

KEPT_A_YEAR = 0.9  # of a work's benefit, for each year that it waits


class Offer(Struct, frozen=True):
    year: int  # from 0
    index: float
    work: Work
    points: int
    benefit: int


def work_days(today: date) -> list[date]:
    return [today, *(date(today.year + year, 1, 1) for year in range(1, YEARS))]


def offers(
    site: Site, table: Sequence[Treatment], days: Sequence[date], *, first: int = 0, for_safety: bool = False
) -> list[Offer]:
    """By year from `first`, and within a year the best for its cost first.

    A worse section has more to gain. So that this is no reason to wait, no work counts for more points than the best
    of the first year that has any, nor a treatment for more than when it first suited.
    """
    subject, found = site.priority.subject, []
    weight, ceiling = subject.weight, None
    earliest: dict[int, int] = {}
    for year in range(first, len(days)):
        index = subject.index_on(days[year])
        works = suitable(table, subject, index, for_safety=for_safety, may_seal=not site.priority.hazard)
        for work in works:
            ceiling = ceiling or max(each.gain * each.treatment.life_years for each in works)
            points = earliest.setdefault(work.treatment.id, min(work.gain * work.treatment.life_years, ceiling))
            found.append(Offer(year, index, work, points, round(points * weight * KEPT_A_YEAR**year)))
    return found


def line_of(site: Site, status: Status, offer: Offer | None, first_year: int) -> Line:
    for_safety = status in SAFETY_FIRST
    cause = str(site.priority.hazard) if for_safety else ""
    if offer is None:
        return Line(site.place, status, cause=cause)
    work, treatment = offer.work, offer.work.treatment
    return Line(
        site.place,
        status,
        year=first_year + offer.year,
        treatment=treatment.name,
        treatment_id=treatment.id,
        basis=treatment.basis,
        quantity=work.quantity,
        cost=work.cost,
        is_for_safety=treatment.is_for_safety,
        gain=work.gain,
        life_years=treatment.life_years,
        index=round(offer.index),
        scale=site.scale,
        points=offer.points,
        weight=site.priority.subject.weight,
        benefit=0 if for_safety else offer.benefit,
        cause=cause,
    )
