"""Messages that wake workers. Losing one costs a few seconds, until the sweeper sends another."""

import logging
from collections.abc import Sequence

from django.db import transaction
from kombu.exceptions import KombuError

from inspection.celery import app
from inspection.models import Job
from inspection.queues import leases, workers

MESSAGE_LIFE_SECONDS = 60
FEW = 8
logger = logging.getLogger(__name__)


def wake(queue: str) -> None:
    try:
        app.send_task("work", args=[queue], queue=queue, expires=MESSAGE_LIFE_SECONDS, retry=False)
    except (OSError, KombuError) as error:
        logger.warning("Could not wake the %s workers: %s", queue, error)


def enqueue(job: Job) -> None:
    enqueue_all([job])


def enqueue_all(jobs: Sequence[Job]) -> None:
    """Jobs of one kind and queue. Behind a backlog no message is needed: the workers stay awake until it is gone."""
    if not jobs:
        return
    model, queue = type(jobs[0]), jobs[0].queue
    has_backlog = leases.queued(model, queue)[:FEW].count() == FEW
    model.objects.bulk_create(jobs)
    if not has_backlog:
        transaction.on_commit(lambda: wake(workers.served_by(queue)), robust=True)
