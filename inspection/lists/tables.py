"""The sortable lists."""

from operator import attrgetter
from typing import Any

import django_tables2 as tables
from django.db.models import Case, F, QuerySet, When
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_tables2.data import TableListData
from django_tables2.utils import OrderByTuple

from inspection import units
from inspection.grading.cracks import GradedCrack
from inspection.models import Asset, Review
from inspection.models.conditions import AMONG_EQUALS
from inspection.models.outcomes import WORST_FIRST
from inspection.wording import figures
from inspection.wording.severity import PATTERNS, STATUSES

NUMBER = {"cell": {"class": "num"}}
WIDE_ONLY = {"cell": {"class": "wide-only"}}


def _cell(name: str, label: Any, **options: Any) -> tables.TemplateColumn:
    return tables.TemplateColumn(template_name=f"cells/{name}.html", verbose_name=label, **options)


class AssetTable(tables.Table):
    name = tables.Column(linkify=True)
    code = tables.Column(attrs=WIDE_ONLY, default=figures.NONE)
    route = tables.Column(
        gettext_lazy("Route or runway"), attrs=WIDE_ONLY, empty_values=(), order_by=("route", "designator", "start_m")
    )
    kind = tables.Column(attrs=WIDE_ONLY)
    band = tables.Column(gettext_lazy("Worst section"))
    surveyed_on = tables.DateColumn(verbose_name=gettext_lazy("Last survey"), attrs=WIDE_ONLY, default=figures.NONE)
    gap = _cell("needs", gettext_lazy("Needs"), order_by=("gap", "due_on"))

    def render_route(self, record: Asset) -> str:
        return record.route or record.designator or figures.NONE

    def render_band(self, record: Asset) -> str:
        return figures.standing(record) if record.grade else figures.tag(_("No grade"), "unknown")

    def order_band(self, assets: QuerySet[Asset], is_descending: bool) -> tuple[QuerySet[Asset], bool]:
        order = Case(*(When(band=band, then=rank) for rank, band in enumerate(WORST_FIRST)))
        assets = assets.order_by(order, F("index").asc(nulls_last=True), "pk")
        return assets.reverse() if is_descending else assets, True


class FoundTable(AssetTable):
    network = tables.Column(gettext_lazy("Network"), order_by=("network__name", "name"))

    class Meta:
        sequence = ("name", "network", "...")


class PriorityTable(tables.Table):
    tier = _cell("urgency", gettext_lazy("Urgency"), order_by=("tier", "-score", *AMONG_EQUALS))
    asset = _cell(
        "where",
        gettext_lazy("Where"),
        attrs={"td": {"class": "where"}},
        order_by=("survey__asset__name", "section__start_m"),
    )
    reason = _cell("reason", gettext_lazy("Why"), orderable=False, attrs={"td": {"class": "why"}})
    cost = _cell("work", gettext_lazy("Work and cost"), attrs={"td": {"class": "work"}}, initial_sort_descending=True)
    score = _cell("score", gettext_lazy("Score"), attrs={"td": {"class": "score"}}, initial_sort_descending=True)
    order = _cell("order", gettext_lazy("Order"), orderable=False)

    class Meta:
        attrs = {"class": "stacks"}


class WorkTable(tables.Table):
    treatment = _cell("treatment", gettext_lazy("Work"))
    section = _cell("section", gettext_lazy("Where"), order_by=("section__asset__name", "section__start_m"))
    assigned_to = tables.Column(default="")
    due_on = _cell("work_due", gettext_lazy("Due"))
    estimate = _cell("spent", gettext_lazy("Cost"), attrs=NUMBER, initial_sort_descending=True)
    done_on = _cell("done", gettext_lazy("State"), initial_sort_descending=True)

    class Meta:
        attrs = {"class": "stacks"}


class _Cracks(TableListData):
    def order_by(self, aliases: OrderByTuple) -> None:
        """The library's own sort looks each value up anew for every comparison."""
        for alias in reversed(aliases):
            path = str(self.table.columns[alias.bare].accessor).replace("__", ".")
            self.data.sort(key=attrgetter(path), reverse=alias.is_descending)


class CrackTable(tables.Table):
    """Widths and lengths are in pixels until the photo has a scale."""

    number = tables.Column("#", accessor="crack__number")
    rank = tables.Column(gettext_lazy("Severity"), initial_sort_descending=True)
    pattern = tables.Column(gettext_lazy("Pattern"), attrs=WIDE_ONLY)
    length = tables.Column(
        gettext_lazy("Length"), accessor="measured__length_px", attrs=NUMBER, initial_sort_descending=True
    )
    mean = tables.Column(
        gettext_lazy("Mean"), accessor="measured__mean_width_px", attrs=NUMBER, initial_sort_descending=True
    )
    widest = tables.Column(
        gettext_lazy("Max"), accessor="measured__max_width_px", attrs=NUMBER, initial_sort_descending=True
    )

    class Meta:
        attrs = {"class": "cracks"}
        row_attrs = {
            "data-crack": lambda record: record.crack.number,
            "id": lambda record: f"crack-{record.crack.number}",
        }

    def __init__(self, cracks: list[GradedCrack]) -> None:
        super().__init__(_Cracks(cracks))

    def render_number(self, value: int) -> str:
        return format_html('<a href="?crack={}">{}</a>', value, value)

    def render_rank(self, record: GradedCrack) -> str:
        if record.carried and not record.review:
            said = _("carried over") if record.carried == "rejected" else _("sealed, carried over")
            return format_html('{} <span class="check">{}</span>', self._severity(record), said)
        return self._severity(record)

    def _severity(self, record: GradedCrack) -> str:
        if record.status != "counted":
            return figures.tag(str(STATUSES[record.status]), "unknown")
        if record.severity is None:
            return figures.tag(_("Not graded") if record.measured.scale else _("No scale"), 0)
        level = figures.tag(_(record.severity.level.name), record.rank)
        if record.measured.gauge_width_mm is not None:
            gauged = _("gauged %(width)s") % {"width": units.width().show(record.measured.gauge_width_mm)}
            level = format_html("{}<small>{}</small>", level, gauged)
        if record.review:
            return format_html('{} <span class="decided">{}</span>', level, _said(record.review).lower())
        return format_html('{} <span class="check">{}</span>', level, _("check")) if record.severity.doubts else level

    def render_pattern(self, value: str, record: GradedCrack) -> str:
        return (
            _(record.severity.rule.name) if record.severity and record.measured.said.distress else str(PATTERNS[value])
        )

    def render_length(self, value: float, record: GradedCrack) -> str:
        length_mm = record.measured.length_mm
        return (units.PIXELS.show(value) if value else figures.NONE) if length_mm is None else units.span(length_mm)

    def render_mean(self, value: float, record: GradedCrack) -> str:
        return _width(value, record.mean_width_mm) if record.measured.length_px else figures.NONE

    def render_widest(self, value: float, record: GradedCrack) -> str:
        return _width(value, record.max_width_mm) if record.measured.length_px else figures.NONE


def _said(review: Review) -> str:
    if review.state:
        return _("sealed") if review.state == Review.State.SEALED else _("spalled")
    return _("judged") if review.judged_rank else review.get_verdict_display()


def _width(pixels: float, millimetres: float | None) -> str:
    return units.PIXELS.show(pixels, digits=2) if millimetres is None else units.width().show(millimetres, digits=2)
