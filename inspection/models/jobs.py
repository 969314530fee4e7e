from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspection.models.networks import InNetwork

CLAIM_ORDER = ("state", "queue", "urgency", "id")


class Job(InNetwork):
    """Work for the workers. This row is the truth about it; inspection.queues.leases moves it between states."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    FRESH, MATCHING, ASKED, BULK, SPARE = 0, 3, 5, 10, 20
    UNFINISHED = (State.QUEUED, State.RUNNING)

    state = models.CharField(max_length=7, choices=State, default=State.QUEUED)
    queue = models.CharField(max_length=10, default="cpu")
    urgency = models.PositiveSmallIntegerField(default=FRESH)  # the lowest goes first
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)  # of the attempt that may write results
    lease_ends_at = models.DateTimeField(null=True)
    worker = models.CharField(max_length=100, blank=True)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    handler: ClassVar[str]  # the function that does it, by name, so that only a worker imports it
    on_gpu_worker = False  # set for the attempt in hand

    class Meta:
        abstract = True
        indexes = [models.Index(fields=CLAIM_ORDER, name="%(class)s_claim_order")]


class Worker(models.Model):
    """A process that listens on one queue. It renews `until` for as long as it lives."""

    name = models.CharField(max_length=100, primary_key=True)
    queue = models.CharField(max_length=10)
    started_at = models.DateTimeField(auto_now_add=True)
    device = models.CharField(max_length=100)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
