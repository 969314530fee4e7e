"""Lists that are only read: what is written to them goes through a photo or a survey."""

import msgspec
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.condition import standards
from inspection.models import Defect, Exclusion, Revision, Rig, SkippedFile


class Listed(VisibleViewSet, mixins.ListModelMixin):
    pass


class RigSerializer(serializers.ModelSerializer):
    class Meta:
        model = Rig
        fields = "__all__"


class Rigs(Listed):
    """Saved scales of cameras on fixed mounts."""

    queryset = Rig.objects.order_by("pk")
    serializer_class = RigSerializer


class RevisionSerializer(serializers.ModelSerializer):
    opened_by = serializers.CharField(allow_null=True)
    signed_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Revision
        fields = "__all__"


class OfSurveyFilter(filters.FilterSet):
    survey = IdFilter()


class Revisions(Listed):
    """Each signing of a survey, with the figures that were signed."""

    queryset = Revision.objects.select_related("opened_by", "signed_by").order_by("pk")
    serializer_class = RevisionSerializer
    filterset_class = OfSurveyFilter


class OfPhotoFilter(filters.FilterSet):
    photo = IdFilter()
    survey = IdFilter("photo__survey")


class DefectSerializer(serializers.ModelSerializer):
    by = serializers.CharField()

    class Meta:
        model = Defect
        exclude = ["step", "ended"]


class Defects(Listed):
    """Anything other than cracks that an engineer has logged."""

    queryset = Defect.objects.filter(ended=None).select_related("by").order_by("pk")
    serializer_class = DefectSerializer
    filterset_class = OfPhotoFilter


class ExclusionSerializer(DefectSerializer):
    class Meta(DefectSerializer.Meta):
        model = Exclusion  # type: ignore[assignment]


class Exclusions(Listed):
    """Areas of photos that are no part of the surveyed surface."""

    queryset = Exclusion.objects.filter(ended=None).select_related("by").order_by("pk")
    serializer_class = ExclusionSerializer
    filterset_class = OfPhotoFilter


class SkippedSerializer(serializers.ModelSerializer):
    class Meta:
        model = SkippedFile
        fields = "__all__"


class SkippedFiles(Listed):
    """Uploads that were refused, or were duplicates."""

    queryset = SkippedFile.objects.order_by("pk")
    serializer_class = SkippedSerializer
    filterset_class = OfSurveyFilter


class StandardSerializer(serializers.Serializer):
    key = serializers.CharField()
    table = serializers.JSONField()


class Standards(viewsets.GenericViewSet):
    """The grading tables."""

    serializer_class = StandardSerializer
    filter_backends = ()

    def list(self, request: Request) -> Response:
        rows = [{"key": key, "table": msgspec.to_builtins(standards.standard(key))} for key in standards.paths()]
        return self.get_paginated_response(self.paginate_queryset(rows))
