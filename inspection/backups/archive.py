"""The layout of a backup's ZIP file.

A ZIP's directory is kept in memory, so the files that come by the million go into TAR packs inside it.
"""

import shutil
import tarfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO
from zipfile import ZipFile

import msgspec

FORMAT = 1  # raise it with each release that changes this layout or adds a migration: see tests/upgrade
DATABASE, SUMS, LABEL = "crackline.sqlite3", "SHA256SUMS", "backup.json"
LOOSE, PACKS = "files/", "packs/"
PACKED = ("photos/", "batches/")
FILES_PER_PACK = 5000


class BackupError(Exception):
    pass


class Label(msgspec.Struct):
    format: int
    photos: int
    faults: int  # files that were missing or changed when it was written


class Packer(ExitStack):
    """Adds files to a ZIP. Nothing else may be written to the ZIP until this is closed."""

    def __init__(self, archive: ZipFile) -> None:
        super().__init__()
        self.archive, self.room = archive, 0

    def add(self, path: str, file: IO[bytes], size_bytes: int) -> None:
        is_packed = path.startswith(PACKED)
        if not (is_packed and self.room):
            self.close()
            self.room = 0
        if not is_packed:
            with self.archive.open(LOOSE + path, "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
            return
        if not self.room:
            name = f"{PACKS}{len(self.archive.infolist()):06}.tar"
            member = self.enter_context(self.archive.open(name, "w", force_zip64=True))
            self.pack = self.enter_context(tarfile.open(fileobj=member, mode="w|"))  # noqa: SIM115
            self.room = FILES_PER_PACK
        entry = tarfile.TarInfo(LOOSE + path)
        entry.size, entry.mtime = size_bytes, int(time.time())
        self.pack.addfile(entry, file)
        self.room -= 1


def files_in(archive: ZipFile) -> Iterator[tuple[str, IO[bytes]]]:
    """In the order in which they were added. Each can be read until the next is asked for."""
    for entry in archive.infolist():
        with archive.open(entry) as member:
            if entry.filename.startswith(LOOSE):
                yield entry.filename.removeprefix(LOOSE), member
            elif entry.filename.startswith(PACKS):
                with tarfile.open(fileobj=member, mode="r|") as pack:
                    for packed in pack:
                        if packed.isfile() and (file := pack.extractfile(packed)):
                            yield packed.name.removeprefix(LOOSE), file


def sum_line(path: str, sha256: str) -> str:
    """As `sha256sum` writes it."""
    return f"{sha256}  {LOOSE}{path}\n"


def sums_in(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """The path and hash of each file that the database owns, in the order of `files_in`."""
    with archive.open(SUMS) as lines:
        for line in lines:
            sha256, _, path = line.decode().rstrip("\n").partition(f"  {LOOSE}")
            yield path, sha256
