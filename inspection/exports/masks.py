"""Reviewed photos and their masks, as a ZIP of the folder that `crackline train` and `evaluate` read."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import PurePath

from django.core.files.storage import default_storage
from django.utils.text import slugify
from django.utils.translation import gettext as _
from PIL import ExifTags, Image

from detection import methods
from detection.results import Pixels
from inspection import pictures
from inspection.exports.columns import Value, plain
from inspection.exports.formats import delimited
from inspection.exports.scope import Scope, each
from inspection.exports.streaming import Outlet
from inspection.grading import regions
from inspection.learning import labels, lessons
from inspection.models import Photo

INDEX = ("image", "photo_id", "photo", "asset_id", "asset", "survey_date", "mm_per_px", "cracks", "remark")


def stream(scope: Scope) -> Iterator[bytes]:
    """One photo at a time, since a network's may be larger than the server's disk."""
    photos = scope.its(Photo) & lessons.photos_for(scope.network, methods.DEFAULT_METHOD)
    outlet, rows = Outlet(), []
    with zipfile.ZipFile(outlet, "w") as archive:
        archive.writestr("README.txt", _read_me())
        for photo in each(photos.select_related("analysis").prefetch_related("survey__asset", "section")):
            rows.append(_add(archive, photo))
            yield outlet.drain()
        delimited.write_rows(INDEX, rows, index := io.BytesIO())
        archive.writestr("photos.csv", index.getvalue())
    yield outlet.drain()


def _add(archive: zipfile.ZipFile, photo: Photo) -> list[Value]:
    """Returns its row of the index."""
    assert photo.survey
    stem, asset = f"{photo.pk}_{slugify(PurePath(photo.name).stem)[:60]}".rstrip("_"), photo.survey.asset
    facts: list[Value] = [photo.pk, plain(photo.name), asset.pk, plain(asset.name), photo.survey.date, photo.mm_per_px]
    region, remark = regions.counted_region(photo), ""
    if region.is_empty:
        return [None, *facts, None, _("Left out: nothing counts in it.")]
    if not default_storage.exists(photo.original_path):
        return [None, *facts, None, _("Left out: its original is missing from the store.")]
    mask = labels.mask_of(photo, labels.kept_lines(photo))
    if regions.is_whole(photo, region):
        extension, content = _upright(photo)
    else:
        image, mask = labels.only(region, pictures.original(photo), mask)
        extension, content, remark = ".png", _png(image), _("What was not reviewed in it is blanked.")
    archive.writestr(name := f"images/{stem}{extension}", content)
    archive.writestr(f"masks/{stem}.png", _png(mask))
    return [name, *facts, photo.crack_count, remark]


def _upright(photo: Photo) -> tuple[str, bytes]:
    """The original, unless a tool that ignores the camera's turn, or knows few formats, would misread it."""
    if photo.mime_type in ("image/jpeg", "image/png"):
        with default_storage.open(photo.original_path) as file:
            content = file.read()
        with Image.open(io.BytesIO(content)) as image:
            if image.mode in ("RGB", "L") and image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
                return photo.extension, content
    return ".png", _png(pictures.original(photo))


def _png(pixels: Pixels) -> bytes:
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _read_me() -> str:
    lines = [
        _("images/ holds the photos that an engineer has reviewed one by one, upright. Until one is, it is absent."),
        _("masks/ holds a PNG for each, in which 255 is crack and 0 is not."),
        _("A crack is its centre line, drawn at its mean width and at least 3 pixels wide."),
        _("photos.csv names each photo's asset. Keep an asset's photos on one side of a train and test split."),
        "crackline evaluate FOLDER",
        "crackline train segmenter FOLDER",
    ]
    return "".join(f"{line}\r\n" for line in lines)
