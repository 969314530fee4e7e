"""How the installation is doing: its queues, its disks, and whether work can go on."""

import logging
import shutil
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import Error
from django.db.models import Count, Min
from django.utils.translation import gettext as _

from inspection.jobs import runner
from inspection.models import Job, Worker
from inspection.queues import workers

QUEUES = ("cpu", "gpu", "train", "control")
VITAL_QUEUES = ("cpu", "control")
STARTING_SECONDS = 60
LOW_BYTES = 2 * 2**30
STARTED = time.monotonic()
logger = logging.getLogger(__name__)


@dataclass
class Queue:
    name: str
    workers: int = 0
    waiting: int = 0
    running: int = 0
    oldest: datetime | None = None  # when the first of those that wait was asked for


@dataclass
class Disk:
    path: str
    total_bytes: int
    free_bytes: int

    @property
    def is_low(self) -> bool:
        return self.free_bytes < LOW_BYTES


@dataclass
class Status:
    trouble: str
    queues: list[Queue]
    workers: list[Worker]
    disks: list[Disk]


def now() -> Status:
    alive = list(workers.alive().order_by("queue", "name"))
    return Status(trouble(), _queues(alive), alive, _disks())


def trouble() -> str:
    """Why work cannot go on, in words that anyone may read. Empty if it can."""
    try:
        served = set(workers.alive(*VITAL_QUEUES).values_list("queue", flat=True))
    except Error as error:
        logger.warning("The health check could not reach the database: %s", error)
        return _("The database does not answer.")
    unserved = [queue for queue in VITAL_QUEUES if queue not in served]
    if not unserved or time.monotonic() - STARTED < STARTING_SECONDS:
        return ""
    return _("No worker is alive for: %(queues)s.") % {"queues": ", ".join(unserved)}


def _queues(alive: list[Worker]) -> list[Queue]:
    queues = {name: Queue(name, workers=sum(each.queue == name for each in alive)) for name in QUEUES}
    for model in runner.KINDS:
        # The claiming index alone answers this, which it could not for the earliest time.
        groups = model.objects.filter(state__in=Job.UNFINISHED).order_by().values_list("state", "queue")
        for state, name, count, first in groups.annotate(Count("pk"), Min("pk")):
            queue = queues.setdefault(name, Queue(name))
            if state == Job.State.RUNNING:
                queue.running += count
                continue
            queue.waiting += count
            times = queue.oldest, *model.objects.filter(pk=first).values_list("queued_at", flat=True)
            queue.oldest = min(filter(None, times), default=None)
    return list(queues.values())


def _disks() -> list[Disk]:
    """The data folder's, and the photos' if they have another."""
    folders = [each for each in (Path(settings.MEDIA_ROOT), settings.DATA_DIR) if each.exists()]
    by_device = {folder.stat().st_dev: (folder, shutil.disk_usage(folder)) for folder in folders}
    return [Disk(str(folder), usage.total, usage.free) for folder, usage in by_device.values()]
