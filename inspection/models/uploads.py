"""Files that are on their way in."""

import uuid
from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from inspection.models.assets import Asset
from inspection.models.networks import InNetwork, Network, User
from inspection.models.photos import Photo
from inspection.models.sections import Section
from inspection.models.surveys import Survey

KEPT_FOR = timedelta(days=14)


def expiry() -> datetime:
    return timezone.now() + KEPT_FOR


class Upload(InNetwork):
    """One resumable upload, and then its receipt. How much has arrived is the size of its file, not a field."""

    class Result(models.TextChoices):
        STORED = "stored"
        DUPLICATE = "duplicate"
        REFUSED = "refused"
        UNPACKING = "unpacking"

    # A serial number would come round again after a restore, and a phone would take another file's receipt for its own.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    network = models.ForeignKey(Network, models.CASCADE, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    size_bytes = models.PositiveBigIntegerField()
    metadata = models.TextField()  # the header as it came, which the protocol hands back
    expires_at = models.DateTimeField(default=expiry, db_index=True)

    # If one of these is deleted meanwhile, the photo is stored without it.
    survey = models.ForeignKey(Survey, models.SET_NULL, null=True, related_name="+")
    asset = models.ForeignKey(Asset, models.SET_NULL, null=True, related_name="+")
    section = models.ForeignKey(Section, models.SET_NULL, null=True, related_name="+")
    day = models.DateField(null=True)  # of the shot, for a photo whose camera gave none
    mm_per_px = models.FloatField(null=True)

    handed_in_at = models.DateTimeField(null=True)  # with no result, the server died just then
    result = models.CharField(max_length=10, choices=Result, null=True)  # noqa: DJ001
    message = models.TextField(blank=True)
    photo = models.ForeignKey(Photo, models.SET_NULL, null=True, related_name="+")
    link = models.CharField(max_length=200, blank=True)  # the page of its photo or its batch

    def __str__(self) -> str:
        return self.name

    @property
    def is_archive(self) -> bool:
        return self.name.lower().endswith(".zip")
