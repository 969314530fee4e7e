from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection.condition import indices, priorities, sample_units, standards
from inspection.models.networks import InNetwork, Network
from inspection.models.outcomes import Band, Gap
from inspection.models.sections import Section
from inspection.models.surveys import Survey


class Condition(InNetwork):
    """One section at one survey. Photos that nobody has given a section make up a row of their own."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="conditions")
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="conditions")
    section = models.ForeignKey(Section, models.CASCADE, null=True, related_name="conditions")
    standard = models.CharField(max_length=40)
    material = models.CharField(max_length=12)
    model_versions = models.JSONField(default=list)
    photo_count = models.PositiveIntegerField()
    gap = models.CharField(max_length=12, choices=Gap, blank=True)
    to_check = models.PositiveIntegerField()
    may_spall = models.BooleanField()
    urgent = models.BooleanField(default=False)
    seen_m2 = models.FloatField()
    extent_m2 = models.FloatField(default=0)  # of the section, or else the asset
    bookings = models.JSONField()
    units = models.JSONField(default=list)  # the sample units that were seen, for an ASTM PCI
    states = models.JSONField(null=True)  # a bridge element's quantity in each
    worst_rank = models.PositiveSmallIntegerField()
    widest_mm = models.FloatField()
    index = models.FloatField(null=True)
    grade = models.CharField(max_length=20, blank=True)
    band = models.CharField(max_length=7, choices=Band)

    # Set on each section's latest graded row.
    is_current = models.BooleanField(default=False)
    loss_per_year = models.FloatField(null=True)
    tier = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["network", "tier", "-score"], condition=models.Q(tier__isnull=False), name="ranking")
        ]

    def __str__(self) -> str:
        return self.section.name if self.section else _("Section not known")

    def get_absolute_url(self) -> str:
        return reverse("condition", args=[self.pk])

    @property
    def is_graded(self) -> bool:
        return bool(self.grade)

    @property
    def share_seen(self) -> float:
        return self.seen_m2 / self.extent_m2

    @property
    def scheme(self) -> standards.Scheme | None:
        return standards.scheme(self.standard, self.material)

    @property
    def rating(self) -> indices.Rating | None:
        """Of all that was seen, taken as one. An ASTM PCI comes from `average`."""
        if not (self.scheme and self.is_graded):
            return None
        return indices.rate(self.bookings, self.seen_m2, self.scheme)

    @property
    def average(self) -> sample_units.Average | None:
        return (
            sample_units.average(self.units, self.scheme, section_m2=self.extent_m2)
            if self.scheme and self.units
            else None
        )

    @property
    def facts(self) -> priorities.Facts:
        asset = self.survey.asset
        return priorities.Facts(
            kind=asset.kind,
            material=self.material,
            band=self.band,
            worst_rank=self.worst_rank,
            index=self.index,
            critical_index=standards.standard(self.standard).critical_index,
            loss_per_year=self.loss_per_year,
            may_spall=self.may_spall,
            importance=asset.importance,
            traffic=asset.traffic,
            urgent=self.urgent,
        )


def ranked(conditions: models.QuerySet[Condition]) -> models.QuerySet[Condition]:
    """The maintenance priorities, the most urgent first."""
    return (
        conditions.filter(tier__isnull=False)
        .select_related("section", "survey__asset")
        .order_by("tier", "-score", "pk")
    )
