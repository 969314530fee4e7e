"""The file of an upload that has not ended yet."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from filelock import FileLock

from inspection.models.uploads import Upload

FOLDER: Path = settings.DATA_DIR / "uploads"
WAIT_SECONDS = 10


def path_of(upload: Upload) -> Path:
    return FOLDER / f"{upload.pk}.part"


def offset_of(upload: Upload) -> int:
    try:
        return upload.size_bytes if upload.result else path_of(upload).stat().st_size
    except FileNotFoundError:
        return 0


@contextmanager
def locked(upload: Upload) -> Iterator[None]:
    """The system frees the lock of a killed process. Raises `filelock.Timeout`, or `Upload.DoesNotExist`."""
    lock = path_of(upload).with_suffix(".lock")
    with FileLock(lock, timeout=WAIT_SECONDS):
        upload.refresh_from_db()
        yield
    if upload.result:  # whoever locks it from now on only reads
        lock.unlink(missing_ok=True)


def append(upload: Upload, piece: IO[bytes]) -> None:
    """All of the piece reaches the disk, or none of it."""
    offset = offset_of(upload)
    try:
        with path_of(upload).open("ab") as part:
            shutil.copyfileobj(piece, part)
            part.flush()
            os.fsync(part.fileno())
    except OSError:
        if path_of(upload).exists():
            os.truncate(path_of(upload), offset)
        raise


def remove(upload: Upload) -> None:
    path_of(upload).unlink(missing_ok=True)


class _Movable(File):
    def temporary_file_path(self) -> str:
        """Django's storage moves a file that has this method, instead of copying it."""
        return str(self.file.name)  # type: ignore[union-attr]


@contextmanager
def opened(upload: Upload) -> Iterator["File[Any]"]:
    """The storage gets a second name of the file to move, so that a crash cannot take the only one."""
    part, second = path_of(upload), Path(settings.FILE_UPLOAD_TEMP_DIR) / str(upload.pk)
    part.touch()
    second.unlink(missing_ok=True)
    try:
        second.hardlink_to(part)
    except OSError:  # this file system has no hard links
        file: File[Any] = File(part.open("rb"), upload.name)
    else:
        file = _Movable(second.open("rb"), upload.name)
    try:
        yield file
    finally:
        file.close()
        second.unlink(missing_ok=True)
