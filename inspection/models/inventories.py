"""Assets that came from an agency's files, and the ratings that came with them."""

import uuid
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.models.assets import Asset
from inspection.models.networks import InNetwork, Network

UNSAFE_NBI_RATING = 4


class Rating(InNetwork):
    """Somebody else's figure. It is never joined with a grade or an index of ours."""

    class Series(models.TextChoices):
        DECK = "nbi-deck", _("NBI deck")
        SUPERSTRUCTURE = "nbi-superstructure", _("NBI superstructure")
        SUBSTRUCTURE = "nbi-substructure", _("NBI substructure")
        CULVERT = "nbi-culvert", _("NBI culvert")
        PCI = "pci", _("Imported PCI")

    class Precision(models.TextChoices):
        DAY = "day"
        MONTH = "month"
        YEAR = "year"

    network_path = "asset__network"

    asset = models.ForeignKey(Asset, models.CASCADE, related_name="ratings", db_index=False)
    series = models.CharField(max_length=18, choices=Series)
    day = models.DateField(null=True, help_text="The first of its month or year, if no more is known.")
    precision = models.CharField(max_length=5, choices=Precision, default=Precision.DAY)
    value = models.FloatField(null=True, help_text="Null where a part that was once rated is now “not applicable”.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["asset", "series", "day"], name="one_rating_a_day")]
        indexes = [models.Index(fields=["value"])]

    def __str__(self) -> str:
        return f"{self.get_series_display()} {self.value}"

    @property
    def is_unsafe(self) -> bool:
        return self.series != self.Series.PCI and self.value is not None and self.value <= UNSAFE_NBI_RATING


def rated_unsafe(network: Network) -> models.QuerySet[Asset]:
    """The assets whose latest NBI rating of any part is 4 or less. A rating with no date counts as a latest one."""
    same = Rating.objects.filter(asset=models.OuterRef("asset"), series=models.OuterRef("series"))
    low = Rating.objects.filter(value__lte=UNSAFE_NBI_RATING).exclude(series=Rating.Series.PCI)
    latest = low.exclude(models.Exists(same.filter(day__gt=models.OuterRef("day"))))
    return network.assets.filter(pk__in=latest.values("asset"))


class Inventory(InNetwork):
    """An uploaded file: its preview, and once it is imported, its receipt."""

    FOLDER = "inventories"

    network = models.ForeignKey(Network, models.CASCADE, related_name="inventories")
    key = models.UUIDField(default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255, editable=False)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    imported_at = models.DateTimeField(null=True, editable=False)
    options: "models.JSONField[dict[str, Any]]" = models.JSONField(default=dict)
    summary: "models.JSONField[dict[str, Any]]" = models.JSONField(default=dict)
    lines: "models.JSONField[list[Any]]" = models.JSONField(default=list)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "inventories"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("asset-inventory", args=[self.pk])

    @property
    def path(self) -> str:
        return f"{self.FOLDER}/{self.key}"
