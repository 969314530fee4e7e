"""Where a photo's files lie in Django's storage."""

import hashlib
import math
from contextlib import suppress
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from inspection.models import Photo

TILE_PX = 1024


def top_level(photo: Photo) -> int:
    return max(0, math.ceil(math.log2(max(photo.width_px, photo.height_px) / TILE_PX)))


def tile_path(photo: Photo, level: int, column: int, row: int) -> str:
    return f"{photo.folder}/tile_{level}_{column}_{row}.jpg"


def thumbnail_path(photo: Photo) -> str:
    return f"{photo.folder}/thumbnail.jpg"


def paths_in(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]


def replace(path: str, content: bytes) -> None:
    default_storage.delete(path)
    default_storage.save(path, ContentFile(content))


def delete_folder(folder: str) -> None:
    with suppress(OSError):  # gone already, or a worker is still writing there and will remove it itself
        for path in paths_in(folder):
            default_storage.delete(path)
        default_storage.delete(folder)


def sha256_of(file: Any) -> str:
    """Of the whole of an open file, which is left at its start."""
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256")
    file.seek(0)
    return digest.hexdigest()
