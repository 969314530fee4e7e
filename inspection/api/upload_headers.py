"""What the headers of the tus protocol say, and how they are described in the schema."""

import base64
import re
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from inspection.api.base import VisibleKey
from inspection.editing import placing
from inspection.models import Asset, Network, Section, Survey
from inspection.models.scales import SCALE_LIMITS
from inspection.models.surveys import is_plausible

VERSION = "1.0.0"
PIECE = "application/offset+octet-stream"
COUNT = {"type": "integer", "minimum": 0, "maximum": 10**15 - 1}
LONGEST_METADATA = 4096


def asked(name: str, kind: Any, description: str = "") -> OpenApiParameter:
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, required=True, description=description)


def answered(name: str, kind: Any, status: int) -> OpenApiParameter:
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, required=True, response=[status])


RESUMABLE = asked("Tus-Resumable", {"type": "string", "enum": [VERSION]})


def count(request: Request, name: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", text := request.headers.get(name, "")):
        raise serializers.ValidationError({name: [_("Give a number of bytes.")]})
    return int(text)


def decode_metadata(header: str) -> dict[str, str]:
    """Pairs of a key and a Base64 value, with commas between. A key without a value is left out."""
    pairs = (pair.strip().partition(" ") for pair in header.split(","))
    try:
        if len(header) > LONGEST_METADATA or not (header.isascii() and header.isprintable()):
            raise ValueError(header)
        return {key: base64.b64decode(value, validate=True).decode() for key, _space, value in pairs if value}
    except ValueError:
        message = _("Give each key with its text in Base64, in at most 4,096 characters.")
        raise serializers.ValidationError({"Upload-Metadata": [message]}) from None


class MetadataSerializer(serializers.Serializer):
    filename = serializers.CharField(default="photo")
    network = VisibleKey(queryset=Network.objects.all(), default=None)
    survey = VisibleKey(queryset=Survey.objects.all(), default=None)
    asset = VisibleKey(queryset=Asset.objects.all(), default=None)
    section = VisibleKey(queryset=Section.objects.all(), default=None)
    day = serializers.DateField(default=None)
    mm_per_px = serializers.FloatField(default=None, validators=SCALE_LIMITS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """As the fields of an upload. A phone's wrong clock never stops a photo."""
        survey, asset, day = attrs["survey"], attrs["asset"], attrs["day"]
        owners = {record.owner for record in (attrs["network"], survey, asset) if record}
        if len(owners) != 1 or (survey and asset):
            raise serializers.ValidationError(_("Give the survey, or the asset, or else the network."))
        placing.check_section(attrs["section"], survey.asset if survey else asset)
        name = attrs.pop("filename")[-255:]
        return attrs | {"name": name, "network": owners.pop(), "day": day if day and is_plausible(day) else None}
