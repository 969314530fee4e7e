"""What the lists' filters share."""

from functools import cache
from typing import Any

from django import forms
from django_filters import rest_framework as filters


class IdFilter(filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=2**63 - 1, **kwargs)


class Backend(filters.DjangoFilterBackend):
    """Every list of a network's records takes `network`. Where it was left out, the filter would be ignored."""

    def get_filterset_class(self, view: Any, queryset: Any = None) -> Any:
        own = super().get_filterset_class(view, queryset)
        path = getattr(getattr(queryset, "model", None), "network_path", "pk")
        return own if path == "pk" else _with_network(own or filters.FilterSet, path)


@cache
def _with_network(own: Any, path: str) -> Any:
    return type(own)(own.__name__, (own,), {"network": IdFilter(path)})
