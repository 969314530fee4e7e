"""Signs the demo's earlier surveys, and plans its repairs. Each asset's latest survey is left for the visitor."""

import time

from django.db import transaction

from inspection import grading
from inspection.demo import repairs
from inspection.demo.network import SCRIPT
from inspection.editing import review, signing
from inspection.grading import queue
from inspection.models import Analysis, DemoSite, Gap, Job, Matching, Network, Survey, User
from inspection.models.growth import Comparing
from inspection.queues import leases
from inspection.queues.waking import enqueue

PAUSE_SECONDS = 0.3


def run(job: DemoSite) -> None:
    """While other workers are still busy, it comes back as a new job."""
    network = job.owner
    script = User.objects.get_or_create(username=SCRIPT, defaults={"is_active": False})[0]
    rendering = DemoSite.objects.filter(state__in=Job.UNFINISHED).exclude(pk=job.pk).exists()
    earlier = Survey.objects.filter(pk__in=job.recipe["sign"], is_signed=False)
    if not (rendering or network.photos.filter(gap=Gap.WAITING).exists()):
        grading.catch_up(network.pk)
        repairs.arrange(job.recipe["works"], by=script)
    is_done = not rendering and False not in [_sign(survey, script) for survey in earlier] and not is_busy(network)
    if not is_done:
        time.sleep(PAUSE_SECONDS)
    is_stuck = Matching.objects.filter(survey__in=earlier, state=Job.State.FAILED).exists()
    if is_done and not network.plans.exists():
        repairs.budget(network, by=script)
    with transaction.atomic():
        if leases.finish(job) and not (is_done or is_stuck):
            enqueue(DemoSite(section=job.section, recipe=job.recipe, urgency=job.urgency))


def is_busy(network: Network) -> bool:
    jobs = Analysis, Matching, Comparing
    unfinished = (each.objects.filter(state__in=Job.UNFINISHED, **{each.network_path: network}) for each in jobs)
    return any(rows.exists() for rows in (*unfinished, network.assets.filter(surveys__stale=True)))


def _sign(survey: Survey, script: User) -> bool:
    """Returns False if it must wait."""
    survey.refresh_from_db()
    if signing.unsettled(survey):
        return False
    for photo in queue.waiting(survey.photos.all()):
        with review.turn(photo, photo.step):
            review.mark_reviewed(photo, by=script)
    survey.refresh_from_db()
    if signing.unsettled(survey):
        return False
    if not signing.obstacle(survey, queue.progress(survey)):
        signing.sign(survey, by=script)
    return True
