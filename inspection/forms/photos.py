from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inspection.forms.fields import DayInput, MeasureField, NumberField
from inspection.models import Asset, Network, Photo, Section
from inspection.models.surveys import validate_day

MOST_LISTED = 100  # assets. Of more, the page offers those that a search finds


class SectionChoiceForm(forms.Form):
    section = forms.ModelChoiceField(
        Section.objects.none(), label=_("Section"), required=False, empty_label=_("Section not known")
    )

    def __init__(self, *args: Any, sections: QuerySet[Section], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["section"].queryset = sections  # type: ignore[attr-defined]


class PlacementForm(SectionChoiceForm):
    station_m = MeasureField(label=_("Station"), required=False)
    offset_m = MeasureField(label=_("Right of centre"), required=False)
    rotation_deg = NumberField(label=_("Turned clockwise (°)"), required=False, min_value=-360, max_value=360)


class AssetField(forms.ModelChoiceField):
    def label_from_instance(self, asset: Any) -> str:
        """Inventories hold many assets of one name."""
        return f"{asset.name} ({asset.code})" if asset.code else str(asset.name)


class FilingForm(SectionChoiceForm):
    asset = AssetField(Asset.objects.none(), label=_("Asset"), empty_label=_("Choose an asset"))
    day = forms.DateField(
        label=_("Date, if the camera gave none"), required=False, widget=DayInput, validators=[validate_day]
    )

    def __init__(self, *args: Any, network: Network, **kwargs: Any) -> None:
        super().__init__(*args, sections=Section.objects.none(), **kwargs)
        fields: Any = self.fields
        self.needs_search = network.assets.order_by()[MOST_LISTED:].exists()
        if self.is_bound or not self.needs_search:
            fields["asset"].queryset = network.assets.only("name", "code", "network")
        if self.is_bound:
            fields["section"].queryset = Section.objects.filter(asset__network=network)


class OverlapForm(forms.Form):
    overlapping = forms.ChoiceField(choices=Photo.Overlapping.choices, required=False)


class SelectionForm(forms.Form):
    """The ticked photos of a list, or all of it up to the newest one that the page knew of."""

    everything = forms.IntegerField(required=False, min_value=1)
    photos = forms.ModelMultipleChoiceField(Photo.objects.none(), required=False)

    def __init__(self, *args: Any, listed: QuerySet[Photo], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.listed = self.fields["photos"].queryset = listed  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if newest := self.cleaned_data.get("everything"):
            return {"photos": self.listed.filter(pk__lte=newest)}
        if not self.errors and not self.cleaned_data["photos"]:
            raise ValidationError(_("Tick the photos first."))
        return self.cleaned_data
