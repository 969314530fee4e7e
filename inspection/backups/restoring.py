"""Reading a backup into an installation that has no records. The files go first, and then all rows at once."""

import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import DEFAULT_DB_ALIAS, connection
from filelock import Timeout

from inspection import standard_files
from inspection.backups import databases, stored
from inspection.backups.archive import DATABASE, FORMAT, LABEL, BackupError, Label, files_in, sums_in
from inspection.jobs import processes, runner
from inspection.models import Network, User, Worker
from inspection.photo_files import sha256_of
from inspection.queues import leases

DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, EOFError, KeyError, UnicodeError, msgspec.DecodeError)
NEWER = "A newer version of Crackline wrote this backup. Upgrade first."


def restore(path: Path) -> Label:
    """If it fails, whatever it has written is taken away again. It never changes a file that was there before."""
    _check_empty()
    try:
        with (
            processes.server_lock(),
            ZipFile(path) as archive,
            tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="restoring-") as scratch,
        ):
            label = msgspec.json.decode(archive.read(LABEL), type=Label)
            with databases.opened(Path(archive.extract(DATABASE, scratch))) as alias:
                if label.format > FORMAT or databases.is_newer(alias):
                    raise BackupError(NEWER)
                databases.migrate(alias)
                with _undone_on_failure(Path(scratch, "written")) as written:
                    _put_files(archive, written)
                    _put_rows(alias)
    except Timeout:
        raise BackupError(f"Crackline is running on {settings.DATA_DIR}. Stop it first.") from None
    except DAMAGE as error:
        raise BackupError(f"{path} is not a whole Crackline backup: {error}.") from error
    standard_files.fetch()
    return label


def _check_empty() -> None:
    present = connection.introspection.table_names()
    if any(model._meta.db_table in present and model._base_manager.exists() for model in (User, Network)):
        place = "The database" if settings.IS_TEAM else settings.DATA_DIR
        raise BackupError(f"{place} holds data already. Restore into an empty installation.")


@contextmanager
def _undone_on_failure(journal: Path) -> Iterator[IO[str]]:
    """Gives a list, on disk, for the path of each file that is about to be written."""
    with journal.open("w+", buffering=1, encoding="utf-8") as written:
        try:
            yield written
        except BaseException:
            with journal.open(encoding="utf-8") as paths:
                for path in paths:
                    stored.remove(path.rstrip("\n"))
            raise


def _put_files(archive: ZipFile, written: IO[str]) -> None:
    files = files_in(archive)
    for path, sha256 in sums_in(archive):
        # Those that are passed over were deleted while the backup was being written.
        source = next((file for name, file in files if name == path), None)
        if source is None:
            raise BackupError(f"The backup lacks {path}.")
        if there := stored.fetch(path):
            with there:
                if sha256_of(there) != sha256:
                    raise BackupError(f"The storage holds another {path} already. Move it away first.")
            continue
        with TemporaryUploadedFile("restored", None, None, None) as draft:
            shutil.copyfileobj(source, draft)
            if sha256_of(draft) != sha256:
                raise BackupError(f"The backup's copy of {path} is damaged.")
            written.write(f"{path}\n")
            default_storage.save(path, draft)


def _put_rows(alias: str) -> None:
    databases.migrate(DEFAULT_DB_ALIAS)
    with databases.copying(alias, DEFAULT_DB_ALIAS):
        _check_empty()
        databases.replace_rows(alias, DEFAULT_DB_ALIAS)
        Session.objects.all().delete()
        Worker.objects.all().delete()
        for model in runner.KINDS:
            for worker in set(leases.running(model).values_list("worker", flat=True)):
                leases.hand_back(model, worker)
