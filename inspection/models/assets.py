from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection import geography
from inspection.condition import standards
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network
from inspection.models.outcomes import Band, Gap

LONGEST_M = 200_000


class Kind(models.TextChoices):
    BRIDGE = "bridge", _("Bridge")
    RUNWAY = "runway", _("Runway")
    ROAD = "road", _("Road segment")


class Material(models.TextChoices):
    ASPHALT = "asphalt", _("Asphalt")
    CONCRETE = "concrete", _("Concrete")
    PRESTRESSED = "prestressed", _("Prestressed concrete")
    STEEL = "steel", _("Steel")
    TIMBER = "timber", _("Timber")
    MASONRY = "masonry", _("Masonry")


DEFAULTS_BY_KIND = {
    "bridge": {"material": "concrete", "standard": "aashto", "interval_months": 24},
    "runway": {"material": "asphalt", "standard": "astm-d5340", "interval_months": 12},
    "road": {"material": "asphalt", "standard": "astm-d6433", "interval_months": 24},
}
FIELDS_BY_KIND = {"bridge": ["spans", "traffic"], "runway": ["designator"], "road": ["route", "start_m", "traffic"]}


class Asset(InNetwork):
    class Importance(models.IntegerChoices):
        LOW = 1, _("Low")
        NORMAL = 2, _("Normal")
        HIGH = 3, _("High")

    network = models.ForeignKey(Network, models.CASCADE, related_name="assets")
    kind = models.CharField(_("kind"), max_length=6, choices=Kind)
    name = models.CharField(_("name"), max_length=150)
    code = models.CharField(_("code"), max_length=40, blank=True, help_text=_("Its number in your inventory."))
    geometry = models.JSONField(_("place"), null=True, blank=True, validators=[geography.validate_geometry])
    length_m = models.FloatField(_("length"), blank=True, validators=between(0.5, LONGEST_M))
    width_m = models.FloatField(_("width"), validators=between(0.1, 500))
    material = models.CharField(_("material"), max_length=12, choices=Material, blank=True)
    standard = models.CharField(_("standard"), max_length=40, choices=standards.choices, blank=True)
    importance = models.PositiveSmallIntegerField(_("importance"), choices=Importance, default=Importance.NORMAL)
    interval_months = models.PositiveSmallIntegerField(
        _("months between inspections"), blank=True, validators=between(1, 240)
    )

    spans = models.PositiveSmallIntegerField(_("spans"), null=True, blank=True, validators=between(1, 500))
    designator = models.CharField(_("designator"), max_length=10, blank=True, help_text=_("Such as 09L/27R."))
    route = models.CharField(_("route"), max_length=40, blank=True)
    start_m = models.FloatField(_("chainage at the start"), default=0, validators=between(0, 1e7))
    traffic = models.PositiveIntegerField(_("vehicles a day"), null=True, blank=True, validators=between(0, 10**6))
    # By field: why an imported value is missing, or is not quite what the field's name says.
    remarks = models.JSONField(null=True, blank=True, editable=False)

    # Derived by inspection.grading, and stored so that lists and the map need no other table.
    band = models.CharField(max_length=7, choices=Band, default=Band.UNKNOWN, editable=False)
    gap = models.CharField(max_length=12, choices=Gap, default=Gap.UNSURVEYED, blank=True, editable=False)
    grade = models.CharField(max_length=20, blank=True, editable=False)  # of its worst section, as is the index
    index = models.FloatField(null=True, editable=False)
    surveyed_on = models.DateField(null=True, editable=False)
    due_on = models.DateField(null=True, editable=False)
    ranked_on = models.DateField(null=True, editable=False, db_index=True)  # None while it is to be ranked again

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["network", "code"], condition=~models.Q(code=""), name="one_asset_per_code")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("asset", args=[self.pk])

    @property
    def is_overdue(self) -> bool:
        return self.due_on is not None and self.due_on < timezone.localdate()

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        """What was left blank follows from the kind and the place."""
        for name, default in DEFAULTS_BY_KIND.get(self.kind, {}).items():
            if getattr(self, name) in (None, ""):
                setattr(self, name, default)
        super().clean_fields(exclude)
        if self.length_m is None and "length_m" not in (exclude or ()):
            self.length_m = round(geography.length_m(self.geometry), 1)
            if not 0.5 <= self.length_m <= LONGEST_M:
                raise ValidationError({"length_m": _("Give the length, or both ends on the map, up to 200 km apart.")})

    def clean(self) -> None:
        check_basis(self, self.kind)
        twins = Asset.objects.filter(network=self.network_id, code=self.code).exclude(pk=self.pk)
        if self.code and (twin := twins.first()):
            raise ValidationError({"code": _("%(name)s already has this code.") % {"name": twin.name}})


def materials_for(kind: str) -> list[Material]:
    return list(Material) if kind == Kind.BRIDGE else [Material.ASPHALT, Material.CONCRETE]


def choices_for(kind: str) -> dict[str, list[tuple[str, Any]]]:
    """The materials and standards that suit a kind of asset."""
    return {
        "material": [(material.value, material.label) for material in materials_for(kind)],
        "standard": [(key, name) for key, name in standards.choices() if kind in standards.standard(key).kinds],
    }


def check_basis(record: InNetwork, kind: str) -> None:
    for name, choices in choices_for(kind).items():
        if getattr(record, name) not in ("", *dict(choices)):
            raise ValidationError({name: _("This is not for this kind of asset.")})
