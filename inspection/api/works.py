"""Work orders, and the tables that works are chosen and priced from."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from inspection.access import user_of
from inspection.api.base import RecordSerializer, RecordViewSet, VisibleKey
from inspection.api.filters import IdFilter
from inspection.editing import works
from inspection.grading.assumptions import tables_of
from inspection.lists.filters import WorkFilter
from inspection.models import Assumptions, Network, Role, Treatment, WorkOrder
from inspection.models.works import WITH_CHECKS


class WorkSerializer(RecordSerializer):
    fixed = ("section",)
    has_helped = serializers.BooleanField(read_only=True, allow_null=True, help_text="By the next survey.")

    class Meta:
        model = WorkOrder
        read_only_fields = [
            *("network", "treatment", "is_for_safety", "gain", "seals", "basis", "quantity", "estimate", "ordered_at"),
            *("before", "after"),
        ]
        fields = ["id", "section", "assigned_to", "due_on", "done_on", "cost", "notes", "has_helped", *read_only_fields]
        validators: list[Any] = []


class OrderSerializer(WorkSerializer):
    from_treatment = VisibleKey(queryset=Treatment.objects.all(), write_only=True)

    class Meta(WorkSerializer.Meta):
        fields = [*WorkSerializer.Meta.fields, "from_treatment"]


class NetworkWorkFilter(WorkFilter):
    section = IdFilter()


class WorkOrders(RecordViewSet):
    """Set `done_on` to finish one. `quantity` is in metres or square metres, by its `basis`."""

    queryset = WorkOrder.objects.order_by("pk").prefetch_related(*WITH_CHECKS)
    filterset_class = NetworkWorkFilter

    def get_serializer_class(self) -> type[WorkSerializer]:
        return OrderSerializer if self.action == "create" else WorkSerializer

    def store(self, record: WorkOrder, given: dict[str, Any]) -> None:
        if record.pk:
            works.save_order(record, by=user_of(self.request))
        else:
            works.order(record, given["from_treatment"].pk, by=user_of(self.request))
        record.refresh_from_db()

    def perform_destroy(self, instance: WorkOrder) -> None:
        works.delete_order(instance)


class Tables(RecordViewSet):
    write_role = Role.MANAGER

    def get_queryset(self) -> QuerySet[Any]:
        for network in Network.objects.visible_to(self.request.user).filter(assumptions=None):
            tables_of(network.pk)
        return super().get_queryset()

    def store(self, record: Treatment | Assumptions, given: dict[str, Any]) -> None:
        record.full_clean()
        works.save_assumption(record)


class TreatmentSerializer(RecordSerializer):
    fixed = ("network", "kind")

    class Meta:
        model = Treatment
        fields = "__all__"


class Treatments(Tables):
    """`unit_cost` is for a metre, a square metre or a section, by its `basis`."""

    queryset = Treatment.objects.order_by("pk")
    serializer_class = TreatmentSerializer

    def perform_destroy(self, instance: Treatment) -> None:
        works.delete_treatment(instance)


class AssumptionsSerializer(RecordSerializer):
    class Meta:
        model = Assumptions
        fields = "__all__"
        read_only_fields = ["network"]
        validators: list[Any] = []


class AssumptionSets(Tables):
    """The decay curve and the weights of each kind of asset."""

    queryset = Assumptions.objects.order_by("pk")
    serializer_class = AssumptionsSerializer
    http_method_names = ["get", "patch", "head", "options"]
