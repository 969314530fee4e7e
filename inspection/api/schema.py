"""The OpenAPI schema, with the refusals that any operation may answer with."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import ChoiceField

DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
REFUSALS = {
    "400": ("A bad value. The messages are listed by field.", {"type": "object", "additionalProperties": {}}),
    "401": ("No token, or a revoked one.", DETAIL),
    "403": ("Too low a role.", DETAIL),
    "404": ("No such record or page, or another network's.", DETAIL),
}
WHEN_WRITING = {
    "409": ("The record has changed meanwhile, or its survey is signed off.", DETAIL),
    "415": ("The body is of a type that this operation does not read.", DETAIL),
    "507": ("The server's disk is full.", DETAIL),
}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        for status, (description, body) in (REFUSALS | ({} if self.method == "GET" else WHEN_WRITING)).items():
            if operation:
                refusal = {"description": description, "content": {"application/json": {"schema": body}}}
                operation["responses"].setdefault(status, refusal)
        return operation

    def _map_serializer_field(self, field: Any, *args: Any, **kwargs: Any) -> Any:
        """DRF forgets that a read-only choice may be blank."""
        model = getattr(getattr(field.parent, "Meta", None), "model", None)
        if model and isinstance(field, ChoiceField):
            field.allow_blank |= any(
                each.blank and each.name == field.source for each in model._meta.fields if each.empty_strings_allowed
            )
        return super()._map_serializer_field(field, *args, **kwargs)
