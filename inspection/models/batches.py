"""Many photos that are handed in at once, and the receipt for them."""

import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.models.assets import Asset
from inspection.models.jobs import Job
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network, User
from inspection.models.photos import Photo
from inspection.models.scales import SCALE_LIMITS, Rig
from inspection.models.sections import Section
from inspection.models.surveys import Survey, validate_day

MOST_FILES = 50_000
LONGEST_PATH = 1000
LINES_AT_ONCE = 500  # in one transaction


class Batch(Job):
    """A folder or a ZIP. While it waits for a person, its job is done and its stage says what it waits for."""

    class Source(models.TextChoices):
        ARCHIVE = "archive", _("an uploaded ZIP")
        FILES = "files", _("a folder, uploaded file by file")
        PATH = "path", _("a folder or ZIP on the server")

    class Stage(models.TextChoices):
        SENDING = "sending", _("Not all sent")
        LISTING = "listing", _("Being opened")
        ASKING = "asking", _("Needs your answer")
        STORING = "storing", _("Being stored")
        FINISHED = "finished", _("Finished")

    class Direction(models.TextChoices):
        WITH = "with", _("With the stations")
        AGAINST = "against", _("Against the stations")

    class StationUnit(models.TextChoices):
        METRES = "m", _("metres")
        FEET = "ft", _("feet")

    handler = "inspection.intake.batches.turns.run"
    TURN_URGENCY, PHOTO_URGENCY = Job.FRESH + 1, Job.FRESH + 2  # a crew that waits on site goes before both

    network = models.ForeignKey(Network, models.CASCADE, related_name="batches")
    asset = models.ForeignKey(Asset, models.SET_NULL, null=True, related_name="+")
    survey = models.ForeignKey(Survey, models.SET_NULL, null=True, related_name="+")
    section = models.ForeignKey(Section, models.SET_NULL, null=True, related_name="+")
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its folder in the storage
    name = models.CharField(_("name"), max_length=255)
    source = models.CharField(max_length=7, choices=Source, default=Source.ARCHIVE)
    path = models.TextField(blank=True)
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.LISTING)
    found = models.JSONField(default=dict)  # what a person is asked about: see inspection.intake.batches.listing

    day = models.DateField(null=True, blank=True, validators=[validate_day])  # of photos that have no date
    rig = models.ForeignKey(Rig, models.SET_NULL, null=True, blank=True, related_name="+")
    mm_per_px = models.FloatField(null=True, blank=True, validators=SCALE_LIMITS)
    direction = models.CharField(_("direction"), max_length=7, choices=Direction, blank=True)
    # From the centre line to the middle of the lane, to the driver's right.
    lane_offset_m = models.FloatField(null=True, blank=True, validators=between(-250, 250))
    # The camera's clock less the track's. Without it the track is not used.
    clock_offset_s = models.FloatField(null=True, blank=True, validators=between(-1e9, 1e9))
    station_unit = models.CharField(max_length=2, choices=StationUnit, blank=True)  # where the manifest names none

    class Meta(Job.Meta):
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"batches/{self.key.hex}"

    @property
    def archive_path(self) -> str:
        return f"{self.folder}/archive.zip"

    @property
    def track_path(self) -> str:
        return f"{self.folder}/track.bin"

    def sent_path(self, number: int) -> str:
        return f"{self.folder}/{number}"

    @property
    def has_stopped(self) -> bool:
        return self.state == Job.State.FAILED

    @cached_property
    def counts(self) -> dict[str, int]:
        counted = self.files.order_by().values_list("outcome").annotate(models.Count("pk"))
        return dict.fromkeys(BatchFile.Outcome.values, 0) | dict(counted)


class BatchFile(InNetwork):
    """A line of the receipt."""

    class Outcome(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        STORED = "stored", _("Stored")
        DUPLICATE = "duplicate", _("Duplicate")
        REFUSED = "refused", _("Refused")
        MISSING = "missing", _("Missing")
        READ = "read", _("Read")
        IGNORED = "ignored", _("Ignored")

    network_path = "batch__network"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="files")
    number = models.PositiveIntegerField()  # its place in the archive, where two files may have one name
    path = models.CharField(_("file"), max_length=LONGEST_PATH)
    size_bytes = models.PositiveBigIntegerField(null=True)
    outcome = models.CharField(_("outcome"), max_length=9, choices=Outcome, default=Outcome.WAITING)
    message = models.TextField(_("details"), blank=True)
    told = models.JSONField(null=True)  # its row of the manifest
    photo = models.ForeignKey(Photo, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_line_per_file")]
        indexes = [models.Index(fields=["batch", "outcome", "number"], name="files_by_outcome")]

    def __str__(self) -> str:
        return self.path
