"""A survey against earlier ones: its photos, and what became of each crack."""

from collections.abc import Callable, Iterator

from django.utils.translation import gettext_lazy as _

from inspection.exports.choices import Filtered
from inspection.exports.columns import DAY, LENGTH, PIXELS, WHOLE, WIDTH, Column, Group, Words, labelled
from inspection.exports.lists import common
from inspection.exports.scope import Scope, each
from inspection.exports.tables import Listing
from inspection.growth.listing import SurveyFilter
from inspection.models import Survey
from inspection.models.growth import GROWING, Change, Comparison, CrackChange
from inspection.wording.growth import growth_of

_PHOTOS = "photo__survey__asset", "photo__section", "photo__analysis"


class GrowthChoice(Filtered):
    def fits(self, scope: Scope) -> bool:
        return bool(_filter(scope).is_valid())


GROWTH_CHOICE = GrowthChoice(SurveyFilter)


def _filter(scope: Scope) -> SurveyFilter:
    assert isinstance(scope.record, Survey)
    return SurveyFilter.of(scope.record, scope.query)


def _changes(scope: Scope) -> Iterator[CrackChange]:
    """Where the page shows photos with one kind of change, only the cracks of that kind."""
    compared = _filter(scope).qs.filter(outcome=Comparison.Outcome.COMPARED)
    kinds = {"growing": GROWING, **{kind: [kind] for kind in Change.values}}.get(scope.query.get("show", ""), Change)
    rows = CrackChange.objects.filter(comparison__in=compared.order_by(), is_counted=True, change__in=list(kinds))
    rows = rows.order_by("comparison", "pk").defer("lines", "earlier_lines", "added", "beyond")
    return each(rows.prefetch_related(*(f"comparison__{path}" for path in _PHOTOS), "earlier__survey", "overruled_by"))


def _count(change: Change) -> Callable[[Comparison], int | None]:
    return lambda row: row.counts.get(change, 0) if row.outcome == Comparison.Outcome.COMPARED else None


def _metres(millimetres: float | None) -> float | None:
    return millimetres / 1000 if millimetres else None


def _reading(length: Words, width: Words, error: Words, level: Words) -> list[Column]:
    return [
        Column(length, lambda reading: _metres(reading["length_mm"]), LENGTH),
        Column(width, "width_mm", WIDTH),
        Column(error, "error_mm", WIDTH),
        Column(level, common.translated("level")),
    ]


EARLIER = [
    Column(_("Earlier photo"), "name"),
    Column(_("Earlier photo id"), "pk", WHOLE),
    Column(_("Earlier survey"), "survey.date", DAY),
]
COMPARISONS = Listing(
    _("Photos compared"),
    lambda scope: each(_filter(scope).qs.prefetch_related(*_PHOTOS, "earlier__survey", "repair")),
    [
        Group("photo", common.PHOTO),
        *common.whereabouts("photo."),
        Group("earlier", EARLIER),
        Group(
            "",
            [
                Column(_("Outcome"), labelled("outcome")),
                *(Column(change.label, _count(change), WHOLE) for change in Change),
                Column(_("Work between the surveys"), "repair.treatment"),
            ],
        ),
    ],
    [_("Each crack is counted in one photo."), common.PROVISIONAL],
)
CHANGES = Listing(
    _("Crack growth"),
    _changes,
    [
        *common.whereabouts("comparison.photo."),
        Group("comparison.photo", common.PHOTO),
        Group(
            "",
            [
                Column(_("Crack numbers"), lambda row: " ".join(f"#{number}" for number in row.numbers)),
                Column(_("Change"), labelled("change")),
                Column(_("In words"), growth_of),
            ],
        ),
        Group(
            lambda row: row if row.is_growing else None,
            [
                Column(_("Longer by at least"), lambda row: _metres(row.added_mm), LENGTH),
                Column(_("Scale's uncertainty in that length"), lambda row: row.added_error_mm or None, WIDTH),
                Column(_("Wider by"), lambda row: row.widened_mm or None, WIDTH),
                Column(
                    _("Uncertainty of that width"), lambda row: row.widened_error_mm if row.widened_mm else None, WIDTH
                ),
                Column(_("Longer by at least"), lambda row: row.added_px or None, PIXELS),
                Column(_("Wider by"), lambda row: row.widened_px or None, PIXELS),
            ],
        ),
        Group("earlier", EARLIER),
        Group("before", _reading(_("Length before"), _("Width before"), _("Uncertainty before"), _("Severity before"))),
        Group("after", _reading(_("Length now"), _("Width now"), _("Uncertainty now"), _("Severity now"))),
        Group(
            "comparison.photo",
            [Column(_("Standard"), lambda photo: common.standard_name(photo.basis[0])), *common.SCALE],
        ),
    ],
    [
        _("A crack has one row, from one photo, even if several show it."),
        _("Change inside the error is not growth: go by Change, not by the difference of two lengths."),
        common.PROVISIONAL,
    ],
)
