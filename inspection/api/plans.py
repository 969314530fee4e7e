"""Five-year plans."""

from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require, user_of
from inspection.api.base import RecordSerializer, RecordViewSet
from inspection.condition.budget_records import Line
from inspection.editing import plans
from inspection.forms.plans import ACTIONS
from inspection.grading.plan_inputs import outdated
from inspection.lists.plans import LineFilter
from inspection.models import Role
from inspection.models.plans import Plan
from inspection.views.pages import cleaned


class PlanSerializer(RecordSerializer):
    fixed = ("network",)
    money = serializers.DictField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="By kind of asset, up to five years from this one. The last amount goes on.",
    )
    decisions = serializers.JSONField(source="decided", read_only=True)
    summary = serializers.JSONField(source="figures", read_only=True)

    class Meta:
        model = Plan
        read_only_fields = ["currency", "worked_out_on"]
        fields = ["id", "network", "name", "money", "decisions", "summary", *read_only_fields]


class PlanDetailSerializer(PlanSerializer):
    is_outdated = serializers.SerializerMethodField()

    class Meta(PlanSerializer.Meta):
        fields = [*PlanSerializer.Meta.fields, "is_outdated"]

    def get_is_outdated(self, plan: Plan) -> bool:
        return bool(outdated(plan.network, [plan]))


class PlanDecisionSerializer(serializers.Serializer):
    section = serializers.IntegerField()
    action = serializers.ChoiceField([str(each) for each in ACTIONS])
    year = serializers.IntegerField(required=False, help_text="To force it into, or not to come before.")


def _as_dict(line: Line) -> dict[str, Any]:
    fields = msgspec.structs.asdict(line)
    return msgspec.structs.asdict(fields.pop("place")) | fields


class Plans(RecordViewSet):
    """A plan keeps its figures until its money changes, a decision is made, or it is asked for `again`."""

    queryset = Plan.objects.defer("packed_lines")
    write_role = Role.MANAGER

    def get_serializer_class(self) -> type[PlanSerializer]:
        return PlanSerializer if self.action == "list" else PlanDetailSerializer

    def perform_create(self, serializer: Any) -> None:
        given = serializer.validated_data
        require(self.request, given["network"], self.write_role)
        serializer.instance = plans.create_plan(by=user_of(self.request), **given)

    def perform_update(self, serializer: Any) -> None:
        plan, given = self.get_object(), serializer.validated_data
        name = serializer.edited().name
        serializer.instance = plans.change_plan(plan, by=user_of(self.request), name=name, money=given.get("money"))

    def perform_destroy(self, instance: Plan) -> None:
        require(self.request, instance, self.write_role)
        plans.delete_plan(instance)

    @extend_schema(parameters=[OpenApiParameter(name) for name in (*LineFilter.base_fields, "page")], responses=dict)
    @action(detail=True)
    def works(self, request: Request, pk: str) -> Response:
        """The funded works, or with `show` the unfunded, safety, decided or left_out. Quantities are metric."""
        listed = LineFilter(request.query_params, self.get_object())
        cleaned(listed)
        lines: Any = listed.lines()
        return self.get_paginated_response([_as_dict(line) for line in self.paginate_queryset(lines) or []])

    @extend_schema(request=PlanDecisionSerializer)
    @action(detail=True, methods=["post"])
    def decide(self, request: Request, pk: str) -> Response:
        plan = plans.decide(self.get_object(), by=user_of(request), **self.given(PlanDecisionSerializer))
        return Response(self.get_serializer(plan).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def again(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(plans.change_plan(self.get_object(), by=user_of(request))).data)

    @extend_schema(request=None, responses={201: PlanDetailSerializer})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(plans.copy_plan(self.get_object())).data, status.HTTP_201_CREATED)


ROUTES: dict[str, Any] = {"plans": Plans}
