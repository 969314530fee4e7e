"""A section's page: its history and forecast, and how its priority was worked out."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from inspection.access import find
from inspection.condition import estimates
from inspection.condition.decay import Trend
from inspection.condition.treatments import suitable
from inspection.grading.assumptions import tables_of
from inspection.lists import history
from inspection.models import Condition, Section, WorkOrder
from inspection.views.pages import page


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    section = find(request, Section, pk)
    conditions = list(section.conditions.select_related("section", "survey__asset").order_by("-survey__date", "-pk"))
    visits = history.visits([condition.survey for condition in conditions], conditions)
    repairs = history.repairs(section.work_orders.all())
    current = next((condition for condition in conditions if condition.is_current), None)
    priority = current.priority if current else None
    open_orders = list(section.work_orders.filter(done_on=None))
    return page(
        request,
        "section.html",
        section.owner,
        section=section,
        current=current,
        events=history.events(visits, repairs),
        charts=history.charts(
            visits, repairs, forecast=priority if current and current.measured.index is not None else None
        ),
        open_orders=open_orders,
        unchecked=[each for each in repairs if not each.after_id],
        **_workings(current, open_orders) if current else {},
    )


def _workings(condition: Condition, open_orders: list[WorkOrder]) -> dict[str, Any]:
    if (priority := condition.priority) is None:
        return {}
    table, work = tables_of(condition.network_id).treatments, priority.work
    others = suitable(table, priority.subject, priority.index, may_seal=not priority.hazard)
    works = [work] * bool(work) + [each for each in others if not work or each.treatment.id != work.treatment.id]
    return {
        "priority": priority,
        "has_trend": isinstance(priority.subject.decay, Trend),
        "measured": condition.measured,
        "seen": estimates.seen_quantities(condition.measured.bookings),
        "works": works if condition.tier else [],
        "ordered": {each.is_for_safety for each in open_orders},
    }
