"""Checking the files against the records. Each fault is confirmed by a later snapshot, so people may go on working."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from posixpath import dirname
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.utils import timezone

from inspection.backups import databases, stored
from inspection.backups.archive import BackupError
from inspection.backups.claims import Claim, claims, owned
from inspection.models import Photo
from inspection.models.inventories import Inventory
from inspection.photo_files import sha256_of

ROOTS = ("photos", "batches", "models", "reports", Inventory.FOLDER)  # whatever else shares a bucket is not ours
ARRIVING = timedelta(hours=1)  # a file is stored before its row
OLD = timedelta(days=7)


class Fault(NamedTuple):
    kind: str
    path: str
    owner: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.path}" + (f" ({self.owner})" if self.owner else "")


def faults(*, delete_orphans: bool = False) -> Iterator[Fault]:
    """Those that are `missing`, `changed`, `orphaned`, or were old orphans and are now `deleted`."""
    databases.check_current()
    is_sound = True
    for fault in _damage():
        is_sound = False
        yield fault
    if delete_orphans and not (is_sound and Photo.objects.exists()):
        raise BackupError(
            "Nothing was deleted: with files amiss or no photo on record, this may be the wrong database."
        )
    for path in _orphans():
        if delete_orphans and _age(path) > OLD:
            stored.remove(path)
            yield Fault("deleted", path)
        else:
            yield Fault("orphaned", path)


def _damage() -> Iterator[Fault]:
    with closing(sqlite3.connect("")) as notes:  # a temporary file
        notes.execute("CREATE TABLE suspects (path TEXT PRIMARY KEY)")
        amiss = ((claim.path,) for claim in claims() if claim.owner and _check(claim))
        if notes.executemany("INSERT OR IGNORE INTO suspects VALUES (?)", amiss).rowcount < 1:
            return
        with databases.snapshot():
            for claim in claims():
                is_suspect = notes.execute("SELECT 1 FROM suspects WHERE path = ?", [claim.path]).fetchone()
                if is_suspect and claim.owner and (kind := _check(claim)):
                    yield Fault(kind, claim.path, claim.owner)


def _check(claim: Claim) -> str:
    if not claim.sha256:
        return "" if default_storage.exists(claim.path) else "missing"
    if (file := stored.fetch(claim.path)) is None:
        return "missing"
    with file:
        return "" if sha256_of(file) == claim.sha256 else "changed"


def _orphans() -> Iterator[str]:
    """Files that had no owner either before or after the storage was listed."""
    with closing(sqlite3.connect("")) as notes:
        notes.executescript("CREATE TABLE owned (name TEXT PRIMARY KEY); CREATE TABLE files (path TEXT, folder TEXT)")
        _note_owned(notes)
        listed = ((path, dirname(path)) for root in ROOTS for path in stored.walk(root))
        notes.executemany("INSERT INTO files VALUES (?, ?)", listed)
        _note_owned(notes)
        for (path,) in notes.execute("SELECT path FROM files WHERE path NOT IN owned AND folder NOT IN owned"):
            if _age(path) > ARRIVING:
                yield path


def _note_owned(notes: sqlite3.Connection) -> None:
    with databases.snapshot():
        notes.executemany("INSERT OR IGNORE INTO owned VALUES (?)", zip(owned()))


def _age(path: str) -> timedelta:
    """None at all for one that has just gone."""
    try:
        return timezone.now() - default_storage.get_modified_time(path)
    except Exception:
        if default_storage.exists(path):
            raise
        return timedelta()
