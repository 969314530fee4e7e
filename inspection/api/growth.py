"""Comparisons with earlier surveys, and each crack's change. They are read-only."""

from typing import Any

from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.growth import listing
from inspection.models.growth import Change, Comparison, CrackChange
from inspection.wording.growth import growth_of


class ComparisonSerializer(serializers.ModelSerializer):
    class Meta:
        model = Comparison
        fields = ["id", "photo", "survey", "outcome", "earlier", "extra_run", "repair", "counts", "growing"]


class ComparisonFilter(listing.ComparisonFilter, filters.FilterSet):
    survey = IdFilter()
    photo = IdFilter()
    section = IdFilter("photo__section")


class Comparisons(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Each photo against the latest earlier visit that shows its spot."""

    queryset = Comparison.objects.order_by("pk")
    serializer_class = ComparisonSerializer
    filterset_class = ComparisonFilter


class ChangeSerializer(serializers.ModelSerializer):
    photo = serializers.IntegerField(source="comparison.photo_id")
    description = serializers.SerializerMethodField()

    class Meta:
        model = CrackChange
        exclude = ["beyond"]

    def get_description(self, change: CrackChange) -> str:
        return growth_of(change)


class ChangeFilter(filters.FilterSet):
    comparison = IdFilter()
    survey = IdFilter("comparison__survey")
    photo = IdFilter("comparison__photo")
    change = filters.ChoiceFilter(choices=Change.choices)
    is_counted = filters.BooleanFilter()


class Changes(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """What became of each crack. Where photos overlap, only one of a crack's rows has `is_counted`.

    The list needs a `survey`, a `photo` or a `comparison`.
    """

    queryset = CrackChange.objects.select_related("comparison", "overruled_by")
    serializer_class = ChangeSerializer
    filterset_class = ChangeFilter

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        # An agency has millions, which would take seconds to count.
        if not any(map(request.query_params.get, ("survey", "photo", "comparison"))):
            raise serializers.ValidationError({"survey": [_("Give a survey, a photo or a comparison.")]})
        return super().list(request, *args, **kwargs)


ROUTES: dict[str, Any] = {"comparisons": Comparisons, "changes": Changes}
