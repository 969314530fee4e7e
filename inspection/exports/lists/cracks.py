"""Every crack that counts, as far as it counts in its photo."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from shapely import Geometry

from inspection.exports import traces
from inspection.exports.choices import Filtered
from inspection.exports.columns import FLAG, LENGTH, PERCENT, PIXELS, WHOLE, WIDTH, Column, Group, labelled
from inspection.exports.lists import common
from inspection.exports.scope import Scope
from inspection.exports.tables import Listing, Shapes
from inspection.grading.cracks import GradedCrack
from inspection.wording.severity import DOUBTS, PATTERNS, rule_fired

CRACK_CHOICE = Filtered(traces.SurveysFilter)


@dataclass(frozen=True)
class CrackRow:
    traced: traces.Traced
    index: int
    crack: GradedCrack

    @property
    def middle(self) -> list[float] | None:
        return self.traced.middles[self.index] if self.traced.middles else None

    @property
    def on_earth(self) -> Geometry | None:
        return self.traced.on_earth[self.index] if self.traced.on_earth else None


def _cracks(scope: Scope) -> Iterator[CrackRow]:
    for traced in traces.traced(scope, every_survey=scope.query.get("surveys") == "all"):
        yield from (CrackRow(traced, index, crack) for index, crack in enumerate(traced.cracks))


def _length_m(crack: GradedCrack) -> float | None:
    return None if (length_mm := crack.measured.length_mm) is None else length_mm / 1000


CRACKS = Listing(
    _("Cracks"),
    _cracks,
    [
        *common.whereabouts("traced.photo."),
        Group("traced.photo", common.PHOTO),
        Group(
            "crack",
            [
                Column(_("Crack number"), "crack.number", WHOLE),
                Column(_("Severity"), common.translated("severity.level.name")),
                Column(_("Level"), "severity.level.rank", WHOLE),
                Column(_("Distress"), common.translated("severity.rule.name")),
                Column(_("Pattern"), lambda crack: PATTERNS[crack.pattern]),
                Column(_("Length"), _length_m, LENGTH),
                Column(_("Mean width"), "mean_width_mm", WIDTH),
                Column(_("Max width"), "max_width_mm", WIDTH),
                Column(_("Width uncertainty"), "width_uncertainty_mm", WIDTH),
                Column(_("Gauged width"), "measured.gauge_width_mm", WIDTH),
                Column(_("Sealed"), "is_sealed", FLAG),
            ],
        ),
        Group(
            "middle", [Column(_("Station"), lambda at: at[0], LENGTH), Column(_("Offset"), lambda at: at[1], LENGTH)]
        ),
        Group("traced.photo", [Column(_("Standard"), lambda photo: common.standard_name(photo.basis[0]))]),
        Group(
            "crack.severity",
            [
                Column(_("Rule"), rule_fired),
                Column(_("Doubts"), lambda severity: " ".join(str(DOUBTS[doubt]) for doubt in severity.doubts)),
            ],
        ),
        Group(
            "crack",
            [
                Column(_("Engineer's verdict"), labelled("review.verdict")),
                Column(_("Confidence"), lambda crack: None if crack.review else crack.crack.confidence, PERCENT),
                Column(_("Length"), "measured.length_px", PIXELS),
                Column(_("Mean width"), "measured.mean_width_px", PIXELS),
                Column(_("Max width"), "measured.max_width_px", PIXELS),
            ],
        ),
        Group(
            "traced.photo",
            [
                *common.SCALE,
                Column(_("Photo's review"), labelled("reviewed")),
                Column(_("Photo needs"), labelled("gap")),
                Column(_("Model"), common.model_of),
                Column(_("Placed"), labelled("placed_by")),
            ],
        ),
        Group("traced", [Column(_("On the map"), "remark")]),
    ],
    [
        _("Only cracks that count: none that is rejected or set aside, and no part that another photo counts."),
        _("Each section's cracks are from the survey that it stands at, unless every survey was asked for."),
        _("A crack that runs through several photos has a row for its part in each."),
        _("A standard may count a net by its area, or concrete by slabs: the quantities give those."),
        common.STATIONS,
        common.PROVISIONAL,
    ],
    Shapes("MultiLineString", lambda row: row.on_earth),
)
