"""Standing orders to analyse photos again, and their runs."""

import zoneinfo
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.models.analyses import Analysis
from inspection.models.assets import Kind
from inspection.models.conditions import Condition
from inspection.models.jobs import Job
from inspection.models.networks import InNetwork, Network, User
from inspection.models.photos import Photo


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def server_zone() -> str:
    return settings.TIME_ZONE


def validate_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("Name a time zone such as Europe/Oslo."))


class Scope(InNetwork):
    """What is analysed. A run keeps a copy of its schedule's."""

    name = models.CharField(_("name"), max_length=100)
    kind = models.CharField(_("kind of asset"), max_length=6, choices=Kind, blank=True)
    search = models.CharField(_("name, code or route contains"), max_length=150, blank=True)
    methods = models.JSONField(_("methods"), default=list, blank=True)  # with none, those that uploads get
    only_unseen = models.BooleanField(_("only photos that the current model has not seen"), default=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Schedule(Scope):
    class Repeat(models.TextChoices):
        MODEL = "model", _("After a model changes")
        ONCE = "once", _("Once")
        DAILY = "daily", _("Every day")
        WEEKLY = "weekly", _("Every week")
        MONTHLY = "monthly", _("Every month")

    network = models.ForeignKey(Network, models.CASCADE, related_name="schedules")
    repeat = models.CharField(_("when"), max_length=7, choices=Repeat, default=Repeat.MODEL)
    first_on = models.DateField(_("first day"), null=True, blank=True)
    at = models.TimeField(_("time"), null=True, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=60, default=server_zone, validators=[validate_zone])
    is_on = models.BooleanField(_("start by itself"), default=True)
    is_default = models.BooleanField(default=False, editable=False)
    next_at = models.DateTimeField(null=True, editable=False, db_index=True)
    models_key = models.CharField(max_length=8, blank=True, editable=False)  # of the versions that it last answered

    class Meta:
        ordering = ["-is_default", "name", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["network"], condition=models.Q(is_default=True), name="one_default_schedule"
            )
        ]

    def clean(self) -> None:
        if self.repeat != self.Repeat.MODEL and (self.first_on is None or self.at is None):
            raise ValidationError(_("Give the first day and the time."))
        if self.first_on and not 2000 <= self.first_on.year <= 2200:
            raise ValidationError({"first_on": _("Give a day from 2000 to 2200.")})


class Reanalysis(Scope):
    """One run of a schedule. It counts in analyses: one for each photo and method."""

    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        PAUSED = "paused", _("Paused")
        CANCELLING = "cancelling", _("Cancelling")
        CANCELLED = "cancelled", _("Cancelled")
        DONE = "done", _("Done")

    network = models.ForeignKey(Network, models.CASCADE, related_name="reanalyses")
    schedule = models.ForeignKey(Schedule, models.SET_NULL, null=True, related_name="runs")
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING, db_index=True)
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # or else the schedule
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    last_photo = models.PositiveBigIntegerField(default=0)  # later uploads are no part of it
    cursor = models.PositiveBigIntegerField(default=0)  # photos up to this id have been queued
    ranking = models.JSONField(default=list)  # the ranked conditions' ids at its start, until it ends
    total = models.PositiveIntegerField(null=True)  # None until its turn has come
    done = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    adopted = models.PositiveIntegerField(default=0)  # photos that now count the new result
    kept = models.PositiveIntegerField(default=0)  # photos that stay as they were

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "reanalyses"
        constraints = [
            models.UniqueConstraint(fields=["schedule"], condition=models.Q(finished_at=None), name="one_run_at_a_time")
        ]

    def get_absolute_url(self) -> str:
        return reverse("schedule-run", args=[self.pk])

    @property
    def ended(self) -> int:
        return self.done + self.failed


class Rerun(models.Model):
    """One analysis of a run, until the run has counted it. A pause takes its job away."""

    URGENCY = Job.SPARE + 10  # behind even a fresh upload's second opinion, for which signing waits

    run = models.ForeignKey(Reanalysis, models.CASCADE, related_name="reruns")
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    method = models.CharField(max_length=20)
    analysis = models.OneToOneField(Analysis, models.SET_NULL, null=True, related_name="rerun")

    def __str__(self) -> str:
        return f"{self.method} on photo {self.photo_id}"


class Regrade(InNetwork):
    """A line of a run's report: one condition before the run first touched it, and at the run's end."""

    network_path = "run__network"

    run = models.ForeignKey(Reanalysis, models.CASCADE, related_name="regrades")
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="+")
    before = models.JSONField()  # cracks, length_m, grade, band, index, rank
    after = models.JSONField(null=True)
    has_changed = models.BooleanField(default=False)
    has_new_grade = models.BooleanField(default=False)

    class Meta:
        ordering = ["-has_new_grade", "pk"]
        constraints = [models.UniqueConstraint(fields=["run", "condition"], name="one_regrade_each")]

    def __str__(self) -> str:
        return str(self.condition)


class Offer(InNetwork):
    """Severe cracks that a newer run sees on a photo which keeps its old one, for an engineer to take up."""

    class Answer(models.TextChoices):
        OPEN = "open", _("Open")
        TAKEN = "taken", _("Taken")
        DECLINED = "declined", _("Declined")
        OVERTAKEN = "overtaken", _("Overtaken by a later analysis")

    network_path = "photo__network"

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="offers")
    analysis = models.OneToOneField(Analysis, models.CASCADE, related_name="+")
    run = models.ForeignKey(Reanalysis, models.SET_NULL, null=True, related_name="offers")
    numbers = models.JSONField()  # of the analysis's cracks; once taken, as the photo shows them
    level = models.CharField(max_length=20)  # the worst one's
    rank = models.PositiveSmallIntegerField()
    widest_mm = models.FloatField()
    path = models.TextField()  # SVG, to draw over the thumbnail
    answer = models.CharField(max_length=9, choices=Answer, default=Answer.OPEN, db_index=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-rank", "-widest_mm", "pk"]

    def __str__(self) -> str:
        return f"{self.level} on {self.photo}"

    @property
    def cracks(self) -> models.QuerySet[Any]:
        return self.analysis.cracks.filter(number__in=self.numbers)
