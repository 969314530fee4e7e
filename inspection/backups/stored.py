"""Files in the storage, on disk or in S3, any of which may be deleted while it is looked at."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO

from django.core.files.storage import FileSystemStorage, default_storage

from inspection import photo_files


def paths_in(folder: str) -> list[str]:
    try:
        return photo_files.paths_in(folder)
    except FileNotFoundError:
        return []


def walk(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in names if name != ".")
        for name in folders:
            yield from walk(f"{folder}/{name}")


def fetch(path: str) -> IO[bytes] | None:
    """The open file, which a deletion no longer affects, or None if there is none."""
    try:
        file: IO[bytes] = default_storage.open(path)
        file.seek(0)  # S3's is downloaded at its first use
    except FileNotFoundError:
        return None
    except Exception:
        if default_storage.exists(path):
            raise
        return None
    return file


def size_of(file: IO[bytes]) -> int:
    file.seek(0, os.SEEK_END)
    size_bytes = file.tell()
    file.seek(0)
    return size_bytes


def remove(path: str) -> None:
    """With its own folder, if that is left empty."""
    default_storage.delete(path)
    if isinstance(default_storage, FileSystemStorage):
        with suppress(OSError):
            default_storage.delete(str(PurePosixPath(path).parent))
