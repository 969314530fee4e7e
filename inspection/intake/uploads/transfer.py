"""The steps of an upload, from its opening to its end."""

import errno
import logging
import shutil
from contextlib import suppress
from datetime import timedelta
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import Timeout

from inspection.intake.uploads import parts
from inspection.intake.uploads.handing_in import hand_in
from inspection.models.uploads import KEPT_FOR, Upload, expiry

MAX_ARCHIVE_BYTES = 50 * 2**30
SPARE_BYTES = 64 * 2**20  # left for the database, which needs room to write a receipt
RENEW_AFTER = timedelta(hours=1)  # so that most pieces need no write to the database
CLEARED_AT_ONCE = 200

logger = logging.getLogger(__name__)


class TooLargeError(Exception):
    pass


def begin(upload: Upload) -> None:
    limit = MAX_ARCHIVE_BYTES if upload.is_archive else settings.MAX_PHOTO_BYTES
    if upload.size_bytes > limit:
        raise TooLargeError(_("The file is over the limit of %(size)d GB.") % {"size": limit // 2**30})
    _check_room(upload.size_bytes)
    upload.save()
    if not upload.size_bytes:
        settle(upload)


def add(upload: Upload, piece: IO[bytes], *, offset: int, length: int) -> None:
    with parts.locked(upload):
        if offset != (arrived := parts.offset_of(upload)):
            raise ValidationError(_("The upload goes on at byte %(offset)d.") % {"offset": arrived}, code="conflict")
        if offset + length > upload.size_bytes:
            raise TooLargeError(_("This is more than the length that the upload was opened with."))
        if length:
            _check_room(length)
            parts.append(upload, piece)
        if upload.expires_at < expiry() - RENEW_AFTER:
            upload.expires_at = expiry()
            upload.save(update_fields=["expires_at"])
        _end_if_whole(upload)


def settle(upload: Upload) -> int:
    """The number of bytes that have arrived. If that is all of them, the upload has its receipt."""
    with parts.locked(upload):
        _end_if_whole(upload)
        return parts.offset_of(upload)


def cancel(upload: Upload) -> None:
    """What was handed in already stays."""
    with parts.locked(upload):
        parts.remove(upload)
        Upload.objects.filter(pk=upload.pk).delete()


def clear_abandoned() -> None:
    """Forget the uploads that have expired. One that is whole is handed in first."""
    for upload in Upload.objects.filter(expires_at__lt=timezone.now())[:CLEARED_AT_ONCE]:
        try:
            settle(upload)
            cancel(upload)
        except (Timeout, Upload.DoesNotExist):
            continue
        except Exception:
            logger.exception("Upload %s could not be handed in, and is kept", upload.pk)
            Upload.objects.filter(pk=upload.pk).update(expires_at=expiry())
    _clear_orphans()


def _clear_orphans() -> None:
    """Locks, and the files of deleted networks."""
    for path in parts.FOLDER.iterdir():
        with suppress(FileNotFoundError, ValidationError):
            is_old = path.stat().st_mtime < (timezone.now() - KEPT_FOR).timestamp()
            if is_old and not Upload.objects.filter(pk=path.stem).exists():
                path.unlink()


def _end_if_whole(upload: Upload) -> None:
    if not upload.result and parts.offset_of(upload) == upload.size_bytes:
        hand_in(upload)
    if upload.result:
        parts.remove(upload)


def _check_room(size_bytes: int) -> None:
    if shutil.disk_usage(parts.FOLDER).free < size_bytes + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "No room for an upload")
