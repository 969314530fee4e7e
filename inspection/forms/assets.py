from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inspection.condition.slabs import USUAL_SLAB_M, usual_side_m
from inspection.forms.fields import DayInput, PlaceField, form_field
from inspection.models import Asset, Kind, Section, Survey
from inspection.models.assets import FIELDS_BY_KIND, choices_for

COMMON = ("name", "code", "length_m", "width_m", "material", "standard", "importance", "interval_months", "geometry")


def _offer_for_kind(form: "forms.ModelForm[Any]", kind: str, blank: list[tuple[str, Any]]) -> None:
    for name, choices in choices_for(kind).items():
        form.fields[name].choices = blank + choices  # type: ignore[attr-defined]


class AssetForm(forms.ModelForm):
    geometry = PlaceField(
        label=_("Place"),
        required=False,
        help_text=_("Click the map, or type one “latitude, longitude” a line: one point, or from start to end."),
    )

    class Meta:
        model = Asset
        fields = ["name", "code", "designator", "route", "start_m", "spans", "traffic", *COMMON[2:]]
        formfield_callback = form_field
        help_texts = {"length_m": _("Or leave it empty, and mark both ends on the map.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        kind = self.instance.kind
        self.fields = {name: field for name, field in self.fields.items() if name in (*COMMON, *FIELDS_BY_KIND[kind])}
        _offer_for_kind(self, kind, [])


class SectionForm(forms.ModelForm):
    class Meta:
        model = Section
        fields = [
            "name",
            "start_m",
            "length_m",
            "width_m",
            "material",
            "standard",
            "by_length",
            "unit_length_m",
            "slab_length_m",
            "slab_width_m",
        ]
        formfield_callback = form_field
        help_texts = {
            "name": _("A stretch of pavement, or a bridge element such as “Span 2 girders”."),
            "start_m": _("Measured from the start of the asset."),
            "unit_length_m": _("Leave it empty for the standard's size."),
            "slab_length_m": _("Between the joints of concrete. Saving confirms the grid, which a PCI needs."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_for_kind(self, self.instance.asset.kind, [("", _("As the asset"))])
        section = self.instance
        is_bridge, scheme = section.asset.kind == Kind.BRIDGE, section.scheme
        for name in ("unit_length_m", "slab_length_m", "slab_width_m") if is_bridge else ("by_length",):
            del self.fields[name]
        if scheme and scheme.by_slab and not section.slab_length_m:
            self.initial.update(slab_length_m=USUAL_SLAB_M, slab_width_m=usual_side_m(section.width_m))
            self.fields["slab_length_m"].widget.attrs["autofocus"] = True


class SurveyForm(forms.ModelForm):
    day = forms.DateField(
        label=_("Date"),
        required=False,
        widget=DayInput,
        validators=Survey._meta.get_field("date").validators,
        help_text=_("Leave it empty to take the date from the camera."),
    )
    field_order = ["day"]

    class Meta:
        model = Survey
        fields = ["crew", "rig", "notes"]
        widgets = {"notes": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.dated_by == Survey.DatedBy.PERSON:
            self.initial["day"] = self.instance.date
        self.fields["rig"].queryset = rigs = self.instance.asset.network.rigs.all()  # type: ignore[attr-defined]
        if not rigs:
            del self.fields["rig"]
