"""Inspection reports, and the jobs that write them."""

import uuid

from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse

from inspection.models.jobs import Job
from inspection.models.networks import User
from inspection.models.surveys import Survey


class Report(Job):
    """One survey's PDF in one system of units, and the job that writes it."""

    handler = "inspection.exports.report.writing.run"
    network_path = "survey__asset__network"

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="reports")
    units = models.CharField(max_length=6, choices=User.Units)
    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its folder in the storage
    progress = models.FloatField(default=0)

    path = models.CharField(max_length=100, blank=True)
    size_bytes = models.PositiveBigIntegerField(default=0)
    facts_key = models.CharField(max_length=8, blank=True)  # of all that it was written from
    unprinted = models.JSONField(default=list)  # the codes of characters that no font has

    def __str__(self) -> str:
        return f"report on survey {self.survey_id}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"reports/{self.key.hex}"

    @property
    def has_file(self) -> bool:
        """Backups leave reports out, since they can be written again."""
        return bool(self.path) and default_storage.exists(self.path)
