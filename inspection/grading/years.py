"""A network at the end of each year, by standard. A section counts as its last survey up to then found it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, F, Q, Sum, Value
from django.db.models.functions import Coalesce, ExtractYear, NullIf
from django.utils import timezone

from inspection.models import Band, Network
from inspection.models.conditions import LENGTHS, YEAR_GROUPS

SHOWN_YEARS = 20


@dataclass
class Year:
    year: int
    sections: int = 0
    extent_m2: float = 0
    seen_m2: float = 0
    indexed_m2: float = 0
    index_sums: tuple[float, ...] = (0, 0, 0)  # low, best and high, each times its area
    lengths_m: tuple[float, ...] = (0, 0, 0, 0)
    by_band: Counter[str] = field(default_factory=Counter)
    models: set[str] = field(default_factory=set)
    repairs: int = 0
    spent: float = 0

    @property
    def index_range(self) -> tuple[float, ...]:
        return tuple(each / self.indexed_m2 for each in self.index_sums) if self.indexed_m2 else ()

    @property
    def share_seen(self) -> float:
        return self.seen_m2 / self.extent_m2

    @property
    def bands(self) -> list[tuple[Band, int]]:
        return [(band, self.by_band[band]) for band in Band if self.by_band[band]]


def by_year(network: Network) -> dict[str, list[Year]]:
    """The oldest year first, and this one once something has happened in it.

    A grade that is only good so far is in no mean index.
    """
    this_year = timezone.localdate().year
    groups = (
        network.conditions.filter(until_year__gt=this_year - SHOWN_YEARS)
        .values(*YEAR_GROUPS)
        .annotate(
            count=Count("pk"),
            extent=Sum("extent_m2"),
            seen=Sum("seen_m2"),
            indexed=Sum("extent_m2", filter=Q(index__isnull=False), default=0),
            **{
                f"sum_{name}": Sum(F(name) * F("extent_m2"), default=0) for name in ("index_low", "index", "index_high")
            },
            **{f"length_{n}": Sum(name) for n, name in enumerate(LENGTHS)},
        )
    )
    years: defaultdict[str, dict[int, Year]] = defaultdict(dict)
    for group in groups:
        for year in range(max(group["first_year"], this_year - SHOWN_YEARS), min(group["until_year"], this_year + 1)):
            _add(years[group["standard"]].setdefault(year, Year(year)), dict(group))

    standard = Coalesce(NullIf("section__standard", Value("")), "section__asset__standard")
    done = network.work_orders.exclude(done_on=None).values_list(standard, ExtractYear("done_on")).order_by()
    for key, year, count, spent in done.annotate(Count("pk"), spent=Sum(Coalesce("cost", "estimate"))):
        if row := years.get(key, {}).get(year):
            row.repairs, row.spent = count, spent
    surveyed = {group["standard"] for group in groups if group["first_year"] == this_year}
    return {
        key: [rows[year] for year in sorted(rows) if year < this_year or key in surveyed or rows[year].repairs]
        for key, rows in sorted(years.items())
    }


def _add(row: Year, group: dict[str, Any]) -> None:
    row.sections += group["count"]
    row.extent_m2 += group["extent"]
    row.seen_m2 += group["seen"]
    row.by_band[group["band"]] += group["count"]
    row.models.update(group["model_versions"])
    row.lengths_m = tuple(metres + group[f"length_{n}"] for n, metres in enumerate(row.lengths_m))
    if group["band"] != Band.UNKNOWN:
        row.indexed_m2 += group["indexed"]
        sums = (group[f"sum_{name}"] for name in ("index_low", "index", "index_high"))
        row.index_sums = tuple(map(sum, zip(row.index_sums, sums, strict=True)))
