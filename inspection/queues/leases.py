"""A job row's states. Every move is a conditional UPDATE, so any process may die at any point."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import product
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from inspection.models import Job

MOST_ATTEMPTS = 3
logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was deleted, or handed to another attempt."""


def host_prefix() -> str:
    return f"{socket.gethostname()[:80]}:"


def worker_name(process_group: int | None = None) -> str:
    return f"{host_prefix()}{process_group or os.getpgrp()}"


def queued(model: type[Job], queue: str) -> QuerySet[Job]:
    return model.objects.filter(state=Job.State.QUEUED, queue=queue).order_by("urgency", "pk")


def running(model: type[Job]) -> QuerySet[Job]:
    return model.objects.filter(state=Job.State.RUNNING)


def claim(models: Iterable[type[Job]], queues: Sequence[str]) -> Job | None:
    """Take the most urgent waiting row, if there is one."""
    while job := _most_urgent(models, queues):
        if take(job):
            return job
    return None


def _most_urgent(models: Iterable[type[Job]], queues: Sequence[str]) -> Job | None:
    firsts = []
    for model, queue in product(models, queues):
        if job := queued(model, queue).first():
            if job.urgency == Job.FRESH:
                return job
            firsts.append(job)
    return min(firsts, key=lambda job: job.urgency, default=None)


def take(job: Job) -> bool:
    """False if another worker was quicker."""
    job.lease, job.attempts = uuid.uuid4(), job.attempts + 1
    waiting = queued(type(job), job.queue).filter(pk=job.pk, attempts=job.attempts - 1)
    held = {"lease": job.lease, "lease_ends_at": _lease_end(), "worker": worker_name()}
    return bool(waiting.update(state=Job.State.RUNNING, attempts=job.attempts, **held))


@contextmanager
def renewing(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(settings.LEASE_SECONDS / 4):
            try:
                _held(job).update(lease_ends_at=_lease_end())
            except Error as error:
                logger.warning("Could not renew the lease on %s: %s", job, error)
                connection.close()
        connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def note(job: Job, **progress: Any) -> None:
    if not _held(job).update(**progress):
        raise LeaseLostError


def finish(job: Job, **results: Any) -> bool:
    """Whether the attempt is still ours. Call it first in the transaction that writes the results."""
    return bool(_held(job).update(state=Job.State.DONE, lease=None, error="", finished_at=timezone.now(), **results))


def fail(job: Job, cause: str, *, retry: bool) -> bool:
    """Give up the attempt. Returns whether the job has now failed for good."""
    if retry and job.attempts < MOST_ATTEMPTS:
        _held(job).update(state=Job.State.QUEUED, lease=None, error=cause)
        return False
    return bool(_held(job).update(state=Job.State.FAILED, lease=None, error=cause, finished_at=timezone.now()))


def expired(model: type[Job]) -> QuerySet[Job]:
    return running(model).filter(lease_ends_at__lt=timezone.now())


def hand_back(model: type[Job], worker: str) -> None:
    """Requeue what a worker that was told to stop was doing. That is no fault of the job's, and costs no attempt."""
    running(model).filter(worker=worker).update(state=Job.State.QUEUED, lease=None, attempts=F("attempts") - 1)


def _held(job: Job) -> QuerySet[Job]:
    return running(type(job)).filter(pk=job.pk, lease=job.lease)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
