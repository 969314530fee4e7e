"""The works of a budget plan, as they were worked out."""

from collections.abc import Iterator
from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext_lazy as _

from inspection.condition.budget_records import FUNDED, Decision, Line
from inspection.exports.choices import Choice
from inspection.exports.columns import DAY, FLAG, MONEY, POINTS, WHOLE, Column, Group, figure
from inspection.exports.lists import common
from inspection.exports.scope import Scope
from inspection.exports.tables import Listing
from inspection.grading.plan_inputs import outdated
from inspection.lists.plans import SORTS, LineFilter
from inspection.models import Kind
from inspection.models.plans import Plan
from inspection.wording import plans as wording


class LineChoice(Choice):
    def fields(self) -> dict[str, forms.Field]:
        """The form sets the choices of these two from its plan."""
        return LineFilter.base_fields | {"kind": forms.ChoiceField(choices=Kind), "year": forms.IntegerField()}

    def sorts(self) -> list[str]:
        return list(SORTS)

    def fits(self, scope: Scope) -> bool:
        return LineFilter(scope.query, _plan(scope)).is_valid()


@dataclass(frozen=True)
class PlanRow:
    plan: Plan
    is_outdated: bool
    line: Line
    decision: Decision | None


def _plan(scope: Scope) -> Plan:
    assert isinstance(scope.record, Plan)
    return scope.record


def _rows(scope: Scope) -> Iterator[PlanRow]:
    plan, sort = _plan(scope), scope.query.get("sort", "")
    lines, is_outdated = LineFilter(scope.query, plan).lines(), bool(outdated(plan.network, [plan]))
    if key := SORTS.get(sort.removeprefix("-")):
        lines.sort(key=key, reverse=sort.startswith("-"))
    decisions: dict[int | None, Decision] = {each.section: each for each in plan.decisions}
    for line in lines:
        decision = decisions.get(line.place.section) if line.status in wording.DECIDABLE else None
        yield PlanRow(plan, is_outdated, line, decision)


WORKS = Listing(
    _("Works of the plan"),
    _rows,
    [
        Group(
            "line",
            [
                Column(_("Asset"), "place.asset_name"),
                Column(_("Asset id"), "place.asset", WHOLE),
                Column(_("Section"), "place.section_name"),
                Column(_("Section id"), "place.section", WHOLE),
                Column(_("Kind"), lambda line: Kind(line.place.kind).label),
                Column(_("Funded"), lambda line: line.status in FUNDED, FLAG),
                Column(_("Year"), lambda line: line.year if line.status in FUNDED else None, WHOLE),
                Column(_("For safety"), "is_for_safety", FLAG),
                Column(_("Work"), "treatment"),
            ],
        ),
        Group(
            lambda row: row.line if row.line.treatment else None,
            [
                *common.priced_quantity("basis"),
                Column(_("Cost"), "cost", MONEY),
                Column(_("Benefit"), lambda line: line.benefit or None, figure(0, "point-years × m²")),
                Column(_("Index before the work"), "index", POINTS),
                Column(_("Kind of index"), lambda line: wording.SCALES.get(line.scale)),
                Column(_("Work order"), "order", WHOLE),
            ],
        ),
        Group(
            "",
            [
                Column(_("Remark"), lambda row: wording.badge(row.line, row.decision)),
                Column(_("Why"), lambda row: wording.why(row.line, row.plan, row.decision)),
                Column(_("Worked out on"), "plan.worked_out_on", DAY),
                Column(_("The network has changed since"), "is_outdated", FLAG),
            ],
        ),
    ],
    [
        _("The funded works, unless the filter shows others."),
        _("Costs and forecasts rest on assumptions, and on surveys that may not be signed off."),
    ],
    currency=lambda scope: _plan(scope).currency,
)
