from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from inspection import units
from inspection.forms.fields import MeasureField, NumberField, PointsField, form_field
from inspection.models import Network, Rig
from inspection.models.limits import between
from inspection.models.scales import SCALE_LIMITS


class ScaleForm(forms.Form):
    mm_per_px = NumberField(label=_("Millimetres per pixel"), validators=SCALE_LIMITS)


class TwoPointForm(forms.Form):
    points = PointsField(least=2, most=2)
    distance_mm = MeasureField(label=_("Distance between the points"), unit=units.width)


class CornersForm(forms.Form):
    points = PointsField(least=4, most=4)
    first_mm = MeasureField(label=_("First side"), unit=units.width)
    second_mm = MeasureField(label=_("Second side"), unit=units.width)


class CameraForm(forms.Form):
    distance_m = MeasureField(label=_("Distance"), required=False, validators=between(0.02, 5000))
    tilt_deg = NumberField(label=_("Tilt (°)"), required=False, validators=between(0, 100))
    focal_mm = NumberField(label=_("Lens, 35 mm eq."), required=False, validators=between(5, 3000))


class RigForm(forms.ModelForm):
    class Meta:
        model = Rig
        fields = ["name", "spacing_m", "lane_m"]
        formfield_callback = form_field

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("lane_m") and not self.cleaned_data.get("spacing_m"):
            raise ValidationError(_("A lane is for a forward-looking rig: give the distance between frames too."))
        return self.cleaned_data


class SourceForm(forms.Form):
    """A scale that each photo works out for itself."""

    source = forms.ChoiceField(label=_("Scale from"))

    def __init__(self, *args: Any, network: Network, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rigs = {str(rig.pk): rig for rig in network.rigs.all()}
        self.fields["source"].choices = [  # type: ignore[attr-defined]
            *((key, _("Rig: %(name)s") % {"name": rig}) for key, rig in self.rigs.items()),
            ("card", _("Scale card")),
            ("altitude", _("Drone's altitude")),
        ]
