"""One uploaded file in: stored, recognised as a duplicate, or refused with its cause."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Self, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from detection import methods, photos
from inspection import photo_files
from inspection.editing import photos as editing
from inspection.editing import runs
from inspection.editing.signing import check_open
from inspection.intake import filing
from inspection.intake.asset_index import AssetIndex
from inspection.intake.filing import Destination
from inspection.models import Analysis, Job, Network, Photo, SkippedFile, Survey, User
from inspection.models.surveys import is_plausible
from inspection.queues.waking import enqueue

if TYPE_CHECKING:
    from inspection.intake.mosaics import Tile

__all__ = ["Destination", "Handling", "Receipt", "admit", "receive"]


@dataclass(frozen=True)
class Receipt:
    outcome: Literal["stored", "duplicate", "refused"]
    message: str
    photo: Photo | None = None
    is_filed_now: bool = False  # a duplicate that was waiting unfiled


@dataclass(frozen=True)
class Handling:
    """What differs between a single upload and a file of a batch."""

    settle: Callable[[Photo, datetime | None, "Tile | None"], list[str]]  # given the camera's own time
    record: Callable[[Receipt], None]  # for a stored photo, in the transaction that saves it
    day: date | None  # chooses the survey of a photo that has neither a survey nor a date
    urgency: int = Job.FRESH

    @classmethod
    def single(cls, to: Destination, told: filing.Told, record: Callable[[Receipt], None]) -> Self:
        def settle(photo: Photo, taken_at: datetime | None, tile: "Tile | None") -> list[str]:
            return filing.settle(photo, tile, to, told, AssetIndex(to.network))

        return cls(settle, record, told.day)


def receive(
    file: "File[Any]", to: Destination, *, by: User | None, mm_per_px: float | None = None, day: date | None = None
) -> Receipt:
    how = Handling.single(to, filing.Told(mm_per_px, day=day), partial(note_skipped, _name(file), to))
    return admit(file, to, how, by=by)


def admit(file: "File[Any]", to: Destination, how: Handling, *, by: User | None) -> Receipt:
    try:
        receipt = _store_if_new(file, to, how, by)
    except photos.UnreadablePhotoError as error:
        receipt = Receipt("refused", str(error))
    except ValidationError as error:
        receipt = Receipt("refused", " ".join(error.messages))
    if receipt.outcome != "stored":
        how.record(receipt)
    return receipt


def _store_if_new(file: "File[Any]", to: Destination, how: Handling, by: User | None) -> Receipt:
    stream = cast(BinaryIO, file)
    header = photos.read_header(stream)
    if file.size > settings.MAX_PHOTO_BYTES:
        raise ValidationError(_("The file is over the limit of 1 GB."))
    sha256 = photo_files.sha256_of(file)
    twins = to.network.photos.filter(sha256=sha256)
    if twin := twins.first():
        return _duplicate(to, twin, how.day)

    photos.verify(stream)
    photo = _describe(header)
    photo.name, photo.sha256, photo.size_bytes, photo.uploaded_by = _name(file), sha256, file.size, by
    photo.network = to.network
    notes = how.settle(photo, header.taken_at, _tile(stream) if header.format == "TIFF" else None)
    receipt = Receipt("stored", " ".join([_stored(photo, to), *notes]), photo)
    try:
        _store(photo, file, how, receipt)
    except Exception as error:
        photo_files.delete_folder(photo.folder)
        if isinstance(error, IntegrityError) and (twin := twins.first()):  # the same file, uploaded twice at once
            return _duplicate(to, twin, how.day)
        raise
    return receipt


def _name(file: "File[Any]") -> str:
    return (file.name or "photo").replace("%22", '"')[-255:]  # as browsers escape it


def _tile(stream: BinaryIO) -> "Tile":
    from inspection.intake import mosaics  # GDAL is slow to load, and few uploads need it

    return mosaics.read_tile(stream)


def _stored(photo: Photo, to: Destination) -> str:
    if photo.survey is None or to.on_asset:
        return _("Stored.")
    return _("Stored under %(asset)s.") % {"asset": photo.survey.asset}


def _describe(header: photos.Header) -> Photo:
    taken_at = header.taken_at if header.taken_at and is_plausible(header.taken_at.date()) else None
    return Photo(
        mime_type=header.mime_type,
        extension=header.extension,
        width_px=header.width_px,
        height_px=header.height_px,
        taken_on=taken_at and taken_at.date(),
        taken_time=taken_at and taken_at.time(),
        latitude=header.latitude,
        longitude=header.longitude,
        heading_deg=header.heading_deg,
        focal_px=header.focal_px,
        altitude_m=header.altitude_m,
        tilt_deg=header.tilt_deg,
        camera=header.camera[:100],
    )


def _store(photo: Photo, file: "File[Any]", how: Handling, receipt: Receipt) -> None:
    """The file goes first, so that no row ever lacks its original."""
    default_storage.save(photo.original_path, file)
    with transaction.atomic():
        check_open(pk=photo.survey_id)
        photo.save()
        for method in [photo.network.method] + [methods.ROAD_FINDER] * bool(photo.spacing_m):
            enqueue(Analysis(photo=photo, **runs.planned(photo.network, method, urgency=how.urgency)))
        Survey.objects.filter(photos=photo).update(stale=True)
        Network.changed(photo.network_id)
        how.record(receipt)


def _duplicate(to: Destination, twin: Photo, day: date | None) -> Receipt:
    if twin.survey is None and to.on_asset and not (to.survey and to.survey.is_signed):
        this = Photo.objects.filter(pk=twin.pk)
        if to.survey:
            editing.move(this, to.survey, to.section)
        else:
            editing.file_by_date(this, to.on_asset, to.section, day=day)
        return Receipt("duplicate", _("Already uploaded, and now filed here."), this.get(), is_filed_now=True)
    if twin.survey is None:
        message = _("Already uploaded as %(name)s, and not filed yet.") % {"name": twin.name}
    else:
        where = {"name": twin.name, "asset": twin.survey.asset, "survey": twin.survey}
        message = _("Already uploaded as %(name)s: %(asset)s, %(survey)s.") % where
        if to.survey and to.survey != twin.survey:
            message += " " + _("To move it here, unfile it there first.")
    return Receipt("duplicate", message, twin)


def note_skipped(name: str, to: Destination, receipt: Receipt) -> None:
    if receipt.outcome != "stored" and not receipt.is_filed_now:
        SkippedFile.objects.update_or_create(
            network=to.network, survey=to.survey, name=name, cause=receipt.message, duplicate_of=receipt.photo
        )
        Network.changed(to.network.pk)
