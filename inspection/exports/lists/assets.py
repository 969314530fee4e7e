"""Assets, their sections and their surveys."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from shapely import Geometry

from inspection import geography
from inspection.exports import ground
from inspection.exports.choices import Filtered
from inspection.exports.columns import AREA, DAY, DEGREES, LENGTH, POINTS, WHOLE, Column, Group, figure, labelled
from inspection.exports.lists import common, conditions
from inspection.exports.scope import Scope, batches, each
from inspection.exports.tables import Listing, Shapes
from inspection.lists.filters import AssetFilter
from inspection.lists.tables import AssetTable
from inspection.models import Asset, Condition, Gap, Material, Section, Survey
from inspection.models.sections import grading_basis
from inspection.wording import conditions as wording

ASSET_CHOICE = Filtered(AssetFilter, AssetTable)


@dataclass(frozen=True)
class AssetRow:
    asset: Asset
    standing: list[Condition]

    @property
    def worst(self) -> Condition | None:
        return min(self.standing, key=lambda each: each.badness, default=None)

    @property
    def status(self) -> str:
        """Provisional while any section's grade is."""
        unsigned_first = sorted((row.survey for row in self.standing), key=lambda survey: survey.is_signed)
        return wording.status(unsigned_first[0]) if unsigned_first else ""


@dataclass(frozen=True)
class SectionRow:
    section: Section
    finding: conditions.Finding | None
    line: ground.Line | None

    @property
    def outline(self) -> Geometry | None:
        return self.line.outline(self.section) if self.line else None

    @property
    def grade(self) -> str:
        return wording.label_of(self.finding.condition) if self.finding else str(Gap.UNSURVEYED.label)

    @property
    def basis(self) -> tuple[str, str]:
        """A signed grade keeps the standard that it was signed with."""
        found = self.finding and self.finding.condition
        return (found.standard, found.material) if found else grading_basis(self.section.asset, self.section)


def _assets(scope: Scope) -> Iterator[AssetRow]:
    for batch in batches(ASSET_CHOICE.of(scope, scope.its(Asset))):
        rows = {asset.pk: AssetRow(asset, []) for asset in batch}
        current = Condition.objects.filter(survey__asset__in=list(rows), is_current=True).select_related("survey")
        for condition in current.defer("bookings", "units", "outlook"):
            rows[condition.survey.asset_id].standing.append(condition)
        yield from rows.values()


def sections(scope: Scope) -> Iterator[SectionRow]:
    standing, line_of = scope.standing(), lru_cache(maxsize=1)(ground.Line.of)
    rows = scope.its(Section).order_by("asset__name", "asset", "start_m", "pk").prefetch_related("asset")
    for batch in batches(rows):
        ids = [found[1] for section in batch if (found := standing.get((section.asset_id, section.pk)))]
        findings = {row.condition.section_id: row for row in conditions.findings(Condition.objects.all(), ids)}
        yield from (SectionRow(section, findings.get(section.pk), line_of(section.asset)) for section in batch)


def _surveys(scope: Scope) -> Iterator[Survey]:
    rows = scope.its(Survey).order_by("asset__name", "asset", "date", "pk")
    totals = {"photo_count": Sum("conditions__photo_count", default=0), "seen_m2": Sum("conditions__seen_m2")}
    ids = list(rows.values_list("pk", flat=True))
    return each(rows.annotate(**totals).prefetch_related("asset", "revisions__signed_by"), ids)


def _signature(survey: Survey) -> object:
    return max(survey.revisions.all(), key=lambda revision: revision.number, default=None) if survey.is_signed else None


def _end(index: int, axis: int) -> Column:
    def coordinate(asset: Asset) -> float | None:
        points = geography.positions(asset.geometry)
        return points[index][axis] if len(points) > abs(index) else None

    labels = [_("Longitude"), _("Latitude")], [_("End longitude"), _("End latitude")]
    return Column(labels[index][axis], coordinate, DEGREES)


