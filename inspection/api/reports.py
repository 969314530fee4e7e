"""Surveys' PDF reports."""

from typing import Any

from django.http import FileResponse, Http404
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import user_of
from inspection.api.base import VisibleKey, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.exports.report import asking
from inspection.models import Survey, User
from inspection.models.reports import Report
from inspection.views.reports import serve_report


class ListedReportSerializer(serializers.ModelSerializer):
    progress = serializers.FloatField(help_text="From 0 to 1.")
    unprinted = serializers.ListField(child=serializers.CharField(), help_text="Characters that no font has.")

    class Meta:
        model = Report
        read_only_fields = ["id", "survey", "units", "state", "error", "queued_at", "finished_at", "size_bytes"]
        fields = [*read_only_fields, "progress", "unprinted"]


class ReportSerializer(ListedReportSerializer):
    has_file = serializers.BooleanField(help_text="False until it is written, and after a restore.")
    is_current = serializers.SerializerMethodField(help_text="It has a file, and no figure has changed since.")

    class Meta(ListedReportSerializer.Meta):
        fields = [*ListedReportSerializer.Meta.fields, "has_file", "is_current"]

    def get_is_current(self, report: Report) -> bool:
        return asking.is_current(report)


class AskReportSerializer(serializers.Serializer):
    survey = VisibleKey(queryset=Survey.objects.all(), pk_field=serializers.IntegerField(min_value=1, max_value=2**53))
    units = serializers.ChoiceField(User.Units.choices, required=False, help_text="By default, your own.")


class ReportFilter(filters.FilterSet):
    survey = IdFilter()


class Reports(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Any member may ask for a survey's report. Poll it until its `state` is `done`, then fetch its `file/`."""

    queryset = Report.objects.order_by("pk").select_related("survey__asset")
    filterset_class = ReportFilter

    def get_serializer_class(self) -> type[ListedReportSerializer]:
        return ListedReportSerializer if self.action == "list" else ReportSerializer

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may accept only the PDF, which no renderer makes."""
        return super().perform_content_negotiation(request, force or self.action == "file")

    @extend_schema(request=AskReportSerializer, responses={202: ReportSerializer})
    def create(self, request: Request) -> Response:
        """Answers with the report that is up to date or being written, or else queues one."""
        asked = self.given(AskReportSerializer)
        report = asking.ask(asked["survey"], asked.get("units", user_of(request).units))
        return Response(ReportSerializer(report).data, status.HTTP_202_ACCEPTED)

    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Request, pk: str) -> FileResponse:
        """The PDF, or 404 while the report has no file."""
        report = self.get_object()
        if not report.has_file:
            raise Http404
        return serve_report(report)


ROUTES: dict[str, Any] = {"reports": Reports}
