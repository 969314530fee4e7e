"""Each section at each survey, its quantities by distress, and the sections that got worse."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inspection import units
from inspection.condition import indices, quantities
from inspection.exports.choices import Filtered
from inspection.exports.columns import (
    AMOUNT,
    AREA,
    FLAG,
    LENGTH,
    PERCENT,
    POINTS,
    WHOLE,
    WIDTH,
    Column,
    Group,
    labelled,
)
from inspection.exports.lists import common
from inspection.exports.scope import Scope, batches
from inspection.exports.tables import Listing
from inspection.lists.filters import WorseFilter, got_worse
from inspection.models import Condition, Material, Photo
from inspection.wording import conditions as wording
from inspection.wording import priorities

WORSE_CHOICE = Filtered(WorseFilter)
SEEN_ONLY = _("Lengths and areas are those in the area seen, with each spot counted once. Nothing is scaled up.")
EACH_SURVEY = _("A section has rows for each of its surveys, so add up one survey at a time.")


@dataclass(frozen=True)
class Finding:
    condition: Condition
    scale_sources: str


@dataclass(frozen=True)
class Quantity:
    finding: Finding
    line: indices.Line

    @property
    def in_standard(self) -> tuple[float | None, str]:
        """As the standard counts it. Slabs are not known without a grid."""
        booking, scheme = self.line.booking, self.finding.condition.scheme
        if scheme and scheme.by_slab:
            return booking.get("slabs"), str(_("slabs"))
        if self.line.rule.quantity == "length":
            return booking["length_m"] / units.length().size, units.length().symbol
        return booking["area_m2"] / units.area().size, units.area().symbol


def findings(conditions: QuerySet[Condition], ids: Sequence[int] | None = None) -> Iterator[Finding]:
    for batch in batches(conditions.select_related(None).prefetch_related("section", "survey__asset"), ids):
        photos = Photo.objects.filter(survey__in={condition.survey_id for condition in batch}).order_by()
        sources: defaultdict[tuple[int | None, int | None], list[str]] = defaultdict(list)
        for survey, section, source in photos.values_list("survey", "section", "scale_source").distinct():
            sources[survey, section].append(str(Photo.ScaleSource(source).label if source else _("no scale")))
        yield from (Finding(row, "; ".join(sorted(sources[row.survey_id, row.section_id]))) for row in batch)


def _history(scope: Scope) -> Iterator[Finding]:
    order = "survey__asset__name", "survey__asset", "section__start_m", "section", "survey__date", "pk"
    return findings(scope.its(Condition).order_by(*order))


def _quantities(scope: Scope) -> Iterator[Quantity]:
    for finding in _history(scope):
        condition = finding.condition
        if scheme := condition.scheme:
            bookings = _with_slabs(condition) if scheme.by_slab and condition.units else condition.bookings
            yield from (Quantity(finding, line) for line in indices.rate(bookings, 0, scheme).lines)


def _with_slabs(condition: Condition) -> list[quantities.Booking]:
    """Lengths are booked for the section, and slabs for each of its sample units."""
    slabs = [booking for unit in condition.units for booking in unit["bookings"]]
    return quantities.total([*(booking | {"slabs": 0} for booking in condition.bookings), *slabs])


def _element_unit(states: dict) -> units.Unit:
    return units.length() if states["by_length"] else units.area()


def _in_state(index: int) -> Callable[[dict], float]:
    return lambda states: [*states["amounts"], states["not_seen"]][index] / _element_unit(states).size


BASIS = [
    Column(_("Standard"), lambda row: common.standard_name(row.standard)),
    Column(_("Material"), lambda row: Material(row.material).label),
]
GRADE = [
    Column(_("Grade"), wording.label_of),
    Column(_("Index"), "index", POINTS),
    Column(_("Index at least"), "index_low", POINTS),
    Column(_("Index at most"), "index_high", POINTS),
    Column(_("Kind of index"), lambda row: None if row.index is None else wording.index_name(row)),
    Column(_("Widest crack, as graded"), lambda row: row.widest_mm or None, WIDTH),
]
SEEN = [
    Column(_("Area seen"), "seen_m2", AREA),
    Column(_("Share seen"), "share_seen", PERCENT),
    Column(_("Needs"), labelled("gap")),
    Column(_("Model"), lambda row: ", ".join(row.model_versions)),
]
CRACKING = [
    *common.lengths_by_level(lambda row: row.lengths_m if row.seen_m2 else None),
    Column(_("Levels"), lambda row: row.scheme and common.level_key(row.scheme.level_names)),
    Column(_("Photos"), "photo_count", WHOLE),
    Column(_("Cracks to check"), "to_check", WHOLE),
]
GROWING = Column(_("Cracks new or grown"), lambda row: row.growing if row.changes else None, WHOLE)
SOURCES = Column(_("Scale sources"), "scale_sources")
STANDS = Column(_("Section stands at this survey"), "is_current", FLAG)
_STATES = _("Element in CS1"), _("Element in CS2"), _("Element in CS3"), _("Element in CS4"), _("Element not seen")
STATES = [
    *(Column(label, _in_state(index), AMOUNT) for index, label in enumerate(_STATES)),
    Column(_("Element unit"), lambda states: _element_unit(states).symbol),
]

CONDITIONS = Listing(
    _("Conditions by survey"),
    _history,
    [
        *common.whereabouts("condition."),
        Group("condition", [STANDS, *BASIS, *GRADE, *CRACKING, GROWING, *SEEN]),
        Group("", [SOURCES]),
        Group("condition.states", STATES),
    ],
    [EACH_SURVEY, SEEN_ONLY, common.PROVISIONAL],
)
QUANTITIES = Listing(
    _("Quantities by survey"),
    _quantities,
    [
        *common.whereabouts("finding.condition."),
        Group("finding.condition", [STANDS, *BASIS]),
        Group(
            "",
            [
                Column(_("Distress"), common.translated("line.rule.name")),
                Column(_("Distress code"), "line.rule.code", WHOLE),
                Column(_("Severity"), common.translated("line.level.name")),
                Column(_("Quantity"), lambda row: row.in_standard[0], AMOUNT),
                Column(_("Unit"), lambda row: row.in_standard[1]),
                Column(_("Crack length"), "line.booking.length_m", LENGTH),
                Column(_("Area booked"), lambda row: row.line.booking["area_m2"] or None, AREA),
            ],
        ),
        Group("finding.condition", SEEN),
        Group("finding", [SOURCES]),
    ],
    [
        EACH_SURVEY,
        SEEN_ONLY,
        _("Cracks on a photo without a scale are in no quantity."),
        _("A bridge element's quantity in each state is among the conditions."),
        common.PROVISIONAL,
    ],
)
WORSE = Listing(
    _("Got worse"),
    lambda scope: findings(WORSE_CHOICE.of(scope, got_worse(scope.network))),
    [
        *common.whereabouts("condition."),
        Group(
            "condition",
            [
                Column(_("Fall of the index"), "fall", POINTS),
                GROWING,
                Column(_("Urgency"), lambda row: row.tier and priorities.urgency(row.tier)),
                Column(_("Work"), lambda row: row.tier and priorities.action(row)),
                *BASIS,
                *GRADE,
                *SEEN,
            ],
        ),
        Group("", [SOURCES]),
    ],
    [common.PROVISIONAL],
)
