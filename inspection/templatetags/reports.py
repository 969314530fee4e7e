from typing import Any

from django import template

from inspection.exports.report import asking
from inspection.models import Job, Survey

register = template.Library()


@register.inclusion_tag("parts/report_state.html", takes_context=True)
def report_state(context: template.Context, survey: Survey) -> dict[str, Any]:
    report = asking.latest(survey, context["user"].units)
    return {
        "survey": survey,
        "report": report,
        "is_working": report and report.state in Job.UNFINISHED,
        "is_current": report and asking.is_current(report),
    }
