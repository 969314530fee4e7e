"""A plan's spending and outlook, laid out for tables and charts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from inspection.condition.budget_records import Course, Outlook
from inspection.models.plans import Plan
from inspection.wording.plans import KINDS, outlook_name


def spending(plan: Plan) -> list[tuple[Any, list[Any]]]:
    return [(KINDS[kind], [each for each in plan.summary.spending if each.kind == kind]) for kind in plan.money]


def yearly(plan: Plan) -> list[dict[str, int]]:
    """All kinds of asset together."""
    by_year = {year: [each for each in plan.summary.spending if each.year == year] for year in plan.years}
    return [
        {"year": year, "total": sum(each.total for each in rows), "money": sum(each.money for each in rows)}
        for year, rows in by_year.items()
    ]


def against_others(plan: Plan) -> list[dict[str, Any]]:
    def series(outlook: Outlook) -> list[dict[str, Any]]:
        return [
            _series(_("This plan"), "plan", outlook.planned, plan, plan.years),
            _series(_("Worst first"), "worst", outlook.worst_first, plan, plan.years),
            _series(_("Doing nothing"), "nothing", outlook.nothing, plan, plan.years),
        ]

    return [_figure(outlook_name(each), series(each), plan.years, _("Start")) for each in plan.summary.outlooks]


def compared(plans: Sequence[Plan]) -> list[dict[str, Any]]:
    """Plans of different years meet at the calendar years that they share."""
    if not plans:
        return []
    years = range(min(plan.years[0] for plan in plans), max(plan.years[-1] for plan in plans) + 1)
    by_name = defaultdict(list)
    for number, plan in enumerate(plans):
        for outlook in plan.summary.outlooks:
            by_name[outlook_name(outlook)].append(_series(plan.name, number, outlook.planned, plan, years))
    return [_figure(name, series, years, _("Start")) for name, series in by_name.items()]


def _figure(name: str, series: list[dict[str, Any]], years: range, start: str) -> dict[str, Any]:
    has_critical = any(each["critical"] for each in series)
    return {"name": name, "labels": [start, *map(str, years)], "series": series, "has_critical": has_critical}


def _series(label: str, style: str | int, course: Course, plan: Plan, years: range) -> dict[str, Any]:
    def aligned(values: list[float]) -> list[float | None]:
        by_year = dict(zip(plan.years, values[1:], strict=True))
        return [values[0] if plan.years[0] == years[0] else None, *map(by_year.get, years)]

    critical = course.share_critical and aligned(course.share_critical)
    return {"label": label, "style": style, "data": aligned(course.mean_index), "critical": critical}
