"""Each asset as its last survey up to some day found it."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Subquery

from inspection.grading.assets import WORST_FIRST
from inspection.models import Band, Condition, Gap, Network, Survey
from inspection.models.outcomes import most_pressing


class Found(NamedTuple):
    survey: int
    band: str
    grade: str
    gap: str


NEVER = Found(0, Band.UNKNOWN, "", Gap.UNSURVEYED)
_ORDER = {band.value: position for position, band in enumerate(WORST_FIRST)}


def as_surveyed(network: Network, day: date) -> dict[int, Found]:
    """By asset, its worst section. It is good only if that survey graded every section."""
    visits = Survey.objects.filter(Exists(Condition.objects.filter(survey=OuterRef("pk"))), asset=OuterRef("pk"))
    last = network.assets.annotate(last=Subquery(visits.filter(date__lte=day).values("pk")[:1])).order_by()
    sections = dict(network.assets.values_list("pk").annotate(Count("sections")).order_by())
    rows = Condition.objects.filter(survey__in=last.values("last"))
    by_asset = defaultdict(list)
    for asset, index, section, *found in rows.values_list("survey__asset", "index", "section", *Found._fields):
        by_asset[asset].append((Found(*found), index, section))
    past = {}
    for asset, graded in by_asset.items():
        worst = min(graded, key=lambda row: (_ORDER[row[0].band], 100 if row[1] is None else row[1]))[0]
        if worst.band == Band.GOOD and sum(section is not None for *_, section in graded) < sections[asset]:
            worst = worst._replace(band=Band.UNKNOWN, gap=most_pressing({worst.gap, Gap.UNSEEN}))
        past[asset] = worst
    return past
