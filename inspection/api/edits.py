"""What may be sent to a photo's actions."""

import json
from typing import Any

from rest_framework import serializers

from inspection.api.base import VisibleKey
from inspection.models import Asset, Defect, Photo, Review, Section
from inspection.models.limits import between
from inspection.models.surveys import validate_day
from inspection.views.photo_actions import ACTIONS


def _points(**options: Any) -> serializers.ListField:
    pixel = serializers.FloatField(validators=between(-1e6, 1e6))
    point = serializers.ListField(child=pixel, min_length=2, max_length=2)
    return serializers.ListField(child=point, help_text="[x, y] in the upright photo.", **options)


class EditSerializer(serializers.Serializer):
    """Each action reads the fields that it needs, and names any that is missing."""

    action = serializers.ChoiceField(ACTIONS)
    step = serializers.IntegerField(required=False, help_text="From the results that you read.")
    cracks = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Their numbers.")
    points = _points(required=False, max_length=2000)
    state = serializers.ChoiceField(Review.State.choices, required=False)
    kind = serializers.ChoiceField(Defect.Kind.choices, required=False)
    overlapping = serializers.ChoiceField(Photo.Overlapping.choices, required=False, allow_blank=True)
    urgent = serializers.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        numbers = (
            *("mm_per_px", "distance_mm", "first_mm", "second_mm", "distance_m", "tilt_deg", "focal_mm", "station_m"),
            *("offset_m", "rotation_deg", "spacing_m", "lane_m", "gauge_width_mm"),
        )
        whole = ("section", "judged_rank", "slack_px", "exclusion", "defect")
        return {
            **super().get_fields(),
            "source": serializers.CharField(required=False, help_text="card, altitude, or a rig's id."),
            **{name: serializers.FloatField(required=False, allow_null=True) for name in numbers},
            **{name: serializers.IntegerField(required=False, allow_null=True) for name in whole},
            **{
                name: serializers.CharField(required=False, allow_blank=True)
                for name in ("name", "distress", "quantity", "note")
            },
        }


def as_form_data(given: dict[str, Any]) -> dict[str, Any]:
    spellings = {"cracks": lambda numbers: ",".join(map(str, numbers)), "points": json.dumps}
    return {name: "" if value is None else spellings.get(name, str)(value) for name, value in given.items()}  # type: ignore[operator]


class BoxSerializer(serializers.Serializer):
    points = _points(min_length=2, max_length=2)


class ScoreSerializer(serializers.Serializer):
    score = serializers.FloatField()


class OverrulingSerializer(serializers.Serializer):
    change = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    is_overruled = serializers.BooleanField(default=True)


class FilingSerializer(serializers.Serializer):
    asset = VisibleKey(queryset=Asset.objects.all())
    section = VisibleKey(queryset=Section.objects.all(), required=False, allow_null=True)
    day = serializers.DateField(required=False, validators=[validate_day], help_text="If the camera gave no date.")
