"""Results, which are read-only: a photo's cracks, a section's history, and the ranking."""

from typing import Any, Self

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets

from inspection.api.base import RecordSerializer, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.api.rendering import AsStored, points_of, widths_of
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.lists.filters import PriorityFilter
from inspection.models import Condition, Photo
from inspection.models.conditions import ranked
from inspection.wording import conditions as wording
from inspection.wording import priorities
from inspection.wording.severity import rule_fired


class CrackSerializer(AsStored):
    number = serializers.IntegerField(source="crack.number")
    points = serializers.JSONField()
    widths_px = serializers.JSONField()
    length_px = serializers.FloatField(source="measured.length_px")
    mean_width_px = serializers.FloatField(source="measured.mean_width_px")
    max_width_px = serializers.FloatField(source="measured.max_width_px")
    width_uncertainty_px = serializers.FloatField(source="crack.width_uncertainty_px")
    length_mm = serializers.FloatField(source="measured.length_mm", allow_null=True)
    mean_width_mm = serializers.FloatField(allow_null=True)
    max_width_mm = serializers.FloatField(allow_null=True)
    width_uncertainty_mm = serializers.FloatField(allow_null=True)
    pattern = serializers.CharField()
    confidence = serializers.FloatField(source="crack.confidence")
    status = serializers.CharField(help_text="counted, rejected, filtered or outside")
    verdict = serializers.CharField(allow_null=True)
    distress = serializers.CharField(allow_null=True)
    gauge_width_mm = serializers.FloatField(source="measured.gauge_width_mm", allow_null=True)
    severity = serializers.CharField(allow_null=True)
    rule = serializers.SerializerMethodField()
    doubts = serializers.SerializerMethodField()

    def get_points(self, crack: GradedCrack) -> Any:
        return points_of(crack.crack)

    def get_widths_px(self, crack: GradedCrack) -> Any:
        return widths_of(crack.crack)

    def get_verdict(self, crack: GradedCrack) -> str | None:
        return crack.review.verdict if crack.review else None

    def get_distress(self, crack: GradedCrack) -> str | None:
        return crack.severity.distress if crack.severity else None

    def get_severity(self, crack: GradedCrack) -> str | None:
        return crack.severity.level.name if crack.severity else None

    def get_rule(self, crack: GradedCrack) -> str | None:
        return rule_fired(crack.severity) if crack.severity else None

    def get_doubts(self, crack: GradedCrack) -> list[str]:
        return list(crack.severity.doubts) if crack.severity else []


class ResultsSerializer(serializers.Serializer):
    state = serializers.CharField(source="job.state")
    error = serializers.CharField(source="job.error")
    method = serializers.CharField(source="job.method")
    model_version = serializers.CharField(source="photo.analysis.model_version", allow_null=True)
    device = serializers.CharField(source="job.device")
    step = serializers.IntegerField(source="photo.step", help_text="To be named in the next decision.")
    quality = serializers.CharField(source="photo.analysis.quality", allow_null=True)
    width_px = serializers.IntegerField(source="photo.width_px")
    height_px = serializers.IntegerField(source="photo.height_px")
    mm_per_px = serializers.FloatField(source="photo.mm_per_px", allow_null=True)
    standard = serializers.CharField(source="photo.scheme.key", allow_null=True)
    cracks = CrackSerializer(many=True, allow_null=True, help_text="Null until the photo has been analysed.")

    @classmethod
    def of(cls, photo: Photo) -> Self:
        job = photo.analysis or photo.analyses.filter(counts=True).latest("pk")
        if job.state == job.State.DONE and not photo.analysis:  # it may have finished since the photo was read
            photo.refresh_from_db()
        return cls({"photo": photo, "job": job, "cracks": graded_cracks(photo) if photo.analysis else None})


class QuantitySerializer(serializers.Serializer):
    distress = serializers.CharField(source="booking.distress")
    severity = serializers.CharField(source="level.name")
    length_m = serializers.FloatField(source="booking.length_m")
    area_m2 = serializers.FloatField(source="booking.area_m2")


class ConditionSerializer(RecordSerializer):
    asset = serializers.IntegerField(source="survey.asset_id")
    date = serializers.DateField(source="survey.date")
    is_signed = serializers.BooleanField(source="survey.is_signed")
    index_name = serializers.SerializerMethodField()
    quantities = QuantitySerializer(source="rating.lines", many=True, allow_null=True)

    class Meta:
        model = Condition
        fields = [
            *(
                "id",
                "asset",
                "section",
                "survey",
                "date",
                "is_signed",
                "is_current",
                "standard",
                "material",
                "model_versions",
            ),
            *(
                "grade",
                "band",
                "index",
                "index_low",
                "index_high",
                "index_name",
                "extent_m2",
                "fall",
                "changes",
                "widest_mm",
                "gap",
                "to_check",
                "photo_count",
                "seen_m2",
                "quantities",
                "units",
                "states",
            ),
        ]

    def get_index_name(self, condition: Condition) -> str:
        return wording.index_name(condition)


class ConditionFilter(filters.FilterSet):
    asset = IdFilter("survey__asset")
    section = IdFilter()
    survey = IdFilter()


class Conditions(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """One row per section and survey. Filtered by asset, this is its history."""

    queryset = Condition.objects.select_related("survey").order_by("survey__date", "pk")
    serializer_class = ConditionSerializer
    filterset_class = ConditionFilter


class PrioritySerializer(ConditionSerializer):
    action = serializers.SerializerMethodField()
    reason = serializers.SerializerMethodField()

    class Meta(ConditionSerializer.Meta):
        fields = [*ConditionSerializer.Meta.fields, "tier", "score", "cost", "action", "reason", "outlook"]

    def get_action(self, condition: Condition) -> str:
        return priorities.action(condition)

    def get_reason(self, condition: Condition) -> str:
        return priorities.reason(condition)


class Priorities(VisibleViewSet, mixins.ListModelMixin):
    """Sections that need work, the most urgent first. Assets without a grade are in `assets/?needs=attention`."""

    queryset = Condition.objects.all()
    serializer_class = PrioritySerializer
    filterset_class = PriorityFilter

    def get_queryset(self) -> QuerySet[Any]:
        return ranked(super().get_queryset())
