"""Resumable uploads by tus 1.0: its core, with creation, termination and expiration."""

import io
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.http import http_date
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from filelock import Timeout
from rest_framework import exceptions, mixins, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require, user_of
from inspection.api import upload_headers as tus
from inspection.api.base import VisibleViewSet, valid
from inspection.intake.uploads import parts, transfer
from inspection.models import Role
from inspection.models.uploads import Upload

ERRORS = {
    400: "A header is missing or wrong.",
    401: "No token or session.",
    403: "It needs the role of crew.",
    404: "It has expired, or is someone else's.",
    409: "The offset is not the number of bytes that have arrived.",
    412: "Another version of the protocol.",
    413: "Too large.",
    415: f"A piece is sent as {tus.PIECE}.",
    423: "Another request is working on it. Ask again.",
    507: "The disk is full. What arrived before is kept.",
}
METADATA = (
    "`filename`; one of `survey`, `asset` (filed by date) and `network` (filed by position); and optionally "
    "`section`, `mm_per_px`, and the `day` of the shot for a photo without a date. Each value is in Base64."
)


def errors(*statuses: int) -> dict[int, OpenApiResponse]:
    return {code: OpenApiResponse(OpenApiTypes.OBJECT, ERRORS[code]) for code in (401, *statuses)}


class OtherVersion(exceptions.APIException):
    status_code = status.HTTP_412_PRECONDITION_FAILED


class ResumableUploadSerializer(serializers.ModelSerializer):
    offset = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ["id", "network", "name", "size_bytes", "offset", "expires_at", "result", "message", "photo", "link"]
        read_only_fields = fields

    def get_offset(self, upload: Upload) -> int:
        return parts.offset_of(upload)


class Uploads(VisibleViewSet, mixins.ListModelMixin):
    """Your own resumable uploads, by the tus 1.0 protocol."""

    queryset = Upload.objects.order_by("-expires_at")
    serializer_class = ResumableUploadSerializer
    lookup_value_converter = "uuid"
    write_role = Role.CREW

    def get_queryset(self) -> QuerySet[Upload]:
        return super().get_queryset().filter(sender=self.request.user.pk)

    @extend_schema(
        request=None,
        parameters=[
            tus.RESUMABLE,
            tus.asked("Upload-Length", tus.COUNT),
            tus.asked("Upload-Metadata", str, METADATA),
            tus.answered("Location", str, 201),
        ],
        responses={201: None, **errors(400, 403, 412, 413, 507)},
    )
    def create(self, request: Request) -> Response:
        """Open an upload of a photo, or of a ZIP archive of them."""
        header = request.headers.get("Upload-Metadata", "")
        said = tus.decode_metadata(header)
        if said.get("sender", str(request.user.pk)) != str(request.user.pk):  # a shared phone has changed hands
            raise exceptions.NotAuthenticated(_("This file is someone else's to send."))
        given = valid(tus.MetadataSerializer(data=said, context=self.get_serializer_context()))
        upload = Upload(
            sender=user_of(request),
            size_bytes=tus.count(request, "Upload-Length"),
            metadata=header,
            **given,
        )
        require(request, upload, self.write_role)
        transfer.begin(upload)
        location = reverse("api-uploads-detail", args=[upload.pk])
        return Response(status=status.HTTP_201_CREATED, headers={"Location": location, **_progress(upload)})

    @extend_schema(responses={200: ResumableUploadSerializer, **errors(404, 423, 507)})
    def retrieve(self, request: Request, pk: str) -> Response:
        """The receipt, whose `result` is null until every byte has arrived. HEAD gives the `Upload-Offset`."""
        transfer.settle(upload := self.get_object())
        headers = {"Upload-Length": str(upload.size_bytes), "Upload-Metadata": upload.metadata, **_progress(upload)}
        return Response(self.get_serializer(upload).data, headers=headers)

    @extend_schema(
        request={tus.PIECE: OpenApiTypes.BINARY},
        parameters=[tus.RESUMABLE, tus.asked("Upload-Offset", tus.COUNT), tus.answered("Upload-Offset", int, 204)],
        responses={204: None, **errors(400, 403, 404, 409, 412, 413, 415, 423, 507)},
    )
    def partial_update(self, request: Request, pk: str) -> Response:
        """Send the next piece."""
        upload = self.get_object()
        if request.content_type != tus.PIECE:
            raise exceptions.UnsupportedMediaType(request.content_type)
        length = tus.count(request, "Content-Length") if request.stream else 0
        transfer.add(upload, request.stream or io.BytesIO(), offset=tus.count(request, "Upload-Offset"), length=length)
        return Response(status=status.HTTP_204_NO_CONTENT, headers=_progress(upload))

    @extend_schema(parameters=[tus.RESUMABLE], responses={204: None, **errors(403, 404, 412, 423)})
    def destroy(self, request: Request, pk: str) -> Response:
        """Give it up. A photo that it has stored already stays."""
        transfer.cancel(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        offer = {"Tus-Extension": "creation,termination,expiration", "Tus-Max-Size": str(transfer.MAX_ARCHIVE_BYTES)}
        return Response(status=status.HTTP_204_NO_CONTENT, headers=offer)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        meant = request.headers.get("X-HTTP-Method-Override")
        if request.method == "POST" and meant in ("PATCH", "DELETE"):
            request.method = meant
        response = super().dispatch(request, *args, **kwargs)
        response["Tus-Resumable"] = response["Tus-Version"] = tus.VERSION
        response["Cache-Control"] = "no-store"
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not self.action or request.method in ("GET", "OPTIONS"):
            return
        if self.detail:
            self.get_object()
        if request.headers.get("Tus-Resumable") != tus.VERSION:
            raise OtherVersion(_("Send the header Tus-Resumable: 1.0.0."))

    def check_object_permissions(self, request: Request, record: Any) -> None:
        """Crew may delete here, unlike elsewhere."""
        if request.method in ("PATCH", "DELETE"):
            require(request, record, self.write_role)

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, transfer.TooLargeError):
            return Response({"detail": str(error)}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
        if isinstance(error, Timeout):
            return Response({"detail": _("The server is still working on this file.")}, status.HTTP_423_LOCKED)
        return super().handle_exception(Http404() if isinstance(error, Upload.DoesNotExist) else error)


def _progress(upload: Upload) -> dict[str, str]:
    return {"Upload-Offset": str(parts.offset_of(upload)), "Upload-Expires": http_date(upload.expires_at.timestamp())}


ROUTES: dict[str, Any] = {"uploads": Uploads}
