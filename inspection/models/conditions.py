from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection.condition import indices, priorities, sample_units, standards
from inspection.models.networks import InNetwork, Network
from inspection.models.outcomes import WORST_FIRST, Band, Gap
from inspection.models.sections import Section
from inspection.models.surveys import Survey

WORSE = models.Q(fall__isnull=False) | (
    models.Q(growing__gt=0) & (models.Q(is_current=True) | models.Q(is_latest=True))
)
AMONG_EQUALS = ("-worst_rank", "pk")
YEAR_GROUPS = ("standard", "first_year", "until_year", "band", "model_versions")
LENGTHS = ("length_1_m", "length_2_m", "length_3_m", "length_4_m")
YEAR_FIGURES = ("extent_m2", "seen_m2", "index_low", "index", "index_high", *LENGTHS)
PAST_FIGURES = ("survey", "band", "grade", "gap", "is_partial")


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
    index_low = models.FloatField(null=True)  # the ends of its error band
    index_high = models.FloatField(null=True)
    grade = models.CharField(max_length=20, blank=True)
    band = models.CharField(max_length=7, choices=Band)

    length_1_m = models.FloatField(default=0)  # of the cracks seen, by rank
    length_2_m = models.FloatField(default=0)
    length_3_m = models.FloatField(default=0)
    length_4_m = models.FloatField(default=0)

    # The years at whose end the section stood at this row, the second excluded. The network's history adds them up.
    first_year = models.PositiveSmallIntegerField(null=True)
    until_year = models.PositiveSmallIntegerField(null=True)

    # Set on each survey's worst row: the days on which it stood for the asset, the second excluded.
    first_day = models.DateField(null=True)
    until_day = models.DateField(null=True)
    is_partial = models.BooleanField(default=False)  # that survey left out a section

    # Set by inspection.growth.
    changes = models.JSONField(default=dict)  # how many cracks are new, grown and so on, since earlier surveys
    growing = models.PositiveIntegerField(default=0)  # the new and the grown

    is_latest = models.BooleanField(default=False)  # of its section, graded or not: growth needs no scale

    # Set on each section's latest graded row.
    is_current = models.BooleanField(default=False)
    fall = models.FloatField(null=True)  # of the index since the survey before, where that is beyond the error
    outlook = models.JSONField(null=True)  # see `priority`
    cost = models.FloatField(null=True)
    tier = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(null=True)
    plan_key = models.BigIntegerField(null=True)  # a hash of all in `outlook` that a plan goes by

    class Meta:
        indexes = [  # the longer ones hold all that is read of a whole network, which spares the rows
            models.Index(
                fields=["network", "tier", "-score", "-worst_rank", "id", "cost", "survey", "section"],
                condition=models.Q(tier__isnull=False),
                name="ranking",
            ),
            models.Index(fields=["network"], condition=WORSE, name="worse"),
            models.Index(
                fields=["network", "-worst_rank", "id", "is_current", "band", "plan_key", "survey", "section"],
                condition=models.Q(is_current=True),
                name="current",
            ),
            models.Index(fields=["network", *YEAR_GROUPS, *YEAR_FIGURES], name="yearly"),
            models.Index(fields=["network", "until_day", "first_day", *PAST_FIGURES], name="daily"),
        ]

    def __str__(self) -> str:
        return self.section.name if self.section else _("Section not known")

    def get_absolute_url(self) -> str:
        return reverse("condition", args=[self.pk])

    @property
    def place_url(self) -> str:
        return (self.section or self.survey.asset).get_absolute_url()

    @property
    def is_graded(self) -> bool:
        return bool(self.grade)

    @property
    def lengths_m(self) -> list[float]:
        return [getattr(self, name) for name in LENGTHS]

    @property
    def badness(self) -> tuple[float, ...]:
        """Sorts the worst first."""
        index = 100 if self.index is None else self.index
        return WORST_FIRST.index(Band(self.band)), index, -self.worst_rank, -self.widest_mm

    def is_like(self, other: "Condition") -> bool:
        """By one model and standard. Two mixtures of the same models may be mixed differently."""
        is_same = (self.model_versions, self.scheme) == (other.model_versions, other.scheme)
        return is_same and len(self.model_versions) < 2

    @property
    def could_tell(self) -> bool:
        return could_tell(self.worst_rank, self.band, self.seen_m2)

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
    def index_range(self) -> tuple[float, float, float]:
        return self.index_low or 0, self.index or 0, self.index_high or 0

    @property
    def critical_index(self) -> float | None:
        return None if self.index is None else standards.standard(self.standard).critical_index

    @property
    def hazard(self) -> priorities.Hazard | None:
        return priorities.hazard_of(
            kind=self.survey.asset.kind,
            material=self.material,
            worst_rank=self.worst_rank,
            may_spall=self.may_spall,
            urgent=self.urgent,
        )

    @cached_property
    def priority(self) -> priorities.Priority | None:
        return msgspec.convert(self.outlook, priorities.Priority) if self.outlook else None

    @cached_property
    def measured(self) -> "Condition":
        """The row that its priority's index and quantities come from."""
        key = self.priority and self.priority.measured_by
        return (Condition.objects.filter(pk=key).first() if key else None) or self


def could_tell(worst_rank: int, band: str, seen_m2: float) -> bool:
    """Whether a row says anything of its section's cracks."""
    return bool(worst_rank or (seen_m2 and band != Band.UNKNOWN))


def ranked(conditions: models.QuerySet[Condition]) -> models.QuerySet[Condition]:
    """The maintenance priorities, the most urgent first."""
    return (
        conditions.filter(tier__isnull=False)
        .select_related("section", "survey__asset")
        .order_by("tier", "-score", *AMONG_EQUALS)
    )
