"""Asking for a report, and knowing whether one still holds."""

from django.db import transaction

from inspection.exports.report.facts import facts_key
from inspection.models import Job, Network, Survey
from inspection.models.reports import Report
from inspection.queues.waking import enqueue


def latest(survey: Survey, units: str) -> Report | None:
    return survey.reports.filter(units=units).order_by("pk").last()


def is_current(report: Report) -> bool:
    return report.has_file and report.facts_key == facts_key(report.survey)


def ask(survey: Survey, units: str) -> Report:
    """One that lacked a font is written again, since the font may have been installed."""
    report = latest(survey, units)
    if report and not report.unprinted and is_current(report):
        return report
    with transaction.atomic():
        Survey.objects.select_for_update().filter(pk=survey.pk).first()  # two clicks at once make one job
        alike = survey.reports.filter(units=units)
        if working := alike.filter(state__in=Job.UNFINISHED).first():
            return working
        enqueue(report := Report(survey=survey, units=units, urgency=Job.ASKED))
        alike.filter(state=Job.State.FAILED).delete()
        Network.changed(survey.asset.network_id)
    return report
