"""What a woken worker does, and the sweeper that mends what a dead one left."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from detection.photos import UnreadablePhotoError
from detection.training.labelled import UnusableSetError
from inspection import grading
from inspection.grading import comparisons
from inspection.models import Analysis, Job, Matching, Network, Photo, Survey
from inspection.models.growth import Comparing
from inspection.queues import leases, workers
from inspection.queues.waking import wake

KINDS: list[type[Job]] = Job.__subclasses__()
SHIFT_SECONDS = 60
RETRY_MATCHING_AFTER = timedelta(minutes=5)
RETRIES_AT_ONCE = 20
logger = logging.getLogger(__name__)


def work(queue: str) -> None:
    """Run jobs until none waits. After a minute, hand on to a fresh task, whose time limit starts anew."""
    shift_ends = time.monotonic() + SHIFT_SECONDS
    job = _claim(queue)
    if job and _has_waiting(queue):
        wake(queue)
    while job:
        job.on_gpu_worker = queue == "gpu"
        _run(job)
        if time.monotonic() > shift_ends:
            wake(queue)
            return
        job = _claim(queue)


def sweep() -> None:
    """Requeue jobs whose worker has died, send lost messages again, and finish interrupted regrading."""
    for model in KINDS:
        for job in leases.expired(model):
            _fail(job, _("Its worker stopped, perhaps for lack of memory."), retry=True)
    with transaction.atomic():
        due = {"state": Job.State.FAILED, "finished_at__lt": timezone.now() - RETRY_MATCHING_AFTER}
        for comparing in Comparing.objects.filter(**due)[:RETRIES_AT_ONCE]:
            comparing.delete()
            comparisons.keep_current(comparing.asset)
        failed = Matching.objects.filter(**due)
        Survey.objects.filter(matchings__in=failed, is_signed=False).update(stale=True)
        failed.delete()
    for queue in ("cpu", "gpu", "train"):
        busy = sum(leases.running(model).filter(queue__in=_served(queue)).count() for model in KINDS)
        if busy < max(workers.alive(queue).count(), queue != "gpu") and _has_waiting(queue):
            wake(queue)
    grading.catch_up(seconds=settings.SWEEP_SECONDS * 0.8)


def _served(queue: str) -> list[str]:
    return [queue, "gpu"] if queue == workers.served_by("gpu") == "cpu" else [queue]


def _claim(queue: str) -> Job | None:
    return leases.claim(KINDS, _served(queue))


def _has_waiting(queue: str) -> bool:
    return any(leases.queued(model, each).exists() for each in _served(queue) for model in KINDS)


def _run(job: Job) -> None:
    try:
        with leases.renewing(job):
            import_string(job.handler)(job)
    except (UnreadablePhotoError, UnusableSetError) as error:
        _fail(job, str(error), retry=False)
    except Exception:
        if type(job).objects.filter(pk=job.pk).exists():  # else it was deleted meanwhile, with its files
            facts = {"job": job._meta.model_name, "job_id": job.pk, "attempt": job.attempts}
            logger.exception("Attempt %d at %s broke", job.attempts, job, extra=facts)
            _fail(job, _("Crackline itself failed; the server's log has the details."), retry=True)


def _fail(job: Job, cause: str, *, retry: bool) -> None:
    with transaction.atomic():
        if leases.fail(job, cause, retry=retry):
            Network.changed(job.owner.pk)
            if isinstance(job, Analysis):
                grading.mark_stale(Photo.objects.filter(pk=job.photo_id))
                comparisons.run_ended(job)
    grading.catch_up()
