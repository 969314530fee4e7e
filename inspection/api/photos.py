"""Uploading photos, and scaling, filing and placing them."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection import grading
from inspection.access import require, require_to_refile, user_of
from inspection.api.base import RecordSerializer, RecordViewSet, VisibleKey
from inspection.api.edits import (
    BoxSerializer,
    EditSerializer,
    FilingSerializer,
    OverrulingSerializer,
    ScoreSerializer,
    as_form_data,
)
from inspection.api.filters import IdFilter
from inspection.api.results import ResultsSerializer
from inspection.editing import photos as editing
from inspection.editing import placing, review, scales
from inspection.grading import queue
from inspection.growth.overruling import overrule
from inspection.intake.photos import Destination, receive
from inspection.lists.filters import PhotoFilter
from inspection.models import Network, Photo, Review, Role, Section, Survey
from inspection.models.scales import SCALE_LIMITS
from inspection.views import photo_actions
from inspection.views.media import serve_original
from inspection.views.methods import score_of

EDITABLE = ["survey", "section", "mm_per_px", "station_m", "offset_m", "rotation_deg"]
SPOT = EDITABLE[-3:]
FIXED = [
    *("id", "network", "name", "sha256", "size_bytes", "mime_type", "width_px", "height_px", "taken_on", "taken_time"),
    *("latitude", "longitude", "heading_deg", "camera", "uploaded_at", "scale_source", "scale_uncertainty"),
    *("gap", "crack_count", "worst_level", "to_check", "homography", "outline", "placed_by", "reviewed", "seen_m2"),
]
STATUSES = {"stored": status.HTTP_201_CREATED, "duplicate": status.HTTP_200_OK, "refused": 422}


class PhotoSerializer(RecordSerializer):
    class Meta:
        model = Photo
        fields = FIXED + EDITABLE
        read_only_fields = FIXED
        validators: list[Any] = []


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    survey = VisibleKey(queryset=Survey.objects.all(), required=False, allow_null=True)
    network = VisibleKey(queryset=Network.objects.all(), required=False, help_text="Instead of a survey: unfiled.")
    section = VisibleKey(queryset=Section.objects.all(), required=False, allow_null=True)
    mm_per_px = serializers.FloatField(required=False, allow_null=True, validators=SCALE_LIMITS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        survey, network = attrs.get("survey"), attrs.get("network")
        if not (survey or network) or (survey and network and survey.owner != network):
            raise serializers.ValidationError(_("Give the survey, or else the network."))
        placing.check_section(attrs.get("section"), survey.asset if survey else None)
        return attrs | {"to": Destination(network or survey.owner, survey, attrs.get("section"))}  # type: ignore[union-attr]


class ReceiptSerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(list(STATUSES))
    message = serializers.CharField()
    photo = PhotoSerializer(allow_null=True)


class DecisionSerializer(serializers.ModelSerializer):
    step = serializers.IntegerField(min_value=0, max_value=2**31 - 2, help_text="From the results that you read.")
    cracks = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Their numbers.")
    verdict = serializers.ChoiceField(["accepted", "rejected"], required=False)
    reviewed = serializers.BooleanField(allow_null=True, default=None, help_text="That the whole photo is right.")

    class Meta:
        model = Review
        fields = ["step", "cracks", "verdict", "gauge_width_mm", "judged_rank", "distress", "state", "reviewed"]


class PhotosFilter(PhotoFilter):
    survey = IdFilter()
    section = IdFilter()
    to_review = filters.BooleanFilter(method="in_review_queue", label="The review queue, in its order")
    sha256 = filters.CharFilter()
    unfiled = filters.BooleanFilter("survey", "isnull")

    def in_review_queue(self, photos: QuerySet[Photo], name: str, is_asked: bool) -> QuerySet[Photo]:
        return queue.waiting(photos) if is_asked else photos


class Photos(RecordViewSet):
    """Photos. Analysis starts by itself on upload."""

    queryset = Photo.objects.defer("sketch", "bookings", "cells", "covered", "footprint")
    serializer_class = PhotoSerializer
    filterset_class = PhotosFilter
    write_role = Role.CREW

    @extend_schema(
        request={"multipart/form-data": UploadSerializer}, responses=dict.fromkeys(STATUSES.values(), ReceiptSerializer)
    )
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Upload one file: 201 if stored, 200 if the network has it already, 422 if refused."""
        given = self.given(UploadSerializer)
        require(request, given["to"].network, Role.CREW)
        receipt = receive(given["file"], given["to"], by=user_of(request), mm_per_px=given.get("mm_per_px"))
        return Response(ReceiptSerializer(receipt).data, STATUSES[receipt.outcome])

    def perform_update(self, serializer: Any) -> None:
        with grading.in_one_transaction(serializer.instance.network_id):
            self._change(serializer.instance, serializer.validated_data)
        serializer.instance.refresh_from_db()

    def _change(self, photo: Photo, given: dict[str, Any]) -> None:
        this = Photo.objects.filter(pk=photo.pk)
        if given.get("survey", photo.survey) != photo.survey:
            require_to_refile(self.request, this.exclude(survey=None))
            editing.move(this, given["survey"], given.get("section"))
        elif given.get("section", photo.section) != photo.section:
            editing.move(this, photo.survey, given["section"])
        photo.refresh_from_db()
        if given.keys() & SPOT:
            spot = (given.get(name, getattr(photo, name)) for name in SPOT)
            editing.change(this, **placing.by_hand(photo, photo.section, *spot))
        if "mm_per_px" in given:
            editing.change(this, **scales.typed(given["mm_per_px"]))

    @extend_schema(responses=ResultsSerializer)
    @action(detail=True)
    def results(self, request: Request, pk: str) -> Response:
        """The cracks, measured and graded. `state` is queued, running, done or failed."""
        return Response(ResultsSerializer.of(self.get_object()).data)

    @extend_schema(request=DecisionSerializer, responses=ResultsSerializer)
    @action(detail=True, methods=["post"])
    def review(self, request: Request, pk: str) -> Response:
        """An engineer's word on some cracks, on the photo, or both. 409 if the step has passed."""
        photo = self.get_object()
        require(request, photo, Role.ENGINEER)
        said, by = self.given(DecisionSerializer), user_of(request)
        numbers, reviewed = said.pop("cracks", []), said.pop("reviewed")
        with review.turn(photo, said.pop("step")):
            if said:
                review.judge(photo, numbers, by=by, **said)
            if reviewed is not None:
                review.mark_reviewed(photo, by=by if reviewed else None)
        return self.results(request, pk)

    @extend_schema(request=EditSerializer, responses=ResultsSerializer)
    @action(detail=True, methods=["post"])
    def edit(self, request: Request, pk: str) -> Response:
        """Anything that the photo's page can do. 409 if the step has passed."""
        photo, given = self.get_object(), self.given(EditSerializer)
        require(request, photo, photo_actions.role_for(given["action"]))
        photo_actions.perform(photo, given["action"], as_form_data(given), by=user_of(request))
        return self.results(request, pk)

    @extend_schema(request=BoxSerializer, responses=ScoreSerializer)
    @action(detail=True, methods=["post"], write_role=Role.VIEWER)
    def score(self, request: Request, pk: str) -> Response:
        """How likely bp-region finds it that a box holds a defect. It changes nothing, and is no severity."""
        return Response({"score": score_of(self.get_object(), self.given(BoxSerializer)["points"])})

    @extend_schema(request=OverrulingSerializer, responses={204: None})
    @action(detail=True, methods=["post"], write_role=Role.ENGINEER)
    def overrule(self, request: Request, pk: str) -> Response:
        """Say that one of the photo's `changes/` is not growth, or take that back."""
        photo, given = self.get_object(), self.given(OverrulingSerializer)
        overrule(photo, given["change"], by=user_of(request) if given["is_overruled"] else None)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=FilingSerializer)
    @action(detail=True, methods=["post"])
    def file(self, request: Request, pk: str) -> Response:
        """Put it in the asset's open survey of its camera's week, opening one if there is none."""
        photo, given = self.get_object(), self.given(FilingSerializer)
        if given["asset"].network_id != photo.network_id:
            raise serializers.ValidationError({"asset": _("That asset is in another network.")})
        this = Photo.objects.filter(pk=photo.pk)
        require_to_refile(request, this.exclude(survey=None))
        editing.file_by_date(this, given["asset"], given.get("section"), day=given.get("day"))
        return self.retrieve(request)

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    @action(detail=True)
    def original(self, request: Request, pk: str) -> FileResponse:
        """The file as it was uploaded."""
        return serve_original(self.get_object())
