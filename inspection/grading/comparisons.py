"""Asks for the job that compares an asset's surveys, inspection.jobs.comparing."""

from django.db.models import Max, Min

from inspection.models import Analysis, Asset, Job
from inspection.models.growth import Comparing, Comparison
from inspection.models.surveys import SAME_VISIT
from inspection.queues.waking import enqueue


def keep_current(asset: Asset) -> None:
    """Called in the transaction that sums the asset up, whenever its surveys or its repairs may have changed.

    It only asks for a job, which finds out what has changed. An asset has one such job at a time.
    """
    if asset.comparings.filter(state__in=Job.UNFINISHED).update(again=True):
        return
    days = asset.surveys.aggregate(first=Min("date"), last=Max("date"))
    has_two_visits = days["first"] and days["last"] - days["first"] > SAME_VISIT
    if has_two_visits or Comparison.objects.filter(survey__asset=asset).exists():
        enqueue(Comparing(asset=asset, urgency=Comparing.URGENCY))


def run_ended(analysis: Analysis) -> None:
    """Comparisons may be waiting for it. The photo may be in a signed survey, which nothing else would stir."""
    if waiting := Comparison.objects.filter(extra_run=analysis).order_by().first():
        keep_current(waiting.survey.asset)
