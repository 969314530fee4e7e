"""A job row's states. Every move is a conditional UPDATE, so any process may die at any point."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from inspection.models import Job

MOST_ATTEMPTS = 3
logger = logging.getLogger(__name__)


def worker_name(process_group: int | None = None) -> str:
    return f"{socket.gethostname()[:80]}:{process_group or os.getpgrp()}"


def queued(model: type[Job], queue: str) -> QuerySet[Job]:
    return model.objects.filter(state=Job.State.QUEUED, queue=queue).order_by("urgency", "pk")


def running(model: type[Job]) -> QuerySet[Job]:
    return model.objects.filter(state=Job.State.RUNNING)


def claim(model: type[Job], queue: str) -> Job | None:
    """Take the most urgent waiting row, if there is one."""
    while job := queued(model, queue).first():
        lease = uuid.uuid4()
        taken = queued(model, queue).filter(pk=job.pk, attempts=job.attempts)
        if taken.update(
            state=Job.State.RUNNING,
            attempts=F("attempts") + 1,
            lease=lease,
            lease_ends_at=_lease_end(),
            worker=worker_name(),
        ):
            job.lease, job.attempts = lease, job.attempts + 1
            return job
    return None


@contextmanager
def renewing(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(settings.LEASE_SECONDS / 4):
            try:
                _held(job).update(lease_ends_at=_lease_end())
            except DatabaseError:
                logger.exception("Could not renew the lease on %s", job)
        connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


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
