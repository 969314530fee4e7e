"""The questions that a batch's files leave open."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from inspection.forms.fields import DayInput, MeasureField
from inspection.models import Rig
from inspection.models.batches import Batch
from inspection.models.surveys import validate_day

_CLOCK = re.compile(r"([-+]?)(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")


def parse_offset(text: str) -> float:
    """In seconds. A bare 2, or 2:00, could be hours, minutes or seconds."""
    text = text.strip().replace("−", "-").replace(",", ".")
    if text == "0":
        return 0
    if not (match := _CLOCK.fullmatch(text)):
        raise ValidationError(_("Write hours, minutes and seconds, such as +2:00:00 or -0:00:03.5, or else 0."))
    return (-1 if match[1] == "-" else 1) * (3600 * int(match[2]) + 60 * int(match[3]) + float(match[4]))


class OffsetField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        return parse_offset(text) if text else None


class AnswerForm(forms.Form):
    clock_offset_s = OffsetField(
        label=_("The camera's clock is ahead of the track's by"),
        help_text=_(
            "Hours, minutes and seconds: +2:00:00 for a camera on Berlin summer time, -5:00:00 for New York in winter, "
            "0 for UTC. Include its drift: at 50 km/h a second is 14 m."
        ),
        required=False,
    )
    ignore_track = forms.BooleanField(label=_("Do not use the track"), required=False)
    rig = forms.ModelChoiceField(
        Rig.objects.none(),
        label=_("Rig"),
        help_text=_("It gives the scale. Save one from any photo's Scale panel."),
        empty_label=_("None, or the survey's"),
        required=False,
    )
    direction = forms.ChoiceField(
        label=_("Direction of travel"), choices=[("", _("No vehicle")), *Batch.Direction.choices], required=False
    )
    lane_offset_m = MeasureField(
        label=_("Lane: its middle, to the driver's right of the centre line"),
        help_text=_("Half a lane's width on a two-lane road; negative where traffic keeps left. Empty for a drone."),
        min_value=-250,
        max_value=250,
        required=False,
    )
    station_unit = forms.ChoiceField(
        label=_("The manifest's stations and offsets are in"), choices=[("", _("Choose")), *Batch.StationUnit.choices]
    )
    day = forms.DateField(
        label=_("Date of the photos that have none"), widget=DayInput, validators=[validate_day], required=True
    )

    def __init__(self, data: Any, *, batch: Batch) -> None:
        asks = batch.found["asks"]
        super().__init__(data, initial={name: getattr(batch, name) for name in asks})
        self.fields["rig"].queryset = batch.network.rigs.all()  # type: ignore[attr-defined]
        if has_track := "clock_offset_s" in asks:
            by_track = [("", _("As the track shows")), *Batch.Direction.choices]
            self.fields["direction"].choices = by_track  # type: ignore[attr-defined]
        self.fields = {name: each for name, each in self.fields.items() if name in asks + ["ignore_track"] * has_track}
