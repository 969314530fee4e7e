"""A whole upload becomes a photo or a batch. After a crash at any point, doing it again adds nothing."""

from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.intake import filing
from inspection.intake.batches import receive_archive
from inspection.intake.photos import Destination, Handling, Receipt, admit, note_skipped
from inspection.intake.uploads import parts
from inspection.models.batches import Batch
from inspection.models.uploads import Upload


def hand_in(upload: Upload) -> None:
    to = Destination(upload.network, upload.survey, upload.section, upload.asset)
    (_hand_in_archive if upload.is_archive else _hand_in_photo)(upload, to)


def _hand_in_photo(upload: Upload, to: Destination) -> None:
    """The receipt is written in the transaction that saves the photo."""

    def record(receipt: Receipt) -> None:
        note_skipped(upload.name, to, receipt)
        upload.result, upload.message, upload.photo = receipt.outcome, receipt.message, receipt.photo
        upload.link = receipt.photo.get_absolute_url() if receipt.photo else ""
        upload.handed_in_at = timezone.now()
        upload.save(update_fields=["result", "message", "photo", "link", "handed_in_at"])

    with parts.opened(upload) as file:
        admit(file, to, Handling.single(to, filing.Told(upload.mm_per_px, day=upload.day), record), by=upload.sender)


def _hand_in_archive(upload: Upload, to: Destination) -> None:
    """Storing it may take too long for a transaction, so the attempt is noted first."""
    batch = _batch_before(upload) if upload.handed_in_at else None
    if batch is None:
        upload.handed_in_at = timezone.now()
        upload.save(update_fields=["handed_in_at"])
        with parts.opened(upload) as file:
            batch = receive_archive(file, to, by=upload.sender)
    upload.result, upload.link = Upload.Result.UNPACKING, batch.get_absolute_url()
    upload.message = _("The archive is here. Its receipt accounts for every file.")
    upload.save(update_fields=["result", "message", "link"])


def _batch_before(upload: Upload) -> Batch | None:
    """Another archive of that name may have come meanwhile, but then its own upload links to it."""
    since = upload.network.batches.filter(
        uploaded_by=upload.sender, name=upload.name, queued_at__gte=upload.handed_in_at
    )
    return next((batch for batch in since if not Upload.objects.filter(link=batch.get_absolute_url()).exists()), None)