ASSETS = Listing(
    _("Assets"),
    _assets,
    [
        Group(
            "asset",
            [
                *common.ASSET,
                Column(_("Kind"), labelled("kind")),
                Column(_("Grade of the worst section"), wording.label_of),
                Column(_("Index of the worst section"), "index", POINTS),
            ],
        ),
        Group(
            "",
            [
                Column(_("Kind of index"), lambda row: row.worst and wording.index_name(row.worst)),
                Column(_("Standard"), lambda row: common.standard_name((row.worst or row.asset).standard)),
                Column(_("Status"), "status"),
            ],
        ),
        Group(
            "asset",
            [
                Column(_("Needs"), labelled("gap")),
                Column(_("Last survey"), "surveyed_on", DAY),
                Column(_("Inspection due"), "due_on", DAY),
                Column(_("Between inspections"), "interval_months", figure(0, "months")),
                Column(_("Length"), "length_m", LENGTH),
                Column(_("Width"), "width_m", LENGTH),
                Column(_("Material"), labelled("material")),
                Column(_("Importance"), labelled("importance")),
                Column(_("Spans"), "spans", WHOLE),
                Column(_("Designator"), "designator"),
                Column(_("Route"), "route"),
                Column(
                    _("Chainage at the start"), lambda asset: asset.start_m if asset.kind == "road" else None, LENGTH
                ),
                Column(_("Traffic"), "traffic", figure(0, "vehicles/day")),
                *(_end(index, axis) for index in (0, -1) for axis in (1, 0)),
                Column(_("Remarks from its import"), lambda asset: " ".join((asset.remarks or {}).values())),
            ],
        ),
    ],
    [common.PROVISIONAL],
)
SECTIONS = Listing(
    _("Sections"),
    sections,
    [
        Group("section.asset", common.ASSET),
        Group(
            "section",
            [
                *common.SECTION,
                Column(_("From station"), "start_m", LENGTH),
                Column(_("To station"), "end_m", LENGTH),
                Column(_("Width"), "width_m", LENGTH),
                Column(_("Area"), lambda section: section.length_m * section.width_m, AREA),
            ],
        ),
        Group("finding.condition.survey", common.SURVEY),
        Group(
            "",
            [
                Column(_("Standard"), lambda row: common.standard_name(row.basis[0])),
                Column(_("Material"), lambda row: Material(row.basis[1]).label),
                Column(_("Grade"), "grade"),
            ],
        ),
        Group("finding.condition", [*conditions.GRADE[1:], *conditions.CRACKING, *conditions.SEEN]),
        Group("finding", [conditions.SOURCES]),
        Group("", [Column(_("On the map"), lambda row: ground.remark(row.line, row.section.asset, row.section))]),
    ],
    [
        _("Each section as it stands, or in a survey's list as that survey found it."),
        _("Photos with no section are in no row here: the conditions have them."),
        conditions.SEEN_ONLY,
        common.STATIONS,
        common.PROVISIONAL,
    ],
    Shapes("MultiPolygon", lambda row: row.outline),
)
SURVEYS = Listing(
    _("Surveys"),
    _surveys,
    [
        Group("asset", common.ASSET),
        Group(
            "",
            [
                *common.SURVEY,
                Column(_("Dated by"), labelled("dated_by")),
                Column(_("Crew"), "crew"),
                Column(_("Photos"), "photo_count", WHOLE),
                Column(_("Area seen"), "seen_m2", AREA),
            ],
        ),
        Group(
            _signature,
            [
                Column(_("Revision"), "number", WHOLE),
                Column(_("Signed by"), "signed_by.username"),
                Column(_("Signed on"), lambda row: row.signed_at and timezone.localdate(row.signed_at), DAY),
                Column(_("Photos seen by the engineer"), "photos_seen", WHOLE),
            ],
        ),
        Group("", [Column(_("Notes"), "notes")]),
    ],
)
