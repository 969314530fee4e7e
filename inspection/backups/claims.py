"""Which files in the storage the records own."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import QuerySet

from detection import methods
from inspection import photo_files, standard_files
from inspection.backups import stored
from inspection.models import Analysis, Job, ModelVersion, Photo
from inspection.models.batches import Batch, BatchFile
from inspection.models.inventories import Inventory
from inspection.models.reports import Report
from inspection.models.trail import kept_folders

STEP = 500
PHOTO_FIELDS = ("key", "name", "extension", "sha256", "width_px", "height_px")


class Claim(NamedTuple):
    path: str
    owner: str = ""  # in words. Without one, its absence is no fault
    sha256: str = ""
    size_bytes: int | None = None  # at any other size, it is still arriving


def claims() -> Iterator[Claim]:
    """Every file that a backup holds. The newest come first, since they are the likeliest to be deleted soon."""
    for batch in _each(Batch.objects.exclude(stage=Batch.Stage.FINISHED).defer("found")):
        yield from _of_batch(batch)
    for photos in _steps(Photo.objects.only(*PHOTO_FIELDS)):
        yield from _of_photos(photos)
    for version in _each(ModelVersion.objects.filter(state=Job.State.DONE)):
        yield Claim(weights := f"{version.folder}/{version.file_name}", f"model {version}")
        yield from (Claim(path) for path in stored.paths_in(version.folder) if path != weights)
    yield from map(Claim, _inventories())
    for folder in _taken_whole():
        yield from map(Claim, stored.paths_in(folder))


def owned() -> Iterator[str]:
    """The folders, and the files outside them, in which nothing is an orphan."""
    for rows in Photo.objects, ModelVersion.objects, Report.objects, Batch.objects.exclude(stage=Batch.Stage.FINISHED):
        yield from (each.folder for each in _each(rows.only("key")))
    yield from _inventories()
    yield from _taken_whole()


def _inventories() -> Iterator[str]:
    return (each.path for each in _each(Inventory.objects.filter(imported_at=None).only("key")))


def _taken_whole() -> Iterator[str]:
    """The standards, what can be brought back, and the `folder` of any model that has no rule of its own here."""
    yield standard_files.FOLDER
    yield from kept_folders()
    for model in apps.get_models():
        if isinstance(getattr(model, "folder", None), property) and model not in (Photo, ModelVersion, Report, Batch):
            yield from (each.folder for each in _each(model._base_manager.all()))


def _of_photos(photos: list[Photo]) -> Iterator[Claim]:
    """A run that has not ended may be writing its pictures, and writes them again after a restore."""
    runs = defaultdict(list)
    for run in Analysis.objects.filter(photo__in=photos).only("photo", "state", "method", "counts"):
        if run.state == Job.State.DONE and run.method != methods.ROAD_FINDER:
            runs[run.photo_id].append(run)
    for photo in photos:
        owner = f"photo {photo.pk}, {photo.name}"
        yield Claim(photo.original_path, owner, photo.sha256)
        for run in runs[photo.pk]:
            run.photo = photo
            yield Claim(run.picture_path, owner)
        if any(run.counts for run in runs[photo.pk]):
            made = photo.features_path, photo_files.thumbnail_path(photo), *_tiles(photo)
            yield from (Claim(path, owner) for path in made)


def _tiles(photo: Photo) -> Iterator[str]:
    top = photo_files.top_level(photo)
    for level in range(top + 1):
        side_px = photo_files.TILE_PX << (top - level)
        for column in range(math.ceil(photo.width_px / side_px)):
            for row in range(math.ceil(photo.height_px / side_px)):
                yield photo_files.tile_path(photo, level, column, row)


def _of_batch(batch: Batch) -> Iterator[Claim]:
    is_listed = batch.stage in (Batch.Stage.ASKING, Batch.Stage.STORING)
    lines = batch.files.filter(outcome=BatchFile.Outcome.WAITING) if is_listed else batch.files.all()
    if is_listed and not lines.exists():
        return
    if is_listed:
        yield Claim(batch.track_path)
    if batch.source == Batch.Source.ARCHIVE:
        yield Claim(batch.archive_path, f"import {batch.pk}, {batch.name}")
    elif batch.source == Batch.Source.FILES:
        arrived = set(stored.paths_in(batch.folder)) if batch.stage == Batch.Stage.SENDING else None
        for line in _each(lines):
            if arrived is None or batch.sent_path(line.number) in arrived:
                yield Claim(batch.sent_path(line.number), size_bytes=line.size_bytes)


def _steps(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    """By short queries, so that none stays open while files are read."""
    left = rows = rows.order_by("-pk")
    while step := list(left[:STEP]):
        yield step
        left = rows.filter(pk__lt=step[-1].pk)


def _each(rows: QuerySet[Any]) -> Iterator[Any]:
    return (row for step in _steps(rows) for row in step)
