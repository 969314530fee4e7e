from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.condition import sample_units, slabs, standards
from inspection.models.assets import LONGEST_M, Asset, Material, check_basis
from inspection.models.limits import between
from inspection.models.networks import InNetwork

PLACING_SLACK_M = 0.01  # spots are given to the centimetre, and section ends are not


class Section(InNetwork):
    """A stretch of one construction and use. Its stations count from the asset's start."""

    network_path = "asset__network"

    asset = models.ForeignKey(Asset, models.CASCADE, related_name="sections")
    name = models.CharField(_("name"), max_length=100)
    start_m = models.FloatField(_("starts at"), default=0, validators=between(0, LONGEST_M))
    length_m = models.FloatField(_("length"), validators=between(0.1, LONGEST_M))
    width_m = models.FloatField(_("width"), validators=between(0.1, 500))
    material = models.CharField(_("material"), max_length=12, choices=Material, blank=True)
    standard = models.CharField(_("standard"), max_length=40, choices=standards.choices, blank=True)
    unit_length_m = models.FloatField(
        _("length of a sample unit"), null=True, blank=True, validators=between(1, LONGEST_M)
    )
    slab_length_m = models.FloatField(_("slab length"), null=True, blank=True, validators=between(1, 100))
    slab_width_m = models.FloatField(_("slab width"), null=True, blank=True, validators=between(1, 100))
    by_length = models.BooleanField(_("measured by length, as girders are, not by area"), default=False)

    class Meta:
        ordering = ["start_m", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("section", args=[self.pk])

    @property
    def end_m(self) -> float:
        return self.start_m + self.length_m

    @property
    def station_limits_m(self) -> tuple[float, float]:
        return self.start_m - PLACING_SLACK_M, self.end_m + PLACING_SLACK_M

    @property
    def offset_limits_m(self) -> tuple[float, float]:
        half_m = self.width_m / 2 + PLACING_SLACK_M
        return -half_m, half_m

    @property
    def scheme(self) -> standards.Scheme | None:
        return standards.scheme(*grading_basis(self.asset, self))

    @property
    def grid(self) -> slabs.Grid | None:
        """Only where the standard counts slabs, and an engineer has confirmed their size."""
        if not (self.slab_length_m and self.slab_width_m and self.scheme and self.scheme.by_slab):
            return None
        return slabs.Grid(self.start_m, self.length_m, self.width_m, self.slab_length_m, self.slab_width_m)

    @property
    def layout(self) -> sample_units.Layout | None:
        """Unless their length is given, sample units have the standard's area, or about 20 slabs."""
        scheme, grid = self.scheme, self.grid
        if not scheme or scheme.index != "pci" or (scheme.by_slab and not grid):
            return None
        if grid:
            rows = (
                self.unit_length_m / grid.slab_length_m
                if self.unit_length_m
                else sample_units.SLABS_PER_UNIT / grid.columns
            )
            unit_length_m = max(1, round(rows)) * grid.slab_length_m
        else:
            count = max(1, round(self.length_m * self.width_m / scheme.standard.sample_unit_m2))
            unit_length_m = self.unit_length_m or self.length_m / count
        return sample_units.Layout(self.start_m, self.length_m, unit_length_m)

    def units_at(self, marks: list[list[Any]]) -> set[int]:
        """The numbers of its sample units that hold one of the [section id, station] marks. No station is unit 0."""
        layout = self.layout
        return {layout.number_at(at) if layout and at is not None else 0 for pk, at in marks if pk == self.pk}

    def holds(self, station_m: float, offset_m: float) -> bool:
        (first_m, last_m), (left_m, right_m) = self.station_limits_m, self.offset_limits_m
        return first_m <= station_m <= last_m and left_m <= offset_m <= right_m

    def overhangs(self, asset: Asset) -> bool:
        return self.end_m > asset.length_m + 0.05

    def clean(self) -> None:
        check_basis(self, self.asset.kind)
        if (self.slab_length_m is None) != (self.slab_width_m is None):
            raise ValidationError({"slab_length_m": _("Give both the length and the width of a slab.")})
        if self.length_m and self.start_m is not None and self.overhangs(self.asset):
            raise ValidationError({"length_m": _("The section would end beyond its asset.")})


def grading_basis(asset: Asset, section: Section | None) -> tuple[str, str]:
    """The standard and the material: the section's own, or else the asset's."""
    return (section and section.standard) or asset.standard, (section and section.material) or asset.material
