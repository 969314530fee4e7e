"""One uploaded file in: stored, recognised as a duplicate, or refused with its cause."""

import hashlib
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from detection import methods, photos
from inspection import photo_files
from inspection.editing import photos as editing
from inspection.editing import placing, runs, scales
from inspection.editing.signing import check_open
from inspection.jobs.waking import enqueue
from inspection.models import Analysis, Asset, Job, Network, Photo, Section, SkippedFile, Survey, User
from inspection.models.surveys import is_plausible


@dataclass(frozen=True)
class Receipt:
    outcome: Literal["stored", "duplicate", "refused"]
    message: str
    photo: Photo | None = None


@dataclass(frozen=True)
class Destination:
    network: Network
    survey: Survey | None = None
    section: Section | None = None
    asset: Asset | None = None

    @property
    def on_asset(self) -> Asset | None:
        within = self.survey or self.section
        return within.asset if within else self.asset


def receive(file: "File[Any]", to: Destination, *, by: User | None, mm_per_px: float | None = None) -> Receipt:
    name = (file.name or "photo").replace("%22", '"')[-255:]  # as browsers escape it
    if file.size > settings.MAX_PHOTO_BYTES:
        return _refuse(name, to, _("The file is over the limit of 1 GB."))
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    twins = to.network.photos.filter(sha256=digest.hexdigest())
    if twin := twins.first():
        return _duplicate(name, to, twin)

    stream = cast(BinaryIO, file)
    try:
        photo = _describe(photos.read_header(stream))
        photos.verify(stream)
    except photos.UnreadablePhotoError as error:
        return _refuse(name, to, str(error))
    photo.name, photo.sha256, photo.size_bytes, photo.uploaded_by = name, digest.hexdigest(), file.size, by
    photo.network, photo.survey = to.network, to.survey
    photo.section = to.section or (editing.only_section(to.survey.asset) if to.survey else None)
    for field, value in _first_settings(photo, to, mm_per_px).items():
        setattr(photo, field, value)

    try:
        _store(photo, file)
    except Exception as error:
        photo_files.delete_folder(photo.folder)
        if isinstance(error, ValidationError):
            return _refuse(name, to, " ".join(error.messages))
        if isinstance(error, IntegrityError) and (twin := twins.first()):  # the same file, uploaded twice at once
            return _duplicate(name, to, twin)
        raise
    return Receipt("stored", _("Stored."), photo)


def _first_settings(photo: Photo, to: Destination, mm_per_px: float | None) -> dict[str, Any]:
    """Its scale and its place. A photo that does not fit the survey's rig stays unscaled."""
    fields = scales.typed(mm_per_px)
    if to.survey and to.survey.rig and not mm_per_px:
        fields |= scales.if_usable(scales.from_rig, photo, to.survey.rig)
    if to.survey and photo.position:
        fields |= placing.by_position(
            photo, to.survey.asset, [to.section] if to.section else list(to.survey.asset.sections.all())
        )
    return fields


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


def _store(photo: Photo, file: "File[Any]") -> None:
    """The file goes first, so that no row ever lacks its original."""
    default_storage.save(photo.original_path, file)
    with transaction.atomic():
        check_open(pk=photo.survey_id)
        photo.save()
        for method in [photo.network.method] + [methods.ROAD_FINDER] * bool(photo.spacing_m):
            enqueue(Analysis(photo=photo, **runs.planned(photo.network, method, urgency=Job.FRESH)))
        Survey.objects.filter(photos=photo).update(stale=True)
        Network.changed(photo.network_id)


def _duplicate(name: str, to: Destination, twin: Photo) -> Receipt:
    if twin.survey is None and to.survey and not to.survey.is_signed:
        editing.move(Photo.objects.filter(pk=twin.pk), to.survey, to.section)
        twin.refresh_from_db()
        return Receipt("duplicate", _("Already uploaded, and now filed in this survey."), twin)
    if twin.survey is None:
        message = _("Already uploaded as %(name)s, and not filed yet.") % {"name": twin.name}
    else:
        where = {"name": twin.name, "asset": twin.survey.asset, "survey": twin.survey}
        message = _("Already uploaded as %(name)s: %(asset)s, %(survey)s.") % where
        if to.survey and to.survey != twin.survey:
            message += " " + _("To move it here, unfile it there first.")
    _note_skipped(name, to, message, twin)
    return Receipt("duplicate", message, twin)


def _refuse(name: str, to: Destination, cause: str) -> Receipt:
    _note_skipped(name, to, cause, None)
    return Receipt("refused", cause)


def _note_skipped(name: str, to: Destination, cause: str, twin: Photo | None) -> None:
    SkippedFile.objects.update_or_create(
        network=to.network, survey=to.survey, name=name, cause=cause, duplicate_of=twin
    )
    Network.changed(to.network.pk)
