"""Each asset as its last survey up to some day found it."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from inspection.models import Band, Condition, Gap, Network
from inspection.models.conditions import PAST_FIGURES
from inspection.models.outcomes import most_pressing


class Standing(NamedTuple):
    survey: int
    band: str
    grade: str
    gap: str


NEVER = Standing(0, Band.UNKNOWN, "", Gap.UNSURVEYED)


def as_surveyed(network: Network, day: date) -> dict[int, Standing]:
    """By asset, its worst section. It is good only if that survey graded every section."""
    rows = network.conditions.filter(first_day__lte=day, until_day__gt=min(day, date.max - date.resolution))
    return {
        asset: Standing(survey, Band.UNKNOWN, grade, most_pressing({gap, Gap.UNSEEN}))
        if is_partial and band == Band.GOOD
        else Standing(survey, band, grade, gap)
        for asset, survey, band, grade, gap, is_partial in rows.values_list("survey__asset", *PAST_FIGURES)
    }


def store_days(history: Sequence[Condition], sections: set[int]) -> None:
    """`history` is all of one asset's, survey by survey, the oldest first."""
    visits = [list(rows) for _survey, rows in groupby(history, attrgetter("survey_id"))]
    days = pairwise([*(rows[0].survey.date for rows in visits), date.max])
    for rows, (first, until) in zip(visits, days, strict=True):
        worst = min(rows, key=lambda row: (row.badness, row.pk))
        is_partial = bool(sections - {row.section_id for row in rows})
        for row in rows:
            found = (first, until, is_partial) if row is worst else (None, None, False)
            if found != (row.first_day, row.until_day, row.is_partial):
                Condition.objects.filter(pk=row.pk).update(first_day=found[0], until_day=found[1], is_partial=found[2])
