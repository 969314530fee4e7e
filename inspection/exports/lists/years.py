"""A network's history: a row for each standard and year."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from inspection.condition import standards
from inspection.exports.columns import AREA, MONEY, PERCENT, POINTS, WHOLE, Column, Group
from inspection.exports.lists import common
from inspection.exports.scope import Scope
from inspection.exports.tables import Listing
from inspection.grading.years import Year, by_year
from inspection.models import Band, Condition
from inspection.wording.conditions import INDEX_NAMES


@dataclass(frozen=True)
class YearRow:
    standard: str
    year: Year
    provisional: int

    @property
    def schemes(self) -> list[standards.Scheme]:
        materials = standards.standard(self.standard).materials
        return [scheme for material in materials if (scheme := standards.scheme(self.standard, material))]

    @property
    def levels(self) -> str:
        return common.level_key({rank: name for each in self.schemes for rank, name in each.level_names.items()})

    @property
    def index_name(self) -> str:
        return str(INDEX_NAMES.get(self.schemes[0].index, "")) if self.year.indexed_m2 else ""


def _years(scope: Scope) -> Iterator[YearRow]:
    unsigned = scope.its(Condition).filter(survey__is_signed=False)
    for standard, years in by_year(scope.network).items():
        for year in reversed(years):
            standing = unsigned.filter(standard=standard, first_year__lte=year.year, until_year__gt=year.year)
            yield YearRow(standard, year, standing.count())


def _index(end: int) -> Callable[[Year], float | None]:
    return lambda year: year.index_range[end] if year.index_range else None


def _in_band(band: Band) -> Callable[[Year], int]:
    return lambda year: year.by_band[band]


YEARS = Listing(
    _("Network by year"),
    _years,
    [
        Group(
            "",
            [
                Column(_("Standard"), lambda row: common.standard_name(row.standard)),
                Column(_("Year"), "year.year", WHOLE),
                Column(_("Sections"), "year.sections", WHOLE),
                Column(_("Sections still provisional"), "provisional", WHOLE),
                Column(_("Kind of index"), "index_name"),
            ],
        ),
        Group(
            "year",
            [
                Column(_("Mean index"), _index(1), POINTS),
                Column(_("Mean index at least"), _index(0), POINTS),
                Column(_("Mean index at most"), _index(2), POINTS),
                *(Column(band.label, _in_band(band), WHOLE) for band in Band),
                *common.lengths_by_level(lambda year: year.lengths_m if year.seen_m2 else None),
            ],
        ),
        Group("", [Column(_("Levels"), "levels")]),
        Group(
            "year",
            [
                Column(_("Area seen"), "seen_m2", AREA),
                Column(_("Share seen"), "share_seen", PERCENT),
                Column(_("Works finished"), "repairs", WHOLE),
                Column(_("Their cost"), "spent", MONEY),
                Column(_("Model"), lambda year: ", ".join(sorted(year.models))),
            ],
        ),
    ],
    [
        _("At each year's end, every section as its last survey had found it. Years do not add up."),
        _("A finished work with no actual cost counts at its estimate."),
    ],
)
