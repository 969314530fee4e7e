"""A backup is one ZIP file: a snapshot of the database, the files of the photos and models that it lists, and
the agency's own standards."""

import hashlib
import shutil
import sqlite3
import tempfile
import uuid
import zipfile
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

from inspection import photo_files
from inspection.models import Job, ModelVersion, Photo

DATABASE = "crackline.sqlite3"


class BackupError(Exception):
    pass


def write(path: Path) -> int:
    """Safe while the server runs. `path` appears only once it is whole. Returns the number of photos."""
    if not (settings.DATA_DIR / DATABASE).exists():
        raise BackupError(f"There is no Crackline data in {settings.DATA_DIR}. Is CRACKLINE_DATA_DIR set?")
    if path.exists():
        raise BackupError(f"{path} exists already. Name a new file.")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        snapshot, draft = Path(scratch) / DATABASE, Path(scratch) / "draft.zip"
        with closing(sqlite3.connect(settings.DATA_DIR / DATABASE)) as live, closing(sqlite3.connect(snapshot)) as copy:
            live.backup(copy)
        photos = _photos_in(snapshot)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.write(snapshot, DATABASE)
            for photo in photos:
                _add_files(archive, photo)
            for version in _versions_in(snapshot):
                _add(archive, photo_files.paths_in(version.folder))
            for table in settings.STANDARDS_DIR.glob("*.toml"):
                archive.write(table, f"standards/{table.name}")
        draft.rename(path)
    return len(photos)


def _add_files(archive: zipfile.ZipFile, photo: Photo) -> None:
    """A worker may be replacing an unanalysed photo's tiles, and will make them again after a restore."""
    try:
        _add(archive, photo_files.paths_in(photo.folder) if photo.analysis_id else [photo.original_path])
    except FileNotFoundError as error:
        raise BackupError(f"A file of {photo.name} is missing. If it was just deleted, try again.") from error


def _add(archive: zipfile.ZipFile, paths: list[str]) -> None:
    for name in paths:
        with default_storage.open(name) as file, archive.open(f"files/{name}", "w") as member:
            shutil.copyfileobj(file, member)


def restore(path: Path) -> int:
    """Every original is checked against its hash before anything is put in place."""
    target, files = settings.DATA_DIR / DATABASE, Path(settings.MEDIA_ROOT)
    if (target.exists() and target.stat().st_size) or files.exists():
        raise BackupError(f"{settings.DATA_DIR} holds data already. Restore into an empty CRACKLINE_DATA_DIR.")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        unpacked = Path(scratch)
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(unpacked)
            photos = _photos_in(unpacked / DATABASE)
        except (zipfile.BadZipFile, sqlite3.DatabaseError) as error:
            raise BackupError(f"{path} is not a whole Crackline backup: {error}.") from error
        for photo in photos:
            with (unpacked / "files" / photo.original_path).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != photo.sha256:
                    raise BackupError(f"The backup's copy of {photo.name} is damaged.")
        for name, folder in ("files", files), ("standards", settings.STANDARDS_DIR):
            if (unpacked / name).exists():
                shutil.copytree(unpacked / name, folder, copy_function=shutil.move, dirs_exist_ok=True)
        (unpacked / DATABASE).rename(target)
    return len(photos)


def _photos_in(database: Path) -> list[Photo]:
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        rows = connection.execute(f"SELECT key, name, extension, sha256, analysis_id FROM {Photo._meta.db_table}")
        return [Photo(**dict(row) | {"key": uuid.UUID(row["key"])}) for row in rows]


def _versions_in(database: Path) -> list[ModelVersion]:
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute(
            f"SELECT key FROM {ModelVersion._meta.db_table} WHERE state = ?", [Job.State.DONE.value]
        )
        return [ModelVersion(key=uuid.UUID(key)) for (key,) in rows]
