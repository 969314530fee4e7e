"""The demo's work orders and budgets."""

from datetime import date
from typing import Any

from inspection.editing import plans, works
from inspection.models import Network, Section, User, WorkOrder

OVERRUN = 1.08
BUDGETS = {
    "As last year": {"road": 60_000, "runway": 200_000, "bridge": 30_000},
    "With a grant": {"road": 200_000, "runway": 1_500_000, "bridge": 120_000},
}


def arrange(planned: list[dict[str, Any]], *, by: User) -> None:
    for entry in planned:
        for section in Section.objects.filter(pk=entry["section"]):
            _order(section, entry, by)


def budget(network: Network, *, by: User) -> None:
    for name, money in BUDGETS.items():
        plans.create_plan(network, name=name, by=by, money={kind: [amount] for kind, amount in money.items()})


def _order(section: Section, entry: dict[str, Any], by: User) -> None:
    work = WorkOrder(section=section, assigned_to="Demo contractor", due_on=date.fromisoformat(entry["day"]))
    for treatment, quantity in works.choices(section):
        if treatment.name == entry["name"] and not section.work_orders.exists():
            if entry["is_done"]:
                work.done_on, work.cost = work.due_on, round(OVERRUN * treatment.cost_of(quantity or 0), -1)
            works.order(work, treatment.id, by=by)
