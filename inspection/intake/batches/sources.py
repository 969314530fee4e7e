"""Where a batch's files are read from: a ZIP, a folder on the server, or files uploaded one by one."""

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Never

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from inspection.models.batches import LONGEST_PATH, MOST_FILES, Batch, BatchFile

LARGEST_DIRECTORY_BYTES = 50 * 10**6
MOST_SWELLING = 100  # photos are packed already, and shrink by a few percent
IN_MEMORY_BYTES = 32 * 10**6
_IS_ENCRYPTED, _IS_UTF_8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Entry:
    """Opening it gives a seekable stream, or raises a ValidationError with the cause."""

    path: str
    size_bytes: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def entries_of(batch: Batch) -> Iterator[list[Entry]]:
    """The same each time. A source that is refused as a whole raises a ValidationError."""
    if batch.source == Batch.Source.FILES:
        lines = batch.files.exclude(outcome=BatchFile.Outcome.MISSING).values_list("number", "path", "size_bytes")
        yield [Entry(path, size or 0, partial(_open_sent, batch, number, size)) for number, path, size in lines]
    elif batch.source == Batch.Source.PATH and Path(batch.path).is_dir():
        found = list(islice(_walk(Path(batch.path)), MOST_FILES + 1))
        check_count(len(found))
        yield found
    else:
        is_local = batch.source == Batch.Source.PATH
        with Path(batch.path).open("rb") if is_local else default_storage.open(batch.archive_path) as stream:
            yield _members(stream)


def check_count(files: int) -> None:
    if files > MOST_FILES:
        raise ValidationError(_("This holds over %(limit)s files. Split it.") % {"limit": f"{MOST_FILES:,}"})


def tidy(path: str) -> str:
    """A name to show and to match by. It never names a file on the server."""
    parts = re.sub(r"\s", " ", unicodedata.normalize("NFC", path)).replace("\\", "/").split("/")
    joined = "/".join(part for part in parts if part not in ("", "."))
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in joined)[-LONGEST_PATH:] or "\ufffd"


def _members(stream: Any) -> list[Entry]:
    try:
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]  # ZipFile would load any directory whole
        if end and end[zipfile._ECD_SIZE] > LARGEST_DIRECTORY_BYTES:  # type: ignore[attr-defined]
            check_count(MOST_FILES + 1)
        archive = zipfile.ZipFile(stream)
    except _DAMAGE:
        raise ValidationError(_("This is not a ZIP, or it was cut short. Pack or copy it again.")) from None
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    check_count(len(members))
    packed, unpacked = stream.seek(0, os.SEEK_END), sum(member.file_size for member in members)
    if unpacked > max(MOST_SWELLING * packed, settings.MAX_PHOTO_BYTES):
        raise ValidationError(_("This ZIP would unpack to over 100 times its size, which photos never do."))
    return [Entry(tidy(_name(member)), member.file_size, partial(_unpacked, archive, member)) for member in members]


def _name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without setting the flag that says so."""
    if not member.flag_bits & _IS_UTF_8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


@contextmanager
def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    if member.flag_bits & _IS_ENCRYPTED:
        _refuse(_("The file is encrypted. Pack it again without a password."))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # only these unpack in bounded steps
        _refuse(_("The file is packed by an unusual method. Pack it again as an ordinary ZIP (Deflate)."))
    damaged = _("The ZIP is damaged at this file. Pack or copy it again.")
    if member.header_offset < 0:
        _refuse(damaged)
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.FILE_UPLOAD_TEMP_DIR)) as copy:
        try:
            with archive.open(member) as packed:
                shutil.copyfileobj(packed, copy)
        except _DAMAGE:
            _refuse(damaged)
        copy.seek(0)
        yield copy


def _walk(top: Path) -> Iterator[Entry]:
    for path in sorted(top.iterdir()):
        yield from _within(path, top)


def _within(path: Path, top: Path) -> Iterator[Entry]:
    """What cannot be entered or measured is listed as a file, and so refused with its cause."""
    children, size_bytes = None, 0
    with suppress(OSError):
        size_bytes = path.stat().st_size
        children = sorted(path.iterdir()) if path.is_dir() and not path.is_symlink() else None
    if children is None:
        yield Entry(tidy(path.relative_to(top).as_posix()), size_bytes, partial(_open_local, path))
    for child in children or ():
        yield from _within(child, top)


def _open_local(path: Path) -> IO[bytes]:
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            _refuse(_("This is not a file: it may be a link, or a folder that cannot be opened."))
        return path.open("rb")
    except OSError as error:
        _refuse(_("The file cannot be opened: %(cause)s.") % {"cause": error.strerror})


def _open_sent(batch: Batch, number: int, size_bytes: int | None) -> Any:
    path = batch.sent_path(number)
    if not default_storage.exists(path) or default_storage.size(path) != size_bytes:
        _refuse(_("The file did not arrive. Choose the folder again: nothing is stored twice."))
    return default_storage.open(path)


def _refuse(cause: str) -> Never:
    raise ValidationError(cause) from None
