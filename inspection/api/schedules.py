"""Schedules of re-analysis, their runs, and the offers that come of them."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from detection import methods
from inspection.access import user_of
from inspection.api.base import RecordSerializer, RecordViewSet, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.models.schedules import Offer, Reanalysis, Regrade, Schedule
from inspection.schedules import offers, reports, steering

SCOPE = ["id", "network", "name", "kind", "search", "methods", "only_unseen"]


class ScheduleSerializer(RecordSerializer):
    fixed = ("network",)
    methods = serializers.ListField(
        child=serializers.ChoiceField(methods.METHODS), required=False, help_text="With none, those that uploads get."
    )

    class Meta:
        model = Schedule
        fields = [*SCOPE, "repeat", "first_on", "at", "time_zone", "is_on", "is_default", "next_at"]
        extra_kwargs = {"network": {"required": True}}
        validators: list[Any] = []


class ReanalysisSerializer(serializers.ModelSerializer):
    methods = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Reanalysis
        fields = read_only_fields = [
            *SCOPE,
            *("schedule", "state", "started_by", "started_at", "finished_at"),
            *("total", "done", "failed", "adopted", "kept"),
        ]


class RegradeFiguresSerializer(serializers.Serializer):
    cracks = serializers.IntegerField()
    length_m = serializers.FloatField(allow_null=True)
    grade = serializers.CharField(allow_blank=True)
    band = serializers.CharField()
    index = serializers.FloatField(allow_null=True)
    rank = serializers.IntegerField(allow_null=True, help_text="Its place in the priorities, from 1.")


class RegradeSerializer(serializers.ModelSerializer):
    before = RegradeFiguresSerializer(read_only=True)
    after = RegradeFiguresSerializer(read_only=True)

    class Meta:
        model = Regrade
        fields = ["condition", "before", "after"]


class OfferSerializer(serializers.ModelSerializer):
    numbers = serializers.ListField(child=serializers.IntegerField(), read_only=True)

    class Meta:
        model = Offer
        exclude = ["path"]


class Schedules(RecordViewSet):
    """`first_on` and `at` are by the wall clock of `time_zone`, and are needed unless `repeat` is `model`."""

    queryset = Schedule.objects.order_by("pk")
    serializer_class = ScheduleSerializer

    def get_queryset(self) -> QuerySet[Any]:
        steering.add_defaults()
        return super().get_queryset()

    def store(self, record: Schedule, given: dict[str, Any]) -> None:
        record.full_clean()
        steering.save(record)

    def perform_destroy(self, instance: Schedule) -> None:
        steering.delete(instance)

    @extend_schema(request=None, responses={201: ReanalysisSerializer})
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Run it now."""
        run = steering.start(self.get_object(), by=user_of(request))
        return Response(ReanalysisSerializer(run).data, status.HTTP_201_CREATED)


class ReanalysisFilter(filters.FilterSet):
    schedule = IdFilter()


class Reanalyses(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Schedules' runs, the latest first. `total`, `done` and `failed` count one for each photo and method."""

    queryset = Reanalysis.objects.defer("ranking")
    serializer_class = ReanalysisSerializer
    filterset_class = ReanalysisFilter

    @extend_schema(responses=RegradeSerializer(many=True), filters=False)
    @action(detail=True)
    def changes(self, request: Request, pk: str) -> Response:
        """The conditions that it changed. Empty until it has ended."""
        rows = self.paginate_queryset(reports.changes(self.get_object()))
        return self.get_paginated_response(RegradeSerializer(rows, many=True).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        return self._moved(steering.pause)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        return self._moved(steering.resume)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        return self._moved(steering.cancel)

    def _moved(self, move: Callable[[Reanalysis], None]) -> Response:
        move(run := self.get_object())
        return Response(self.get_serializer(run).data)


class OfferFilter(filters.FilterSet):
    survey = IdFilter("photo__survey")
    run = IdFilter()
    answer = filters.ChoiceFilter(choices=Offer.Answer.choices)


class Offers(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Severe cracks that a newer analysis sees on a signed or reviewed photo."""

    queryset = Offer.objects.all()
    serializer_class = OfferSerializer
    filterset_class = OfferFilter

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def take(self, request: Request, pk: str) -> Response:
        """Opens a revision if the survey is signed, puts the cracks on the photo and sends it back to review."""
        offers.take(offer := self.get_object(), by=user_of(request))
        return Response(self.get_serializer(offer).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def decline(self, request: Request, pk: str) -> Response:
        offers.decline(offer := self.get_object(), by=user_of(request))
        return Response(self.get_serializer(offer).data)


ROUTES: dict[str, Any] = {"schedules": Schedules, "reanalyses": Reanalyses, "offers": Offers}
