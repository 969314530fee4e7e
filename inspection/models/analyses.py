"""What a method found in a photo, in pixels, and what an engineer made of it."""

from django.db import models

from detection.methods import DEFAULT_METHOD
from inspection.models.jobs import Job
from inspection.models.limits import between
from inspection.models.networks import InNetwork, User
from inspection.models.photos import Photo


class Analysis(Job):
    """One run of one method version on one photo. Its results are never overwritten."""

    network_path = "photo__network"

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="analyses")
    method = models.CharField(max_length=20, default=DEFAULT_METHOD)
    model_version = models.CharField(max_length=60, blank=True)
    quality = models.CharField(max_length=12, blank=True)
    nets = models.JSONField(default=list)  # outline, area_px2, piece_size_px, pieces, pattern
    seconds = models.FloatField(null=True)

    class Meta(Job.Meta):
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"{self.method} on photo {self.photo_id}"


class Crack(InNetwork):
    network_path = "analysis__photo__network"

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="cracks")
    number = models.PositiveIntegerField()  # from 1, the longest first
    points = models.JSONField()  # [[x, y], ...] in the upright photo
    widths_px = models.JSONField()
    length_px = models.FloatField()
    mean_width_px = models.FloatField()
    max_width_px = models.FloatField()
    width_uncertainty_px = models.FloatField()
    direction_deg = models.FloatField()
    confidence = models.FloatField()
    net = models.PositiveIntegerField(null=True)  # an index into its analysis's nets

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"crack {self.number}"


class Review(InNetwork):
    """An engineer's word on a crack. It belongs to the photo and keeps its own line, so it outlives the run."""

    network_path = "photo__network"

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="reviews")
    crack = models.OneToOneField(Crack, models.SET_NULL, null=True, related_name="review")
    points = models.JSONField()
    rejected = models.BooleanField(default=False)
    gauge_width_mm = models.FloatField(null=True, blank=True, validators=between(0.01, 1000))
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"review by {self.by}"
