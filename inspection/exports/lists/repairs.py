"""Priorities, work orders and treatments."""

from django.utils.translation import gettext_lazy as _

from inspection import units
from inspection.exports.choices import Filtered
from inspection.exports.columns import DAY, FLAG, MONEY, POINTS, WHOLE, Column, Group, Kind, figure, labelled
from inspection.exports.lists import common, conditions
from inspection.exports.scope import Scope, each
from inspection.exports.tables import Listing
from inspection.grading.assumptions import tables_of
from inspection.lists.filters import PriorityFilter, WorkFilter
from inspection.lists.tables import PriorityTable, WorkTable
from inspection.models import Condition, Treatment
from inspection.models.conditions import ranked
from inspection.models.works import WITH_CHECKS
from inspection.wording import conditions as wording
from inspection.wording import priorities

PRIORITY_CHOICE, WORK_CHOICE = Filtered(PriorityFilter, PriorityTable), Filtered(WorkFilter, WorkTable)
ASSUMED = _("Costs rest on the network's treatments, which are assumptions.")
YEARS = figure(0, "years")
UNIT_COST = Kind(float, 6, MONEY.unit)
SCORE = Kind(
    float, 4, lambda currency: units.Unit(f"point-years × {units.area().symbol}/{currency}", units.area().size)
)


def _treatments(scope: Scope) -> list[Treatment]:
    tables_of(scope.network.pk)  # gives a new network its defaults
    return list(scope.network.treatments.all())


def _quantity_basis(condition: Condition) -> str:
    work = condition.priority and condition.priority.work
    return priorities.quantity_basis(work, condition) if work else ""


PRIORITIES = Listing(
    _("Priorities"),
    lambda scope: conditions.findings(PRIORITY_CHOICE.of(scope, ranked(scope.its(Condition)))),
    [
        Group("condition", [Column(_("Urgency"), lambda row: row.tier and priorities.urgency(row.tier))]),
        *common.whereabouts("condition."),
        Group("condition", [Column(_("Work"), priorities.action)]),
        Group(
            "condition.priority.work",
            [
                *common.priced_quantity("treatment.basis"),
                Column(_("Cost"), "cost", MONEY),
                Column(_("Gain"), "gain", POINTS),
                Column(_("Lasts"), "treatment.life_years", YEARS),
                Column(_("Score"), "score", SCORE),
            ],
        ),
        Group(
            "condition",
            [
                Column(_("Why"), priorities.reason),
                Column(_("Basis of the quantity"), _quantity_basis),
                *conditions.BASIS,
                *conditions.GRADE,
                *conditions.SEEN,
            ],
        ),
        Group("", [conditions.SOURCES]),
    ],
    [_("Assets without a grade are not ranked, and may need more than this list says."), ASSUMED, common.PROVISIONAL],
)
WORK_ORDERS = Listing(
    _("Work orders"),
    lambda scope: each(WORK_CHOICE.of(scope, scope.network.work_orders.all()).prefetch_related(*WITH_CHECKS)),
    [
        Group("", [Column(_("Work order"), "pk", WHOLE), Column(_("Work"), "treatment")]),
        Group("section.asset", common.ASSET),
        Group("section", common.SECTION),
        Group(
            "",
            [
                Column(_("For safety"), "is_for_safety", FLAG),
                *common.priced_quantity("basis"),
                Column(_("Estimate"), "estimate", MONEY),
                Column(_("Actual cost"), "cost", MONEY),
                Column(_("Assigned to"), "assigned_to"),
                Column(_("Due"), "due_on", DAY),
                Column(_("Overdue"), "is_overdue", FLAG),
                Column(_("Finished on"), "done_on", DAY),
                Column(_("Checked by the survey of"), "after.survey.date", DAY),
                Column(_("Status of that survey"), lambda work: work.after and wording.status(work.after.survey)),
                Column(_("It helped"), "has_helped", FLAG),
                Column(_("Notes"), "notes"),
            ],
        ),
    ],
)
TREATMENTS = Listing(
    _("Treatments"),
    _treatments,
    [
        Group(
            "",
            [
                Column(_("Treatment"), "name"),
                Column(_("Kind of asset"), labelled("kind")),
                Column(_("Material"), lambda row: row.get_material_display() or _("Any")),
                Column(_("Only for safety"), "is_for_safety", FLAG),
                Column(_("From an index of"), "lowest_index", POINTS),
                Column(_("Up to an index of"), "highest_index", POINTS),
                Column(_("Priced by"), labelled("basis")),
                Column(_("Unit cost"), lambda row: row.unit_cost * common.priced_unit(row.basis).size, UNIT_COST),
                Column(_("Per"), lambda row: common.priced_unit(row.basis).symbol),
                Column(_("Fixed cost"), "fixed_cost", MONEY),
                Column(_("Gain"), "gain", POINTS),
                Column(_("Lasts"), "life_years", YEARS),
                Column(_("Seals"), "seals", FLAG),
            ],
        )
    ],
    [_("Every figure here is an assumption.")],
)
