"""Every download of the pages, at `exports/NOUN/ID/NAME/?type=SUFFIX`. Figures are metric."""

from typing import Any

import django_filters as filters
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request

from inspection import units
from inspection.access import find
from inspection.exports.catalogue import EXPORTS, FORMATS, NOUNS, Export
from inspection.exports.scope import Scope
from inspection.models import Section
from inspection.models.networks import InNetwork
from inspection.views import downloads


class Exports(viewsets.ViewSet):
    lookup_value_converter = "int"

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`type` chooses the file, whatever the request accepts. Errors are JSON."""
        return super().perform_content_negotiation(request, force=True)


def _parameters(export: Export) -> type[serializers.Serializer]:
    """They are both checked and described by this. A mistyped filter is refused, or the list would be too long."""
    fields: dict[str, serializers.Field] = {
        "type": serializers.ChoiceField(list(export.makers), default=next(iter(export.makers)))
    }
    if choice := export.choice:
        fields |= {name: _field(each) for name, each in choice.filters.base_filters.items()}
        if choice.orders:
            fields["sort"] = serializers.ChoiceField(choice.orders, required=False)
    return type("ExportQuery", (serializers.Serializer,), fields)


def _field(chooser: filters.Filter) -> serializers.Field:
    if isinstance(chooser, filters.ModelChoiceFilter):
        return serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    if isinstance(chooser, filters.ChoiceFilter):
        return serializers.ChoiceField(chooser.extra["choices"], required=False)
    return serializers.CharField(required=False, allow_blank=True, help_text=chooser.label)


def _action(model: type[InNetwork], export: Export) -> Any:
    parameters = _parameters(export)

    def get(self: Exports, request: Request, pk: int) -> Any:
        scope = Scope(find(request, model, pk), downloads.chosen(export, request.query_params))
        (asked := parameters(data=request.query_params)).is_valid(raise_exception=True)
        if section := asked.validated_data.get("section"):
            get_object_or_404(scope.its(Section), pk=section)
        with units.using(us=False):
            return downloads.attachment(export, asked.validated_data["type"], scope)

    get.__name__ = export.name.replace("-", "_")
    files = {
        (200, FORMATS[suffix].media_type): OpenApiTypes.OBJECT if suffix == "geojson" else OpenApiTypes.BINARY
        for suffix in export.makers
    }
    errors = {
        (status, "application/json"): OpenApiResponse(OpenApiTypes.OBJECT, cause)
        for status, cause in {400: "A parameter is not valid.", 401: "Not signed in.", 404: "No such record."}.items()
    }
    described = extend_schema(
        summary=str(export.label),
        description=f"{export.label}, as a file in metric units.",
        parameters=[parameters],
        responses={**files, **errors},
    )
    return described(action(detail=True, url_path=export.name)(get))


def _viewset(model: type[InNetwork]) -> type[Exports]:
    actions = [_action(model, export) for export in EXPORTS.values() if model in export.of]
    return type(f"{model.__name__}Exports", (Exports,), {each.__name__: each for each in actions})


ROUTES: dict[str, Any] = {f"exports/{noun}": _viewset(model) for model, noun in NOUNS.items()}
