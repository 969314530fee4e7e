import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.condition import standards
from inspection.condition.photo_grades import Calibration
from inspection.models.assets import LONGEST_M, Section, grading_basis
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network, User
from inspection.models.outcomes import Band, Gap
from inspection.models.surveys import Survey

FINEST_MM_PER_PX, COARSEST_MM_PER_PX = 0.001, 500
SCALE_LIMITS = between(FINEST_MM_PER_PX, COARSEST_MM_PER_PX)
SKETCH_SIZE = 400  # a sketch's coordinates run to this along the photo's longer side


class Photo(InNetwork):
    class ScaleSource(models.TextChoices):
        TYPED = "typed", _("typed")
        POINTS = "points", _("two points")

    network = models.ForeignKey(Network, models.CASCADE, related_name="photos")
    survey = models.ForeignKey(Survey, models.CASCADE, null=True, related_name="photos")
    section = models.ForeignKey(Section, models.RESTRICT, null=True, related_name="photos")

    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its folder in the storage
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size_bytes = models.PositiveBigIntegerField()
    mime_type = models.CharField(max_length=20)
    extension = models.CharField(max_length=8)
    width_px = models.PositiveIntegerField()
    height_px = models.PositiveIntegerField()
    taken_on = models.DateField(null=True)  # by the camera's own clock, which seldom knows its time zone
    taken_time = models.TimeField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    heading_deg = models.FloatField(null=True)
    camera = models.CharField(max_length=100, blank=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    mm_per_px = models.FloatField(null=True, validators=SCALE_LIMITS)
    scale_source = models.CharField(max_length=6, choices=ScaleSource, blank=True)
    scale_uncertainty = models.FloatField(default=0)  # as a share of the scale
    scale_points = models.JSONField(null=True)  # [[x, y], [x, y]], where that is its source

    # The photo's centre: along the asset, and to the right of its section's centre line. Unplaced without a station.
    station_m = models.FloatField(null=True, validators=between(0, LONGEST_M))
    offset_m = models.FloatField(default=0, validators=between(-250, 250))
    rotation_deg = models.FloatField(default=0, validators=between(-360, 360))  # its top, clockwise from up-station

    analysis = models.OneToOneField("Analysis", models.SET_NULL, null=True, related_name="+")  # the one that counts

    # Derived by inspection.grading.
    stale = models.BooleanField(default=False)
    gap = models.CharField(max_length=12, choices=Gap, default=Gap.WAITING, blank=True)
    crack_count = models.PositiveIntegerField(default=0)
    worst_rank = models.PositiveSmallIntegerField(default=0)
    worst_level = models.CharField(max_length=20, blank=True)
    widest_mm = models.FloatField(default=0)  # the largest width that the standard grades by
    to_check = models.PositiveIntegerField(default=0)
    may_spall = models.BooleanField(default=False)
    seen_m2 = models.FloatField(default=0)
    bookings = models.JSONField(default=list)
    sketch = models.JSONField(default=list)  # [[rank, SVG path], ...], to draw over the thumbnail

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["network", "sha256"], name="one_copy_per_network")]
        indexes = [
            models.Index(fields=["network", "id"], condition=models.Q(stale=True), name="stale_photos"),
            models.Index(fields=["network", "gap"], name="photos_by_gap"),
            models.Index(fields=["survey", "gap"], name="survey_photos_by_gap"),
            models.Index(fields=["network", "survey"], name="photos_by_survey"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("photo", args=[self.pk])

    @property
    def folder(self) -> str:
        return f"photos/{self.key.hex[:2]}/{self.key.hex}"

    @property
    def original_path(self) -> str:
        return f"{self.folder}/original{self.extension}"

    @property
    def sketch_box(self) -> tuple[int, int]:
        zoom = SKETCH_SIZE / max(self.width_px, self.height_px)
        return max(1, round(self.width_px * zoom)), max(1, round(self.height_px * zoom))

    @property
    def size_mm(self) -> tuple[float, float] | None:
        return (self.width_px * self.mm_per_px, self.height_px * self.mm_per_px) if self.mm_per_px else None

    @property
    def booked_length_m(self) -> float:
        return sum(booking["length_m"] for booking in self.bookings)

    @property
    def tone(self) -> int | str:
        """Its colour: the worst crack's rank, or a band. Only a photo with no gap can be good."""
        return self.worst_rank or (Band.UNKNOWN if self.gap else Band.GOOD)

    @property
    def calibration(self) -> Calibration | None:
        return Calibration(self.mm_per_px, self.scale_uncertainty) if self.mm_per_px else None

    @property
    def scheme(self) -> standards.Scheme | None:
        return standards.scheme(*grading_basis(self.survey.asset, self.section)) if self.survey else None


class SkippedFile(InNetwork):
    """An upload that was not stored, kept so that every file is accounted for."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="skipped_files")
    survey = models.ForeignKey(Survey, models.CASCADE, null=True, related_name="skipped_files")
    name = models.CharField(max_length=255)
    cause = models.TextField(blank=True)
    duplicate_of = models.ForeignKey(Photo, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return self.name
