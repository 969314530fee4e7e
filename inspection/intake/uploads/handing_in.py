"""A whole upload becomes a photo or a batch. After a crash at any point, doing it again adds nothing."""

import hashlib

from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.editing import photos as editing
from inspection.editing import scales
from inspection.intake.batches import receive_archive
from inspection.intake.photos import Destination, Receipt, receive
from inspection.intake.uploads import parts
from inspection.models import Asset, Photo
from inspection.models.batches import Batch
from inspection.models.uploads import Upload


def hand_in(upload: Upload) -> None:
    was_begun = upload.handed_in_at is not None
    if not was_begun:
        upload.handed_in_at = timezone.now()
        upload.save(update_fields=["handed_in_at"])
    (_hand_in_archive if upload.is_archive else _hand_in_photo)(upload, was_begun=was_begun)
    upload.save(update_fields=["result", "message", "photo", "link"])


def _hand_in_archive(upload: Upload, *, was_begun: bool) -> None:
    batch = _batch_before(upload) if was_begun else None
    if batch is None:
        to = Destination(upload.network, upload.survey, upload.section, upload.asset)
        with parts.opened(upload) as file:
            batch = receive_archive(file, to, by=upload.sender)
    upload.result, upload.link = Upload.Result.UNPACKING, batch.get_absolute_url()
    upload.message = _("The archive is here. Its receipt accounts for every file.")


def _batch_before(upload: Upload) -> Batch | None:
    """Another archive of that name may have come meanwhile, but then its own upload links to it."""
    since = upload.network.batches.filter(
        uploaded_by=upload.sender, name=upload.name, queued_at__gte=upload.handed_in_at
    )
    return next((batch for batch in since if not Upload.objects.filter(link=batch.get_absolute_url()).exists()), None)


def _hand_in_photo(upload: Upload, *, was_begun: bool) -> None:
    if was_begun and (photo := _stored_before(upload)):
        receipt = Receipt("stored", _("Stored."), photo)
    else:
        to = Destination(upload.network, upload.survey, upload.section if upload.survey else None)
        with parts.opened(upload) as file:
            receipt = receive(file, to, by=upload.sender, mm_per_px=upload.mm_per_px)
    upload.result, upload.message, upload.photo = receipt.outcome, receipt.message, receipt.photo
    upload.link = receipt.photo.get_absolute_url() if receipt.photo else ""
    if upload.asset and receipt.photo and not receipt.photo.survey_id:
        _file(upload, upload.asset)
        if receipt.outcome == "duplicate":
            upload.message = _("Already uploaded, and now filed in this survey.")


def _stored_before(upload: Upload) -> Photo | None:
    with parts.opened(upload) as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
    since = upload.network.photos.filter(uploaded_by=upload.sender, uploaded_at__gte=upload.handed_in_at)
    return since.filter(sha256=digest).first()


def _file(upload: Upload, asset: Asset) -> None:
    """Only now, so that a refused or duplicate file opens no empty survey."""
    this = Photo.objects.filter(pk=upload.photo_id or 0)
    (survey,) = editing.file_by_date(this, asset, upload.section, day=upload.day)
    if rig := survey.rig:
        editing.change_each(this.filter(mm_per_px=None), lambda photo: scales.if_usable(scales.from_rig, photo, rig))
