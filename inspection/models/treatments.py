"""A network's assumptions about repairs: its treatments, and how each kind of asset decays and is weighted."""

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.condition import decay, treatments
from inspection.models.assets import Kind, Material, choices_for
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network

MOST_MONEY = 1e13


class Basis(models.TextChoices):
    CRACKS = "cracks", _("Length of open cracks")
    CRACKED = "cracked", _("Cracked area")
    SECTION = "section", _("Area of the section")
    EACH = "each", _("Lump sum")


class Treatment(InNetwork):
    network = models.ForeignKey(Network, models.CASCADE, related_name="treatments")
    name = models.CharField(_("name"), max_length=80)
    kind = models.CharField(_("kind of asset"), max_length=6, choices=Kind)
    material = models.CharField(_("material"), max_length=12, choices=Material, blank=True)
    is_for_safety = models.BooleanField(_("only for matters of safety"), default=False)
    lowest_index = models.PositiveSmallIntegerField(_("from an index of"), default=0, validators=between(0, 100))
    highest_index = models.PositiveSmallIntegerField(_("up to an index of"), default=100, validators=between(0, 100))
    basis = models.CharField(_("priced by"), max_length=7, choices=Basis)
    unit_cost = models.FloatField(_("unit cost"), validators=between(0, MOST_MONEY))  # a metre, a square metre or each
    fixed_cost = models.FloatField(_("fixed cost for each section"), default=0, validators=between(0, MOST_MONEY))
    gain = models.PositiveSmallIntegerField(
        _("points gained"),
        validators=between(0, 100),
        help_text=_("A safety work that gains none, such as a review, leaves the section a matter of safety."),
    )
    life_years = models.PositiveSmallIntegerField(_("years that it lasts"), validators=between(1, 100))
    seals = models.BooleanField(_("it seals the cracks, which stay visible"), default=False)

    class Meta:
        ordering = ["kind", "-is_for_safety", "material", "-highest_index", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("assumptions", args=[self.network_id])

    @property
    def row(self) -> treatments.Treatment:
        return treatments.Treatment(*(getattr(self, name) for name in treatments.Treatment.__struct_fields__))

    def clean(self) -> None:
        if (self.lowest_index or 0) > (self.highest_index or 0):
            raise ValidationError({"highest_index": _("This is below the index that it starts from.")})
        if self.material not in ("", *dict(choices_for(self.kind)["material"])):
            raise ValidationError({"material": _("This is not for this kind of asset.")})
        if self.unit_cost == self.fixed_cost == 0:
            raise ValidationError({"unit_cost": _("Give a unit cost or a fixed cost: benefit is divided by cost.")})


class Assumptions(InNetwork):
    """For one kind of asset."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="assumptions")
    kind = models.CharField(max_length=6, choices=Kind, editable=False)
    years_to_50 = models.FloatField(_("years from 100 to 50"), validators=between(1, 300))
    shape = models.FloatField(
        _("shape of the curve"),
        validators=between(1, 5),
        help_text=_("1 is a straight line; more falls late and fast."),
    )
    low_importance = models.FloatField(_("weight of low importance"), default=0.7, validators=between(0.01, 100))
    normal_importance = models.FloatField(_("weight of normal importance"), default=1, validators=between(0.01, 100))
    high_importance = models.FloatField(_("weight of high importance"), default=1.5, validators=between(0.01, 100))
    traffic = models.FloatField(
        _("weight added by each tenfold over 1,000 vehicles a day"), default=0.25, validators=between(0, 10)
    )
    level_1 = models.PositiveSmallIntegerField(_("stand-in index: Low or CS1"), default=90, validators=between(0, 100))
    level_2 = models.PositiveSmallIntegerField(
        _("stand-in index: Medium or CS2"), default=70, validators=between(0, 100)
    )
    level_3 = models.PositiveSmallIntegerField(_("stand-in index: High or CS3"), default=40, validators=between(0, 100))
    level_4 = models.PositiveSmallIntegerField(_("stand-in index: CS4"), default=10, validators=between(0, 100))

    class Meta:
        ordering = ["kind"]
        verbose_name_plural = "assumptions"
        constraints = [models.UniqueConstraint(fields=["network", "kind"], name="one_set_of_assumptions_per_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("assumptions", args=[self.network_id])

    @property
    def curve(self) -> decay.Curve:
        return decay.Curve(self.years_to_50, self.shape)

    @property
    def stand_ins(self) -> tuple[int, ...]:
        """By the worst crack's rank, for a section whose standard gives it no index."""
        return 100, self.level_1, self.level_2, self.level_3, self.level_4

    def importance_weight(self, importance: int) -> float:
        return (self.low_importance, self.normal_importance, self.high_importance)[importance - 1]

    def clean(self) -> None:
        if None not in self.stand_ins and list(self.stand_ins) != sorted(self.stand_ins, reverse=True):
            raise ValidationError(_("A worse crack cannot stand for a higher index."))
