"""What a method found in a photo, in pixels."""

from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.db.models.functions import Cast

from detection import methods
from inspection.models.jobs import CLAIM_ORDER, Job
from inspection.models.learning import ModelVersion
from inspection.models.networks import InNetwork, Network
from inspection.models.photos import Photo

SECOND_OPINION = "vgg16"


class Analysis(Job):
    """One run of one method version on one photo. Its results are never overwritten."""

    handler = "inspection.jobs.analysis.run"

    network = models.ForeignKey(Network, models.CASCADE, related_name="+", db_index=False)  # its photo's
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="analyses")
    method = models.CharField(max_length=20, default=methods.DEFAULT_METHOD)
    counts = models.BooleanField(default=True)  # it was asked of the network's grading method
    trained = models.ForeignKey(ModelVersion, models.RESTRICT, null=True, related_name="analyses")  # or else shipped
    filter = models.ForeignKey(ModelVersion, models.RESTRICT, null=True, related_name="filtered")
    model_version = models.CharField(max_length=60, blank=True)
    device = models.CharField(max_length=100, blank=True)
    quality = models.CharField(max_length=12, blank=True)
    seconds = models.FloatField(null=True)  # of the method alone

    crack_count = models.PositiveIntegerField(default=0)
    length_px = models.FloatField(default=0)
    nets = models.JSONField(default=list)  # outline, area_px2, piece_size_px, pieces, pattern
    patches = models.JSONField(null=True)  # cell_px, and `marked`: [column, row] of each marked square
    projections = models.JSONField(null=True)  # rows, columns, pattern
    outline = models.JSONField(null=True)  # the road finder's; empty if it saw no pavement

    class Meta(Job.Meta):
        verbose_name_plural = "analyses"
        indexes = [
            models.Index(fields=[*CLAIM_ORDER, "network"], name="analysis_claim_order"),
            models.Index(fields=["network", "id", "method", "state"], name="listed_analyses"),
        ]

    def __str__(self) -> str:
        return f"{self.method} on photo {self.photo_id}"

    @property
    def picture_path(self) -> str:
        """Its heat map or its mask, reduced."""
        return f"{self.photo.folder}/analysis_{self.pk}.png"

    def found_cracks(self, *, with_lines: bool = True) -> list["Found"]:
        """Its cracks, in the order of their numbers."""
        lines = [Cast(name, models.TextField()) for name in ("points", "widths_px") if with_lines]
        rows = Crack.objects.filter(analysis=self).values_list(*Found.__struct_fields__[:-2], *lines)
        return [Found(*row) for row in rows]


class Trace(InNetwork):
    """A centre line and its measurements."""

    number = models.PositiveIntegerField()  # within the photo; a run's go from 1, the longest first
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
        abstract = True

    def __str__(self) -> str:
        return f"crack {self.number}"


class Crack(Trace):
    network_path = "analysis__network"

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="cracks", db_index=False)  # see Meta
    lookalike = models.BooleanField(default=False)  # in the view of its analysis's filter

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["analysis", "number"], name="one_crack_per_number")]


class Found(msgspec.Struct, dict=True):
    """A Crack as it is read. A photo may have thousands, and making each a model would take most of its page's time."""

    number: int
    length_px: float
    mean_width_px: float
    max_width_px: float
    width_uncertainty_px: float
    direction_deg: float
    confidence: float
    net: int | None
    lookalike: bool
    points_json: str = ""  # empty if the lines were not asked for
    widths_json: str = ""

    @cached_property
    def points(self) -> Any:
        return msgspec.json.decode(self.points_json)

    @cached_property
    def widths_px(self) -> Any:
        return msgspec.json.decode(self.widths_json)


AnyTrace = Trace | Found
