"""The job that compares each survey of an asset with those before it."""

import time
from collections.abc import Callable

from django.db import transaction

from inspection import grading
from inspection.grading import comparisons
from inspection.growth import tally, updating
from inspection.growth.visits import Surveyed
from inspection.models import Asset, Network
from inspection.models.growth import Comparing
from inspection.queues import leases

BATCH_SECONDS = 15  # the rest waits for the next job, so that fresh uploads get their turn


class _OutOfTimeError(Exception):
    pass


def run(job: Comparing) -> None:
    """It works from the oldest survey on, because what is carried into one may be carried into the next."""
    leases.note(job, again=False)
    deadline, asset = time.monotonic() + BATCH_SECONDS, job.asset

    def check_time() -> None:
        if time.monotonic() > deadline:
            raise _OutOfTimeError
        leases.note(job, error="")  # raises if the lease is lost

    surveys = [Surveyed(survey) for survey in asset.surveys.order_by("date", "pk")]
    try:
        for later in surveys:
            _update(later, [each for each in reversed(surveys) if later.follows(each)], check_time)
        is_done = True
    except _OutOfTimeError:
        is_done = False
    for each in surveys:
        _sum_up(each, asset)
    with transaction.atomic():
        if leases.finish(job):
            is_done = is_done and not Comparing.objects.get(pk=job.pk).again
            asset.comparings.exclude(state__in=job.UNFINISHED).delete()
            if not is_done:
                comparisons.keep_current(asset)
            Network.changed(asset.network_id)
    grading.catch_up(asset.network_id, leave_busy=True)


def _update(later: Surveyed, earlier: list[Surveyed], check_time: Callable[[], None]) -> None:
    earlier = [each for each in earlier if each.photos or each.is_busy]
    updating.drop_obsolete(later, has_earlier=bool(earlier))
    if earlier and not any(each.is_busy for each in (later, *earlier)):
        updating.update(later, earlier, check_time=check_time)


def _sum_up(each: Surveyed, asset: Asset) -> None:
    tally.count_once(each.survey, each.key)
    if tally.sum_up(each.survey):
        Network.changed(asset.network_id)
