"""Asking for a survey's report, and fetching it."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from inspection.access import find, user_of
from inspection.exports.report import asking
from inspection.models import Job, Survey
from inspection.models.reports import Report
from inspection.views.media import serve


def context(request: HttpRequest, survey: Survey) -> dict[str, Any]:
    report = asking.latest(survey, user_of(request).units)
    return {
        "report": report,
        "is_working": report and report.state in Job.UNFINISHED,
        "is_current": bool(report and asking.is_current(report)),
    }


@require_POST
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    survey = find(request, Survey, pk)
    asking.ask(survey, user_of(request).units)
    return redirect(f"{survey.get_absolute_url()}#report")


@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse | FileResponse:
    report = find(request, Report, pk)
    if report.has_file:
        return serve_report(report)
    messages.error(request, _("This report has no file."))
    return redirect(f"{report.survey.get_absolute_url()}#report")


def serve_report(report: Report) -> FileResponse:
    name = slugify(f"{report.survey.asset.name[:60]} {report.survey.date}", allow_unicode=True)
    return serve(report.path, as_attachment=True, filename=f"{name}.pdf", content_type="application/pdf")
