"""Assets, sections and surveys."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require, user_of
from inspection.api.base import RecordSerializer, RecordViewSet, VisibleKey
from inspection.api.filters import IdFilter
from inspection.editing import placing, signing
from inspection.editing.assets import save_asset, save_section, save_survey
from inspection.lists.filters import AssetFilter
from inspection.models import Asset, Role, Section, Survey


class AssetSerializer(RecordSerializer):
    fixed = ("network", "kind")

    class Meta:
        model = Asset
        fields = [
            *("id", "network", "kind", "name", "code", "geometry", "length_m", "width_m", "material", "standard"),
            *("importance", "interval_months", "spans", "designator", "route", "start_m", "traffic"),
            *("grade", "index", "band", "gap", "surveyed_on", "due_on"),
        ]
        validators: list[Any] = []
        extra_kwargs = {"code": {"required": False}}


class Assets(RecordViewSet):
    """Bridges, runways and road segments. A new one gets a first set of sections."""

    queryset = Asset.objects.order_by("pk")
    serializer_class = AssetSerializer
    filterset_class = AssetFilter

    def store(self, record: Asset, given: dict[str, Any]) -> None:
        record.full_clean()
        save_asset(record)
        record.refresh_from_db()


class OfAssetFilter(filters.FilterSet):
    asset = IdFilter()


class SectionSerializer(RecordSerializer):
    fixed = ("asset",)

    class Meta:
        model = Section
        fields = [
            "id",
            "asset",
            "name",
            "start_m",
            "length_m",
            "width_m",
            "material",
            "standard",
            "unit_length_m",
            "slab_length_m",
            "slab_width_m",
            "by_length",
        ]


class Sections(RecordViewSet):
    """Stretches of one construction and use. An empty material or standard means the asset's."""

    queryset = Section.objects.order_by("pk")
    serializer_class = SectionSerializer
    filterset_class = OfAssetFilter

    def store(self, record: Section, given: dict[str, Any]) -> None:
        record.full_clean()
        save_section(record)


class SurveySerializer(RecordSerializer):
    fixed = ("asset",)

    class Meta:
        model = Survey
        fields = ["id", "asset", "date", "dated_by", "crew", "notes", "rig", "is_signed"]
        extra_kwargs = {"date": {"required": False}}


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class UnitSerializer(serializers.Serializer):
    section = VisibleKey(queryset=Section.objects.all())
    number = serializers.IntegerField(min_value=0, max_value=10**6)
    additional = serializers.BooleanField()


class SurveyFilter(OfAssetFilter):
    is_signed = filters.BooleanFilter()
    date_from, date_to = filters.DateFilter("date", "gte"), filters.DateFilter("date", "lte")


class Surveys(RecordViewSet):
    """Visits to an asset. Without a date, a survey takes its photos' camera date."""

    queryset = Survey.objects.order_by("pk")
    serializer_class = SurveySerializer
    filterset_class = SurveyFilter
    write_role = Role.CREW

    def store(self, record: Survey, given: dict[str, Any]) -> None:
        is_typed = "date" in given or record.dated_by == Survey.DatedBy.PERSON
        save_survey(record, day=record.date if is_typed else None)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="accept-rest")
    def accept_rest(self, request: Request, pk: str) -> Response:
        """Once the flagged photos and the sample are reviewed."""
        signing.accept_the_rest(self._as_engineer(), by=user_of(request))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def sign(self, request: Request, pk: str) -> Response:
        signing.sign(self._as_engineer(), by=user_of(request))
        return self.retrieve(request)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def revise(self, request: Request, pk: str) -> Response:
        """Open a new revision of a signed survey."""
        signing.open_revision(self._as_engineer(), by=user_of(request), **self.given(ReasonSerializer))
        return self.retrieve(request)

    @extend_schema(request=UnitSerializer)
    @action(detail=True, methods=["post"], url_path="mark-unit")
    def mark_unit(self, request: Request, pk: str) -> Response:
        """Say whether a sample unit was hand-picked, so that it stands only for itself."""
        survey, given = self._as_engineer(), self.given(UnitSerializer)
        placing.check_section(given["section"], survey.asset)
        signing.mark_unit(survey, **given)
        return self.retrieve(request)

    def _as_engineer(self) -> Survey:
        survey: Survey = self.get_object()
        require(self.request, survey, Role.ENGINEER)
        return survey
