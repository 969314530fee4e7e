"""A photo's files. They are served only here, through the row that owns them."""

from typing import Any

import msgspec
from django.core.files.storage import default_storage
from django.db.models import TextField
from django.db.models.functions import Cast
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control

from detection.surface.sheet import card_svg
from inspection import photo_files
from inspection.access import find
from inspection.models import Analysis, Photo

in_own_browser = cache_control(private=True, max_age=3600)


def serve(path: str, **options: Any) -> FileResponse:
    try:
        return FileResponse(default_storage.open(path), **options)
    except FileNotFoundError:
        raise Http404 from None


def serve_original(photo: Photo) -> FileResponse:
    name = "".join(filter(str.isprintable, photo.name))
    return serve(photo.original_path, as_attachment=True, filename=name, content_type=photo.mime_type)


@in_own_browser
def original(request: HttpRequest, pk: int) -> FileResponse:
    return serve_original(find(request, Photo, pk))


@in_own_browser
def thumbnail(request: HttpRequest, pk: int) -> FileResponse:
    return serve(photo_files.thumbnail_path(find(request, Photo, pk)))


@in_own_browser
def tile(request: HttpRequest, pk: int, level: int, column: int, row: int) -> FileResponse:
    if max(level, column, row) > 9999:
        raise Http404
    return serve(photo_files.tile_path(find(request, Photo, pk), level, column, row))


@in_own_browser
def picture(request: HttpRequest, pk: int) -> FileResponse:
    return serve(find(request, Analysis, pk).picture_path)


def scale_card(request: HttpRequest) -> HttpResponse:
    return HttpResponse(card_svg(), content_type="image/svg+xml")


@in_own_browser
def lines(request: HttpRequest, pk: int) -> HttpResponse:
    """One run's centre lines in the order of their numbers, and the outlines of its nets."""
    analysis = find(request, Analysis, pk)
    cracks = map(msgspec.Raw, analysis.cracks.values_list(Cast("points", TextField()), flat=True))
    found = {"cracks": list(cracks), "nets": [net["outline"] for net in analysis.nets]}
    return HttpResponse(msgspec.json.encode(found), content_type="application/json")
