"""Handing in a ZIP or a folder, answering its questions, and reading its receipt."""

from typing import Any

from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require, user_of
from inspection.api.base import RecordSerializer, VisibleKey, VisibleViewSet
from inspection.api.filters import IdFilter
from inspection.editing import placing
from inspection.intake.batches import opening, steering
from inspection.intake.photos import Destination
from inspection.models import Asset, Network, Role, Section, Survey
from inspection.models.batches import MOST_FILES, Batch, BatchFile

ANSWERS = ["clock_offset_s", "rig", "direction", "lane_offset_m", "station_unit", "day"]
Counts = inline_serializer("BatchCounts", {name: serializers.IntegerField() for name in BatchFile.Outcome.values})


def _texts(key: str, help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), source=f"found.{key}", default=list, help_text=help_text
    )


class ListedBatchSerializer(serializers.ModelSerializer):
    page = serializers.CharField(source="get_absolute_url")
    asks = _texts("asks", "What to answer, while the stage is asking.")
    unreadable = _texts("unreadable", "Manifests and tracks that would be left out.")

    class Meta:
        model = Batch
        fields = [
            *("id", "network", "asset", "survey", "section", "name", "page", "stage", "state", "error"),
            *("asks", "unreadable", *ANSWERS, "mm_per_px", "queued_at", "finished_at"),
        ]


class BatchSerializer(ListedBatchSerializer):
    counts = Counts

    class Meta(ListedBatchSerializer.Meta):
        fields = [*ListedBatchSerializer.Meta.fields, "counts"]


class BatchFileSerializer(serializers.ModelSerializer):
    class Meta:
        model = BatchFile
        fields = ["id", "batch", "number", "path", "size_bytes", "outcome", "message", "photo"]
        validators: list[Any] = []


class DestinationSerializer(RecordSerializer):
    """A survey; or an asset, whose surveys go by date; or only the network, whose assets go by position."""

    network = VisibleKey(queryset=Network.objects.all())
    asset = VisibleKey(queryset=Asset.objects.all(), required=False, allow_null=True)
    survey = VisibleKey(queryset=Survey.objects.all(), required=False, allow_null=True)
    section = VisibleKey(queryset=Section.objects.all(), required=False, allow_null=True)

    class Meta:
        model = Batch
        fields = ["network", "asset", "survey", "section", "rig", "mm_per_px", "day"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        place = {name: attrs.pop(name, None) for name in ("survey", "section", "asset")}
        to = Destination(attrs.pop("network"), **place)
        require(self.context["request"], to.network, Role.CREW)
        if any(record and record.owner != to.network for record in (*place.values(), attrs.get("rig"))):
            raise serializers.ValidationError(_("All of these must be in the one network."))
        if to.asset and to.asset != to.on_asset:
            raise serializers.ValidationError(_("That survey or section is not of this asset."))
        placing.check_section(to.section, to.on_asset)
        return attrs | {"to": to}


class BatchArchiveSerializer(DestinationSerializer):
    file = serializers.FileField(allow_empty_file=True)

    class Meta(DestinationSerializer.Meta):
        fields = [*DestinationSerializer.Meta.fields, "file"]


class AnnouncedFileSerializer(serializers.Serializer):
    path = serializers.CharField(max_length=4096, trim_whitespace=False)
    size_bytes = serializers.IntegerField(min_value=0, max_value=2**53)


class BatchFolderSerializer(DestinationSerializer):
    files = serializers.ListField(child=AnnouncedFileSerializer(), min_length=1)

    class Meta(DestinationSerializer.Meta):
        fields = [*DestinationSerializer.Meta.fields, "name", "files"]


class BatchWantsSerializer(serializers.Serializer):
    batch = BatchSerializer()
    wanted = serializers.ListField(child=serializers.IntegerField(), help_text="Places in `files`, from 0.")


class SentFileSerializer(serializers.Serializer):
    number = serializers.IntegerField(min_value=0, max_value=MOST_FILES)
    file = serializers.FileField(allow_empty_file=True)


class BatchAnswerSerializer(RecordSerializer):
    ignore_track = serializers.BooleanField(default=False)

    class Meta:
        model = Batch
        fields = [*ANSWERS, "ignore_track"]
        extra_kwargs = {
            "clock_offset_s": {"help_text": "The camera's clock less the track's. A track is never used without it."},
            "lane_offset_m": {"help_text": "The middle of the lane, to the driver's right of the centre line."},
        }


class BatchesFilter(filters.FilterSet):
    stage = filters.ChoiceFilter(choices=Batch.Stage.choices)


class BatchFilesFilter(filters.FilterSet):
    batch = IdFilter()
    outcome = filters.ChoiceFilter(choices=BatchFile.Outcome.choices)


class Batches(mixins.ListModelMixin, mixins.RetrieveModelMixin, VisibleViewSet):
    """Folders and ZIPs. Poll one until its stage is finished or asking, or its state is failed."""

    queryset = Batch.objects.all()
    filterset_class = BatchesFilter
    write_role = Role.CREW

    def get_serializer_class(self) -> type[ListedBatchSerializer]:
        return ListedBatchSerializer if self.action == "list" else BatchSerializer

    @extend_schema(request={"multipart/form-data": BatchArchiveSerializer}, responses={202: BatchSerializer})
    def create(self, request: Request) -> Response:
        """Upload a ZIP."""
        batch = opening.receive_archive(**self.given(BatchArchiveSerializer), by=user_of(request))
        return Response(BatchSerializer(batch).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=BatchFolderSerializer, responses=BatchWantsSerializer)
    @action(detail=False, methods=["post"], parser_classes=[JSONParser])
    def folder(self, request: Request) -> Response:
        """Announce a folder's files. Then `send` each that is wanted, and `go-on`. Announce it again to resume."""
        given = self.given(BatchFolderSerializer)
        files = [(file["path"], file["size_bytes"]) for file in given.pop("files")]
        batch = opening.expect_files(files=files, **given, by=user_of(request))
        return Response(BatchWantsSerializer({"batch": batch, "wanted": opening.wanted(batch)}).data)

    @extend_schema(request=SentFileSerializer, responses={204: None})
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def send(self, request: Request, pk: str) -> Response:
        """One file of an announced folder."""
        opening.receive_file(self.get_object(), **self.given(SentFileSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="go-on")
    def go_on(self, request: Request, pk: str) -> Response:
        """Import the files that have been sent, or try a failed batch again."""
        steering.go_on(batch := self.get_object())
        return Response(BatchSerializer(batch).data)

    @extend_schema(request=BatchAnswerSerializer, responses=BatchSerializer)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: str) -> Response:
        """Answer what `asks` names. 409 unless the stage is asking."""
        steering.answer(batch := self.get_object(), **self.given(BatchAnswerSerializer))
        return Response(BatchSerializer(batch).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Refuse the files that still wait. Stored photos stay."""
        steering.cancel(batch := self.get_object())
        return Response(BatchSerializer(batch).data)


class BatchFiles(mixins.ListModelMixin, VisibleViewSet):
    """The lines of receipts."""

    queryset = BatchFile.objects.order_by("batch_id", "number")
    serializer_class = BatchFileSerializer
    filterset_class = BatchFilesFilter


ROUTES: dict[str, Any] = {"batches": Batches, "batch-files": BatchFiles}
