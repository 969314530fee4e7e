"""Messages that wake workers. Losing one costs a few seconds, until the sweeper sends another."""

import logging

from django.db import transaction
from kombu.exceptions import KombuError

from inspection.celery import app
from inspection.jobs import leases
from inspection.models import Job

MESSAGE_LIFE_SECONDS = 60
FEW = 8
logger = logging.getLogger(__name__)


def wake(queue: str) -> None:
    try:
        app.send_task("work", args=[queue], queue=queue, expires=MESSAGE_LIFE_SECONDS, retry=False)
    except (OSError, KombuError):
        logger.exception("Could not wake the %s workers", queue)


def enqueue(job: Job) -> None:
    """Behind a backlog no message is needed: the workers are awake, and stay so until the queue is empty."""
    job.save()
    if leases.queued(type(job), job.queue)[: FEW + 1].count() <= FEW:
        transaction.on_commit(lambda: wake(job.queue), robust=True)
