"""What every endpoint shares: visibility, roles, and the models' own validation."""

import errno
from typing import Any, ClassVar, cast

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework import permissions, serializers, status, views, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from inspection import units
from inspection.access import require
from inspection.models import Role
from inspection.models.networks import InNetwork, VisibleQuerySet
from inspection.undo import deletion


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, DjangoValidationError) and getattr(error, "code", "") in ("conflict", "signed"):
        return Response({"detail": " ".join(error.messages)}, status.HTTP_409_CONFLICT)
    if isinstance(error, DjangoValidationError):
        error = serializers.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        detail = _("The server's disk is full. Nothing was stored; send it again once there is room.")
        return Response({"detail": detail}, status.HTTP_507_INSUFFICIENT_STORAGE)
    return views.exception_handler(error, context)


def valid(serializer: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class VisibleKey(serializers.PrimaryKeyRelatedField):
    """Another network's record does not exist, as far as this user can tell."""

    def get_queryset(self) -> QuerySet[Any]:
        return cast(VisibleQuerySet[Any], super().get_queryset()).visible_to(self.context["request"].user)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(
            serializers.IntegerField(min_value=0, max_value=2**63 - 1).run_validation(data)
        )


class RecordSerializer(serializers.ModelSerializer):
    """Validates by the model's own rules. Its `fixed` fields are given at creation and never change."""

    serializer_related_field = VisibleKey
    fixed: ClassVar[tuple[str, ...]] = ()

    def edited(self) -> Any:
        """The record with the request's values set, not saved yet."""
        record = self.instance or cast(Any, self.Meta).model()
        for name, value in self.validated_data.items():
            if self.instance and name in self.fixed and getattr(record, name) != value:
                raise serializers.ValidationError({name: _("This cannot be changed.")})
            setattr(record, name, value)
        self.instance = record
        return record


class VisibleViewSet(viewsets.GenericViewSet):
    write_role = Role.ENGINEER

    def dispatch(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with units.using(us=False):
            return super().dispatch(*args, **kwargs)

    def given(self, serializer: type[serializers.BaseSerializer[Any]]) -> dict[str, Any]:
        return valid(serializer(data=self.request.data, context=self.get_serializer_context()))

    def get_queryset(self) -> QuerySet[Any]:
        return cast(VisibleQuerySet[Any], super().get_queryset()).visible_to(self.request.user)

    def check_object_permissions(self, request: Request, record: InNetwork) -> None:
        if request.method not in permissions.SAFE_METHODS:
            require(
                request, record, max(self.write_role, Role.ENGINEER) if request.method == "DELETE" else self.write_role
            )


class RecordViewSet(VisibleViewSet, viewsets.ModelViewSet):
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]

    def perform_create(self, serializer: Any) -> None:
        record = serializer.edited()
        require(self.request, record, self.write_role)
        self.store(record, serializer.validated_data)

    perform_update = perform_create

    def perform_destroy(self, instance: Any) -> None:
        deletion.delete(instance)

    def store(self, record: Any, given: dict[str, Any]) -> None:
        raise NotImplementedError
