from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from inspection.models.assets import Asset
from inspection.models.networks import InNetwork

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
        PERSON = "person", _("Date typed in")
        CAMERA = "camera", _("Date from the camera")
        OPENING = "opening", _("Dated the day it was opened, until a camera gives the date")

    network_path = "asset__network"

    asset = models.ForeignKey(Asset, models.CASCADE, related_name="surveys")
    date = models.DateField(_("date"), validators=[validate_day])
    dated_by = models.CharField(max_length=7, choices=DatedBy, default=DatedBy.PERSON, editable=False)
    crew = models.CharField(_("crew"), max_length=150, blank=True)
    notes = models.TextField(_("notes"), blank=True, max_length=10_000)
    stale = models.BooleanField(default=False, editable=False, db_index=True)  # its conditions are to be worked out

    class Meta:
        ordering = ["-date", "-pk"]

    def __str__(self) -> str:
        return _("Survey of %(date)s") % {"date": formats.date_format(self.date)}

    def get_absolute_url(self) -> str:
        return reverse("survey", args=[self.pk])
