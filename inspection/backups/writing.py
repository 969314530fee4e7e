"""Taking a backup while people and workers go on.

Most files are copied first, with no snapshot open. Then one is opened, and the few files that it adds are copied.
If one of those has gone meanwhile, a newer snapshot is tried. Rows are deleted before their files, so a file that a
newer snapshot still claims is truly missing.
"""

import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings

from inspection import standard_files
from inspection.backups import databases, stored
from inspection.backups.archive import DATABASE, FORMAT, LABEL, SUMS, BackupError, Label, Packer, sum_line
from inspection.backups.claims import Claim, claims
from inspection.backups.verifying import Fault
from inspection.models import Photo
from inspection.photo_files import sha256_of

MOST_ROUNDS = 50
LEDGER = """
CREATE TABLE copied (path TEXT UNIQUE, sha256 TEXT, round INTEGER);
CREATE TABLE absent (path TEXT PRIMARY KEY, since INTEGER);
CREATE TABLE faults (kind TEXT, path TEXT, owner TEXT);
"""


def write(path: Path, tell: Callable[[Fault], object] = lambda fault: None) -> Label:
    """`path` appears only once it is whole. A missing or changed file is told of, and does not stop the rest."""
    if path.exists():
        raise BackupError(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    databases.check_current()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".crackline-backup-") as name:
        draft = Path(name, "draft.zip")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w") as archive, closing(sqlite3.connect(Path(name, "ledger"))) as ledger:
                label = _fill(archive, ledger, Path(name, DATABASE))
                for row in ledger.execute("SELECT * FROM faults"):
                    tell(Fault(*row))
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
    return label


def _fill(archive: ZipFile, ledger: sqlite3.Connection, database: Path) -> Label:
    ledger.executescript(LEDGER)
    with Packer(archive) as packer:
        copier = _Copier(packer, ledger)
        copier.go_round()
        for _ in range(MOST_ROUNDS):
            with databases.snapshot():
                if copier.go_round():
                    databases.export(database)
                    photos = Photo.objects.count()
                    break
        else:
            raise BackupError("Files were deleted faster than they could be copied. Try again.")
    archive.write(database, DATABASE, ZIP_DEFLATED, compresslevel=1)
    with archive.open(SUMS, "w", force_zip64=True) as sums:
        for row in ledger.execute("SELECT path, sha256 FROM copied WHERE round = ? ORDER BY rowid", [copier.round]):
            sums.write(sum_line(*row).encode())
    label = Label(FORMAT, photos, faults=ledger.execute("SELECT count(*) FROM faults").fetchone()[0])
    archive.writestr(LABEL, msgspec.json.encode(label))
    return label


class _Copier:
    """What it has copied is noted on disk, with the last round that claimed it."""

    def __init__(self, packer: Packer, ledger: sqlite3.Connection) -> None:
        self.packer, self.ledger, self.round = packer, ledger, 0

    def go_round(self) -> bool:
        """Returns whether every claimed file is now copied, or was absent before this round began."""
        self.round += 1
        self.ledger.execute("DELETE FROM faults")
        unsettled = sum(not self._settle(claim) for claim in claims())
        for table in settings.STANDARDS_DIR.glob("*.toml"):  # one that was put there by hand is not in the storage
            if not self._held(path := f"{standard_files.FOLDER}/{table.name}"):
                with table.open("rb") as file:
                    self._add(path, file)
        return not unsettled

    def _settle(self, claim: Claim) -> bool:
        sha256 = self._held(claim.path)
        if not sha256 and (file := stored.fetch(claim.path)):
            with file:
                if claim.size_bytes not in (None, stored.size_of(file)):
                    return True
                sha256 = self._add(claim.path, file)
        if sha256:
            if claim.sha256 not in ("", sha256):
                self._note(Fault("changed", claim.path, claim.owner))
            return True
        if claim.owner:
            self._note(Fault("missing", claim.path, claim.owner))
        self.ledger.execute("INSERT OR IGNORE INTO absent VALUES (?, ?)", [claim.path, self.round])
        (since,) = self.ledger.execute("SELECT since FROM absent WHERE path = ?", [claim.path]).fetchone()
        return bool(since < self.round)

    def _held(self, path: str) -> str | None:
        self.ledger.execute("UPDATE copied SET round = ? WHERE path = ?", [self.round, path])
        row = self.ledger.execute("SELECT sha256 FROM copied WHERE path = ?", [path]).fetchone()
        return row[0] if row else None

    def _add(self, path: str, file: IO[bytes]) -> str:
        size_bytes, sha256 = stored.size_of(file), sha256_of(file)
        self.packer.add(path, file, size_bytes)
        if stored.size_of(file) != size_bytes:
            raise BackupError(f"{path} was being written while it was copied. Try again.")
        self.ledger.execute("INSERT INTO copied VALUES (?, ?, ?)", [path, sha256, self.round])
        return sha256

    def _note(self, fault: Fault) -> None:
        self.ledger.execute("INSERT INTO faults VALUES (?, ?, ?)", fault)
