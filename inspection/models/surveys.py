from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from inspection.models.assets import Asset
from inspection.models.networks import InNetwork, User
from inspection.models.scales import Rig

EARLIEST = date(1950, 1, 1)
SAME_VISIT = timedelta(days=7)


def is_plausible(day: date) -> bool:
    return EARLIEST <= day <= timezone.localdate() + timedelta(days=1)


def validate_day(day: date) -> None:
    if not is_plausible(day):
        raise ValidationError(_("A survey's date is the day its photos were taken: from 1950 to today."))


class Survey(InNetwork):
    """One visit to one asset."""

    class DatedBy(models.TextChoices):
        PERSON = "person", _("Date given by a person")
        CAMERA = "camera", _("Date from the photos")
        OPENING = "opening", _("Dated the day it was opened, until a camera gives the date")

    network_path = "asset__network"

    asset = models.ForeignKey(Asset, models.CASCADE, related_name="surveys")
    date = models.DateField(_("date"), validators=[validate_day])
    dated_by = models.CharField(max_length=7, choices=DatedBy, default=DatedBy.PERSON, editable=False)
    crew = models.CharField(_("crew"), max_length=150, blank=True)
    notes = models.TextField(_("notes"), blank=True, max_length=10_000)
    rig = models.ForeignKey(
        Rig,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("It scales each photo of its shape that has no scale."),
    )
    additional_units = models.JSONField(default=list, editable=False)  # [section id, a station in it] of each
    is_signed = models.BooleanField(default=False, editable=False)
    matched_key = models.CharField(max_length=8, blank=True, editable=False)  # of its photos at the last matching
    stale = models.BooleanField(default=False, editable=False)  # its conditions are to be worked out

    class Meta:
        ordering = ["-date", "-pk"]
        indexes = [
            models.Index(fields=["-date", "-id"], condition=models.Q(stale=True), name="stale_surveys"),
            models.Index(fields=["asset", "-date"], name="visits"),
            models.Index(fields=["asset"], condition=models.Q(is_signed=False), name="unsigned_surveys"),
        ]

    def __str__(self) -> str:
        return _("Survey of %(date)s") % {"date": formats.date_format(self.date)}

    def get_absolute_url(self) -> str:
        return reverse("survey", args=[self.pk])


class Revision(InNetwork):
    """One signing of a survey, with the figures that were signed. Each after the first was opened for a reason."""

    network_path = "survey__asset__network"

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    reason = models.CharField(_("reason"), max_length=500)
    opened_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    opened_at = models.DateTimeField(auto_now_add=True)
    signed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    signed_at = models.DateTimeField(null=True)
    photo_count = models.PositiveIntegerField(default=0)
    photos_seen = models.PositiveIntegerField(default=0)  # the rest were accepted at once
    figures = models.JSONField(default=list)  # one row per section

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["survey", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return _("Revision %(number)d") % {"number": self.number}

    @property
    def share_seen(self) -> float:
        return self.photos_seen / max(self.photo_count, 1)
