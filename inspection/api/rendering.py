"""Answers as JSON, quickly enough for a photo with thousands of cracks."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any

import msgspec
from rest_framework import renderers, serializers
from rest_framework.utils.encoders import JSONEncoder

from inspection.models.analyses import AnyTrace, Found


class Renderer(renderers.JSONRenderer):
    def render(self, data: Any, *context: Any, **options: Any) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_plain)


def _plain(value: Any) -> Any:
    return "".join(value) if isinstance(value, str) else JSONEncoder().default(value)


class AsStored(serializers.Serializer):
    """For values that are JSON's already: its fields only name and document them. Every source must exist."""

    @cached_property
    def getters(self) -> dict[str, Callable[[Any], Any]]:
        return {
            name: getattr(self, f"get_{name}", None) or attrgetter(str(field.source))
            for name, field in self.fields.items()
        }

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return {name: get(instance) for name, get in self.getters.items()}


def points_of(trace: AnyTrace) -> Any:
    return msgspec.Raw(trace.points_json) if isinstance(trace, Found) else trace.points


def widths_of(trace: AnyTrace) -> Any:
    return msgspec.Raw(trace.widths_json) if isinstance(trace, Found) else trace.widths_px
