"""Trained weights lie in Django's storage. Runtimes need a local file, so each host keeps a copy."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

from detection import methods
from inspection import photo_files
from inspection.models import ModelVersion


def weights_of(method: str, trained: ModelVersion | None) -> Path:
    return local_copy(trained) if trained else methods.shipped_weights(method)


def version_of(method: str, trained: ModelVersion | None) -> str:
    return trained.version if trained else methods.version_of(methods.shipped_weights(method))


def local_copy(trained: ModelVersion) -> Path:
    folder = _cache(trained)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            for path in photo_files.paths_in(trained.folder):
                with default_storage.open(path) as file:
                    (draft / Path(path).name).write_bytes(file.read())
            with suppress(OSError):  # another process was quicker
                draft.rename(folder)
    return folder / trained.file_name


def workshop(trained: ModelVersion) -> Path:
    """Where its training keeps photos and checkpoints until it ends."""
    return Path(settings.DATA_DIR, "cache", "training", trained.key.hex)


def store(trained: ModelVersion, weights: Path) -> None:
    for path in weights.parent.glob(f"{weights.stem}.*"):
        photo_files.replace(f"{trained.folder}/{path.name}", path.read_bytes())


def delete(trained: ModelVersion) -> None:
    photo_files.delete_folder(trained.folder)
    for folder in _cache(trained), workshop(trained):
        shutil.rmtree(folder, ignore_errors=True)


def _cache(trained: ModelVersion) -> Path:
    return Path(settings.DATA_DIR, "cache", trained.folder)
