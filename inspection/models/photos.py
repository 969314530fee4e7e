import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.condition import standards
from inspection.models.assets import LONGEST_M
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network, User
from inspection.models.outcomes import Band, Gap
from inspection.models.scales import Scaled
from inspection.models.sections import Section, grading_basis
from inspection.models.surveys import Survey

SKETCH_SIZE = 400  # a sketch's coordinates run to this along the photo's longer side
LISTED_BY = ("survey", "section", "crack_count", "worst_rank", "to_check", "station_m", "mm_per_px", "taken_on")


class Photo(Scaled):
    class Reviewed(models.TextChoices):
        SEEN = "seen", _("Reviewed")
        BATCH = "batch", _("Accepted with the rest, unseen")

    class PlacedBy(models.TextChoices):
        PERSON = "person", _("by hand")
        POSITION = "position", _("from the camera's position")
        MANIFEST = "manifest", _("from a manifest")
        MOSAIC = "mosaic", _("from the mosaic's coordinates")

    class Overlapping(models.TextChoices):
        BOTH = "both", _("Count it all the same")
        OUT = "out", _("Leave it out")

    network = models.ForeignKey(Network, models.CASCADE, related_name="photos")
    survey = models.ForeignKey(Survey, models.CASCADE, null=True, related_name="photos")
    section = models.ForeignKey(Section, models.RESTRICT, null=True, related_name="photos")

    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its folder in the storage
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size_bytes = models.PositiveBigIntegerField()
    mime_type = models.CharField(max_length=20)
    extension = models.CharField(max_length=8)
    taken_on = models.DateField(null=True)  # by the camera's own clock, which seldom knows its time zone
    taken_time = models.TimeField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    heading_deg = models.FloatField(null=True)
    focal_px = models.FloatField(null=True)
    altitude_m = models.FloatField(null=True)  # a drone's, above its take-off
    tilt_deg = models.FloatField(null=True)
    camera = models.CharField(max_length=100, blank=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    scale_points = models.JSONField(null=True)  # those that were clicked, where that is its source
    scale_pose = models.JSONField(null=True)  # of a scale from the camera: distance_m, tilt_deg and focal_mm
    card = models.JSONField(null=True)  # a scale card in view: outline, matrix, uncertainty
    imaged = models.JSONField(null=True)  # a mosaic tile's outline within its margins
    outline = models.JSONField(null=True)  # of the pavement; nothing outside it counts
    outline_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # or else the road finder

    # The photo's centre: along the asset, and to the right of its section's centre line. Unplaced without a station.
    station_m = models.FloatField(null=True, validators=between(0, LONGEST_M))
    offset_m = models.FloatField(default=0, validators=between(-250, 250))
    rotation_deg = models.FloatField(default=0, validators=between(-360, 360))  # its top, clockwise from up-station
    placed_by = models.CharField(max_length=8, choices=PlacedBy, blank=True)

    analysis = models.OneToOneField("Analysis", models.SET_NULL, null=True, related_name="+")  # the one that counts

    step = models.PositiveIntegerField(default=0)  # rises with each edit of its review, which must name the last one
    undo_floor = models.PositiveIntegerField(default=0)  # steps up to here were signed, or belong to an earlier run
    reviewed = models.CharField(max_length=5, choices=Reviewed, blank=True)
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)

    # Carried over from an earlier survey, until the review confirms it: see inspection.growth.proposals.
    carried = models.JSONField(default=dict)
    takes_proposals = models.BooleanField(default=True)  # until an engineer drops them

    # Set by the survey's matching.
    matched_in = models.ForeignKey(Survey, models.SET_NULL, null=True, related_name="+")
    precedence = models.PositiveIntegerField(null=True)  # of two that show a spot, the lower counts it
    covered = models.JSONField(null=True)  # GeoJSON in pixels: the part that other photos count
    travel_m = models.FloatField(null=True)  # from a forward-looking frame to the next
    clash = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # placed on it, but not matched
    overlapping = models.CharField(max_length=4, choices=Overlapping, blank=True)  # the engineer's answer to that

    # Derived by inspection.grading.
    standard = models.CharField(max_length=40, blank=True)
    material = models.CharField(max_length=12, blank=True)
    filtered = models.BooleanField(default=False)  # its run's look-alike filter is on
    review_order = models.PositiveIntegerField(null=True)  # its place in the review queue
    disputes = models.JSONField(default=dict)  # with the second opinion: `missed` boxes and `doubted` crack numbers
    urgent = models.BooleanField(default=False)
    grading_key = models.CharField(max_length=8, blank=True)  # of its scale, standard and filter
    counted_share = models.FloatField(default=1)  # of its pixels
    region_key = models.CharField(max_length=8, blank=True)  # changes with whatever its survey's matching depends on
    trace_key = models.CharField(max_length=8, blank=True)  # and this with whatever its comparison depends on
    footprint = models.JSONField(null=True)  # GeoJSON, (station, offset): the surface that it counts for
    centre_m = models.FloatField(null=True)  # the footprint's station
    cells = models.JSONField(default=list)  # sightings of slabs, or element states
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
            models.Index(fields=["survey"], condition=models.Q(stale=True), name="stale_photos_by_survey"),
            models.Index(fields=["network", "gap"], name="photos_by_gap"),
            models.Index(fields=["survey", "gap"], name="survey_photos_by_gap"),
            models.Index(fields=["survey", "id"], name="survey_photos_in_order"),
            models.Index(fields=["network", "survey"], name="photos_by_survey"),
            models.Index(fields=["network", "id", *LISTED_BY], name="listed_photos"),  # spares the wide rows
            models.Index(fields=["network", "reviewed", "review_order"], name="review_queue"),
            models.Index(fields=["survey", "reviewed", "review_order"], name="survey_review_queue"),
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
        if not self.mm_per_px or self.is_tilted:
            return None
        return self.width_px * self.mm_per_px, self.height_px * self.mm_per_px

    @property
    def position(self) -> list[float] | None:
        return None if self.latitude is None or self.longitude is None else [self.longitude, self.latitude]

    @property
    def features_path(self) -> str:
        return f"{self.folder}/features.bin"

    @property
    def outline_needs_a_look(self) -> bool:
        """The road finder has cut off part of a photo that no forward-looking rig took."""
        is_found = self.outline is not None and not (self.outline_by_id or self.spacing_m)
        return is_found and self.counted_share < 0.99

    def carried_numbers(self, what: str) -> list[int]:
        """Of the lines that are proposed as `rejected` or `sealed`."""
        return list(self.carried[what]) if self.carried and self.carried["analysis"] == self.analysis_id else []

    @property
    def is_frozen(self) -> bool:
        return bool(self.survey and self.survey.is_signed)

    @property
    def booked_length_m(self) -> float:
        return sum(booking["length_m"] for booking in self.bookings)

    @property
    def tone(self) -> int | str:
        """Its colour: the worst crack's rank, or a band. Only a photo with no gap can be good."""
        if self.urgent:
            return Band.POOR
        return self.worst_rank or (Band.UNKNOWN if self.gap or not self.counted_share else Band.GOOD)

    @property
    def basis(self) -> tuple[str, str]:
        """The standard and the material. A signed survey keeps those that it was signed with."""
        if self.survey is None:
            return "", ""
        return (self.standard, self.material) if self.is_frozen else grading_basis(self.survey.asset, self.section)

    @property
    def scheme(self) -> standards.Scheme | None:
        return standards.scheme(*self.basis) if self.survey else None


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
