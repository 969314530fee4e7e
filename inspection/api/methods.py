"""Running methods, their results, and a network's trained versions."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection import methods
from inspection.access import require, user_of
from inspection.api.base import RecordSerializer, VisibleKey, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.api.rendering import AsStored, points_of, widths_of
from inspection.editing import runs
from inspection.learning import versions
from inspection.models import Analysis, Crack, ModelVersion, Photo, Role, Survey
from inspection.models.learning import TRAINABLE


class AnalysisSerializer(RecordSerializer):
    class Meta:
        model = Analysis
        fields = [
            *(
                "id",
                "photo",
                "method",
                "model_version",
                "counts",
                "state",
                "error",
                "attempts",
                "queue",
                "device",
                "seconds",
            ),
            *("quality", "crack_count", "length_px", "queued_at", "finished_at"),
        ]


class FoundSerializer(AsStored, serializers.ModelSerializer):
    get_points, get_widths_px = staticmethod(points_of), staticmethod(widths_of)

    class Meta:
        model = Crack
        exclude = ["id", "analysis"]


class FindingsSerializer(AnalysisSerializer):
    cracks = FoundSerializer(many=True, source="found_cracks")

    class Meta(AnalysisSerializer.Meta):
        fields = [*AnalysisSerializer.Meta.fields, "cracks", "nets", "patches", "projections", "outline"]


class RunSerializer(serializers.Serializer):
    method = serializers.ChoiceField(list(methods.KINDS))
    survey = VisibleKey(queryset=Survey.objects.all(), required=False)
    photo = VisibleKey(queryset=Photo.objects.all(), required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("survey" in attrs) == ("photo" in attrs):
            raise serializers.ValidationError("Give a survey or a photo.")
        return attrs


class QueuedSerializer(serializers.Serializer):
    queued = serializers.IntegerField(help_text="Photos that have this very run already get no second.")


class AnalysisFilter(filters.FilterSet):
    photo = IdFilter()
    survey = IdFilter("photo__survey")
    method = filters.ChoiceFilter(choices=[(name, name) for name in methods.KINDS])
    state = filters.ChoiceFilter(choices=Analysis.State.choices)


class Analyses(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Each run of a method on a photo, with what it found, in pixels and before any review."""

    queryset = Analysis.objects.order_by("pk").defer("nets", "patches", "projections")
    filterset_class = AnalysisFilter

    def get_serializer_class(self) -> type[serializers.BaseSerializer[Any]]:
        return FindingsSerializer if self.action == "retrieve" else AnalysisSerializer

    @extend_schema(request=RunSerializer, responses={202: QueuedSerializer})
    def create(self, request: Request) -> Response:
        """Run a method on a photo, or on all of a survey's. Only the network's grading method changes grades."""
        asked = self.given(RunSerializer)
        target = asked.get("survey") or asked["photo"]
        require(request, target, Role.CREW)
        photos = target.photos.all() if isinstance(target, Survey) else Photo.objects.filter(pk=target.pk)
        return Response({"queued": runs.request(photos, asked["method"])}, status.HTTP_202_ACCEPTED)


class VersionSerializer(RecordSerializer):
    method = serializers.ChoiceField(TRAINABLE)

    class Meta:
        model = ModelVersion
        read_only_fields = ["state", "error", "progress", "version", "trained_on", "held_back", "trial", "in_use"]
        fields = ["id", "network", "method", "seed", *read_only_fields]
        extra_kwargs = {"seed": {"max_value": 2**31 - 1}}
        validators: list[Any] = []


class Versions(VisibleViewSet, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Versions trained on a network's reviews. Creating one starts its training."""

    queryset = ModelVersion.objects.order_by("pk")
    serializer_class = VersionSerializer

    def perform_create(self, serializer: Any) -> None:
        require(self.request, serializer.validated_data["network"], Role.ENGINEER)
        serializer.instance = versions.start(**serializer.validated_data, by=user_of(self.request))

    def perform_destroy(self, instance: Any) -> None:
        versions.discard(instance)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        versions.promote(self.get_object(), by=user_of(request))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="roll-back")
    def roll_back(self, request: Request, pk: str) -> Response:
        versions.roll_back(self.get_object())
        return self.retrieve(request)
