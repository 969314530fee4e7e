"""Which workers listen on the queue `gpu`. While none does, the CPU workers take its jobs."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from detection import methods
from inspection.jobs import leases
from inspection.models import GpuWorker

logger = logging.getLogger(__name__)


def queue_for(method: str) -> str:
    return "gpu" if method in settings.GPU_METHODS and methods.KINDS[method].deep else "cpu"


def alive() -> QuerySet[GpuWorker]:
    return GpuWorker.objects.filter(until__gt=timezone.now())


def served_by(queue: str) -> str:
    return "cpu" if queue == "gpu" and not alive().exists() else queue


def announce(device: str) -> None:
    until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
    GpuWorker.objects.update_or_create(name=leases.worker_name(), defaults={"device": device, "until": until})


def keep_announcing(device: str) -> None:
    def repeat() -> None:
        while True:
            try:
                announce(device)
                GpuWorker.objects.filter(until__lt=timezone.now()).delete()
            except DatabaseError:
                logger.exception("Could not announce the GPU worker")
            time.sleep(settings.SWEEP_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()
