"""Inventories: upload one, read its preview, remap it, import it. And the ratings that they bring."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, parsers, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require
from inspection.api.base import VisibleKey, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.intake.inventories import uploads
from inspection.intake.inventories.columns import FIELDS, MEASURES, UNITS_M
from inspection.intake.inventories.records import VIEWS, Options
from inspection.models import Kind, Network, Role
from inspection.models.inventories import Inventory, Rating
from inspection.models.networks import InNetwork


def _by_field(name: str, keys: Any, field: Any, **options: Any) -> Any:
    return type(name, (serializers.Serializer,), {key: field(required=False, **options) for key in keys})


ColumnsSerializer = _by_field("InventoryColumns", FIELDS, serializers.CharField, allow_blank=True)
UnitsSerializer = _by_field("InventoryUnits", MEASURES, serializers.RegexField, regex=f"^({'|'.join(UNITS_M)})$")


class InventoryOptionsSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices, required=False, allow_blank=True, help_text="Of rows that name none.")
    layer = serializers.CharField(required=False, allow_blank=True)
    columns = ColumnsSerializer(required=False, help_text="Each field's header. An empty one leaves the field out.")
    units = UnitsSerializer(required=False)
    width_m = serializers.FloatField(
        required=False, allow_null=True, min_value=0.1, max_value=500, help_text="Of new assets whose rows give none."
    )


class InventorySummarySerializer(serializers.Serializer):
    format = serializers.CharField(allow_blank=True)
    problem = serializers.CharField(allow_blank=True, help_text="What the options must settle before any row is read.")
    layers = serializers.ListField(child=serializers.CharField())
    header = serializers.ListField(child=serializers.CharField())
    columns = ColumnsSerializer()
    units = UnitsSerializer()
    rows = serializers.IntegerField(help_text="Created, updated, unchanged, skipped and rejected add up to it.")
    ratings = serializers.IntegerField()
    rows_done = serializers.IntegerField()
    skipped_for = serializers.DictField(child=serializers.IntegerField())

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {key: serializers.IntegerField() for key, _label in VIEWS}


class InventorySerializer(serializers.ModelSerializer):
    options = InventoryOptionsSerializer(read_only=True)
    summary = InventorySummarySerializer(read_only=True)

    class Meta:
        model = Inventory
        fields = ["id", "network", "name", "uploaded_at", "imported_at", "options", "summary"]


class InventoryFileSerializer(serializers.Serializer):
    file = serializers.FileField()
    network = VisibleKey(queryset=Network.objects.all())


class InventoryLineSerializer(serializers.Serializer):
    line = serializers.IntegerField(help_text="In a GIS file, the feature's number from 1.")
    outcome = serializers.CharField(help_text="created, updated, unchanged, skipped or rejected")
    code = serializers.CharField(allow_blank=True)
    name = serializers.CharField(allow_blank=True)
    kind = serializers.CharField(allow_blank=True)
    length_m = serializers.FloatField(allow_null=True)
    width_m = serializers.FloatField(allow_null=True)
    has_position = serializers.BooleanField(allow_null=True)
    is_doubtful = serializers.BooleanField()
    notes = serializers.ListField(child=serializers.CharField())


class Inventories(VisibleViewSet, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Files of assets, for engineers. An upload is only a preview until it is imported."""

    queryset = Inventory.objects.defer("lines")
    serializer_class = InventorySerializer

    def get_queryset(self) -> Any:
        """The list leaves out what a member would be refused."""
        rows: Any = super().get_queryset()
        return rows.open_to(self.request.user, Role.ENGINEER) if self.action == "list" else rows

    def check_object_permissions(self, request: Request, record: InNetwork) -> None:
        require(request, record, Role.ENGINEER)

    @extend_schema(request={"multipart/form-data": InventoryFileSerializer}, responses={201: InventorySerializer})
    def create(self, request: Request) -> Response:
        given = self.given(InventoryFileSerializer)
        require(request, given["network"], Role.ENGINEER)
        inventory = uploads.receive(given["file"], given["network"], Options())
        return Response(self.get_serializer(inventory).data, status.HTTP_201_CREATED)

    @extend_schema(request=InventoryOptionsSerializer)
    @action(detail=True, methods=["post"], parser_classes=[parsers.JSONParser])
    def remap(self, request: Request, pk: str) -> Response:
        """Preview it again, with these options instead of the last."""
        uploads.remap(self.get_object(), Options(**self.given(InventoryOptionsSerializer)))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="import")
    def carry_out(self, request: Request, pk: str) -> Response:
        uploads.carry_out(self.get_object())
        return self.retrieve(request)

    @extend_schema(
        parameters=[OpenApiParameter("show", enum=[key for key, _label in VIEWS])],
        responses=InventoryLineSerializer(many=True),
    )
    @action(detail=True, filter_backends=[])
    def lines(self, request: Request, pk: str) -> Response:
        """What becomes of each row, rejected and doubtful ones first."""
        lines: Any = uploads.lines_of(self.get_object(), request.query_params.get("show", ""))
        return self.get_paginated_response(InventoryLineSerializer(self.paginate_queryset(lines), many=True).data)

    def perform_destroy(self, instance: Inventory) -> None:
        uploads.discard(instance)


class RatingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Rating
        fields = ["id", "asset", "series", "day", "precision", "value"]


class RatingFilter(filters.FilterSet):
    asset = IdFilter()
    series = filters.ChoiceFilter(choices=Rating.Series.choices)


class Ratings(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """NBI ratings (0 to 9) and past PCI values (0 to 100) from inventories."""

    queryset = Rating.objects.order_by("pk")
    serializer_class = RatingSerializer
    filterset_class = RatingFilter


ROUTES: dict[str, Any] = {"inventories": Inventories, "ratings": Ratings}
