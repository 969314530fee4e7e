import numpy as np
from django.db import models
from django.utils.translation import gettext_lazy as _

from detection.surface import plane
from detection.surface.calibration import Calibration
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network

FINEST_MM_PER_PX, COARSEST_MM_PER_PX = 0.001, 500
SCALE_LIMITS = between(FINEST_MM_PER_PX, COARSEST_MM_PER_PX)


class Scaled(InNetwork):
    """A mapping from a frame's pixels to millimetres on the surface, with its source and uncertainty."""

    class ScaleSource(models.TextChoices):
        TYPED = "typed", _("typed")
        POINTS = "points", _("two points")
        CORNERS = "corners", _("four corners")
        CARD = "card", _("scale card")
        CAMERA = "camera", _("camera and distance")
        ALTITUDE = "altitude", _("drone's altitude, an estimate")
        RIG = "rig", _("rig profile")
        MANIFEST = "manifest", _("manifest")
        MOSAIC = "mosaic", _("mosaic's coordinates")

    width_px = models.PositiveIntegerField()
    height_px = models.PositiveIntegerField()
    mm_per_px = models.FloatField(null=True, validators=SCALE_LIMITS)  # in a tilted view, at its centre
    homography = models.JSONField(null=True)  # for a tilted view
    scale_source = models.CharField(max_length=8, choices=ScaleSource, blank=True)
    scale_uncertainty = models.FloatField(default=0)  # as a share of the scale
    # Only for a forward-looking rig.
    spacing_m = models.FloatField(_("distance between frames"), null=True, blank=True, validators=between(0.1, 100))
    lane_m = models.FloatField(_("lane width"), null=True, blank=True, validators=between(0.5, 100))

    class Meta:
        abstract = True

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px

    @property
    def calibration(self) -> Calibration | None:
        if self.homography:
            return Calibration(self.homography, self.scale_uncertainty)
        return Calibration.plain(self.mm_per_px, self.scale_uncertainty, self.size_px) if self.mm_per_px else None

    @property
    def is_tilted(self) -> bool:
        """Whether no one scale holds for the whole photo to within 5%."""
        if not (self.homography and self.calibration):
            return False
        scales = np.concatenate(plane.stretches(plane.jacobians(self.calibration.matrix, plane.corners(self.size_px))))
        return not scales.max() < 1.05 * scales.min()


class Rig(Scaled):
    """A camera on a fixed mount, whose photos all share one scale."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="rigs")
    name = models.CharField(_("name of the rig"), max_length=60)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["network", "name"], name="one_rig_per_name")]

    def __str__(self) -> str:
        return self.name
