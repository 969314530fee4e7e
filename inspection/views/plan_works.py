"""The list of a plan's works."""

from typing import Any

from django.http import HttpRequest

from inspection.condition.budget_records import FUNDED, Line, Status
from inspection.lists.paging import page_of
from inspection.lists.plans import SORTS, LineFilter
from inspection.models import Asset, Section, WorkOrder
from inspection.models.plans import Plan
from inspection.wording import plans as wording

NAMED = 5


def context(request: HttpRequest, plan: Plan) -> dict[str, Any]:
    listed, sort = LineFilter(request.GET, plan), request.GET.get("sort", "")
    lines = listed.lines()
    if key := SORTS.get(sort.removeprefix("-")):
        lines.sort(key=key, reverse=sort.startswith("-"))
    shown, groups = page_of(request, lines, 25), {s: listed.group(s) for s in listed.SHOWN}
    unsafe = [line for line in groups["safety"] if line.status == Status.UNSAFE]
    return {
        "listed": listed,
        "show": listed.cleaned_data.get("show", ""),
        "groups": [(show, label, len(groups[show])) for show, label in listed.SHOWN.items()],
        "page": shown,
        "rows": _rows(plan, list(shown)),
        "listed_cost": sum(line.cost for line in lines),
        "unsafe": _rows(plan, unsafe[:NAMED]),
        "beyond": sum(map(plan.is_beyond, groups["unfunded"])),
        "unmet": [line for line in groups["decided"] if line.status == Status.UNMET],
        "left_out": _rows(plan, groups["left_out"][:NAMED]),
        "left_out_count": len(groups["left_out"]),
    }


def _rows(plan: Plan, lines: list[Line]) -> list[dict[str, Any]]:
    """Only records that still exist get a link, and only works that nobody has ordered since can be ordered."""
    keys = [line.place.section for line in lines if line.place.section]
    sections = set(Section.objects.filter(pk__in=keys).values_list("pk", flat=True))
    assets = set(Asset.objects.filter(pk__in=[line.place.asset for line in lines]).values_list("pk", flat=True))
    orders = WorkOrder.objects.filter(section__in=keys).exclude(done_on__lt=plan.worked_out_on.replace(month=1, day=1))
    by_key = {order.pk: order for order in orders}
    known = {line.order for line in plan.lines if line.order} if by_key else set()
    since = {(each.section_id, each.is_for_safety): each for each in by_key.values() if each.pk not in known}
    decisions, rows = {each.section: each for each in plan.decisions}, []
    for line in lines:
        section, is_decidable = line.place.section or 0, line.status in wording.DECIDABLE
        decision = decisions.get(section) if is_decidable else None
        is_funded, exists = line.status in FUNDED, section in sections
        rows.append(
            {
                "line": line,
                "is_funded": is_funded,
                "has_section": exists,
                "has_asset": line.place.asset in assets,
                "badge": wording.badge(line, decision),
                "why": wording.why(line, plan, decision),
                "benefit_sum": wording.benefit_sum(line, plan.years[0]),
                "decision": decision,
                "order": by_key.get(line.order) if line.order else since.get((section, line.is_for_safety)),
                "can_order": exists and is_funded and not line.order and line.year == plan.years[0],
                "can_decide": exists and is_decidable and bool(line.treatment or decision),
            }
        )
    return rows
