"""Which workers are alive. While none listens on the queue `gpu`, the CPU workers take its jobs."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from detection import methods
from inspection import standard_files
from inspection.models import Worker
from inspection.queues import leases

logger = logging.getLogger(__name__)


def queue_for(method: str) -> str:
    return "gpu" if method in settings.GPU_METHODS and methods.KINDS[method].deep else "cpu"


def alive(*queues: str) -> QuerySet[Worker]:
    workers = Worker.objects.filter(until__gt=timezone.now())
    return workers.filter(queue__in=queues) if queues else workers


def served_by(queue: str) -> str:
    return "cpu" if queue == "gpu" and not alive("gpu").exists() else queue


def announce(queue: str, device: str) -> None:
    name, until = leases.worker_name(), timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
    if not Worker.objects.filter(name=name, queue=queue).update(until=until):
        Worker.objects.filter(until__lt=timezone.now()).delete()
        Worker.objects.update_or_create(name=name, defaults={"queue": queue, "device": device, "until": until})


def keep_announcing(queue: str, device: str) -> None:
    def repeat() -> None:
        while True:
            try:
                announce(queue, device)
                standard_files.fetch()
            except Error as error:
                logger.warning("Could not reach the database: %s", error)
                connection.close()
            except Exception:
                logger.exception("Could not fetch the agency's standards")
            time.sleep(settings.SWEEP_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()
