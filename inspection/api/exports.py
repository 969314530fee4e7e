"""Every download of the pages, at `exports/NOUN/ID/NAME/?type=SUFFIX`. Figures are metric."""

from typing import Any, cast

from django import forms
from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request

from inspection import units
from inspection.exports.catalogue import EXPORTS, FORMATS, NOUNS, Export
from inspection.exports.scope import Scope
from inspection.models.networks import InNetwork
from inspection.views import downloads


class Exports(viewsets.ViewSet):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`type` chooses the file, whatever the request accepts. Errors are JSON."""
        return super().perform_content_negotiation(request, force=True)


def _parameters(export: Export) -> type[serializers.Serializer]:
    """They are both checked and described by this. A mistyped filter is refused, or the list would be too long."""
    fields: dict[str, serializers.Field] = {
        "type": serializers.ChoiceField(list(export.makers), default=next(iter(export.makers)))
    }
    fields |= {name: _field(each) for name, each in export.choice.fields().items()}
    if sorts := export.choice.sorts():
        fields["sort"] = serializers.ChoiceField([sign + name for name in sorts for sign in ("", "-")], required=False)
    return type("ExportQuery", (serializers.Serializer,), fields)


def _field(field: forms.Field) -> serializers.Field:
    if isinstance(field, forms.ModelChoiceField | forms.IntegerField):
        return serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    if isinstance(field, forms.ChoiceField):
        choices = [(str(key), label) for key, label in cast(Any, field.choices) if key != ""]
        return serializers.ChoiceField(choices, required=False, allow_blank=True)
    return serializers.CharField(required=False, allow_blank=True, help_text=field.label)


def _action(model: type[InNetwork], export: Export) -> Any:
    parameters = _parameters(export)

    def get(self: Exports, request: Request, pk: str) -> Any:
        record = get_object_or_404(model.objects.visible_to(request.user), pk=pk)
        (asked := parameters(data=request.query_params.dict())).is_valid(raise_exception=True)
        if not export.choice.fits(scope := Scope(record, export.choice.kept(request.query_params))):
            raise Http404
        with units.using(us=False):
            return downloads.attachment(export, asked.validated_data["type"], scope)

    get.__name__ = export.name.replace("-", "_")
    files = {
        (200, FORMATS[suffix].media_type): OpenApiTypes.OBJECT if suffix == "geojson" else OpenApiTypes.BINARY
        for suffix in export.makers
    }
    errors = {
        (status, "application/json"): OpenApiResponse(OpenApiTypes.OBJECT, cause)
        for status, cause in {
            400: "A parameter is not valid.",
            401: "Not signed in.",
            404: "No such record, or a filter names what it does not have.",
        }.items()
    }
    described = extend_schema(
        summary=str(export.label),
        description=f"{export.label}, as a file in metric units.",
        parameters=[OpenApiParameter("id", int, OpenApiParameter.PATH), parameters],
        responses={**files, **errors},
    )
    return described(action(detail=True, url_path=export.name)(get))


def _viewset(model: type[InNetwork]) -> type[Exports]:
    actions = [_action(model, export) for export in EXPORTS.values() if model in export.of]
    return type(f"{model.__name__}Exports", (Exports,), {each.__name__: each for each in actions})


ROUTES: dict[str, Any] = {f"exports/{noun}": _viewset(model) for model, noun in NOUNS.items()}
