"""The ways in which a batch begins."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from inspection import photo_files
from inspection.editing.signing import check_open
from inspection.intake.batches import screening, sources
from inspection.intake.filing import Destination
from inspection.models import Job, Network, User
from inspection.models.batches import LINES_AT_ONCE, Batch, BatchFile
from inspection.queues import leases
from inspection.queues.waking import enqueue


def receive_archive(file: "File[Any]", to: Destination, *, by: User | None, **settings: Any) -> Batch:
    """Keep the ZIP for a worker to open. Whatever is wrong with it goes on its receipt."""
    batch = _new(file.name or "photos.zip", to, by, **settings)
    try:
        default_storage.save(batch.archive_path, file)
        with transaction.atomic():
            enqueue(batch)
            Network.changed(to.network.pk)
    except Exception:
        photo_files.delete_folder(batch.folder)
        raise
    return batch


@transaction.atomic
def take_path(path: Path, to: Destination, **settings: Any) -> Batch:
    """A folder or ZIP that is read where it lies, and never changed. The caller holds the job's lease."""
    check_open(pk=to.survey.pk if to.survey else None)
    batch = _new(path.name, to, None, source=Batch.Source.PATH, path=str(path), **settings)
    batch.save()
    leases.take(batch)
    return batch


def expect_files(name: str, files: Sequence[tuple[str, int]], to: Destination, *, by: User, **settings: Any) -> Batch:
    """A folder whose files, given by path and size, are to be sent. The same folder again goes on where it was."""
    sources.check_count(len(files))
    check_open(pk=to.survey.pk if to.survey else None)
    found = {"listing": hashlib.sha256(ascii((name, files, to, sorted(settings.items()))).encode()).hexdigest()}
    begun = to.network.batches.filter(stage=Batch.Stage.SENDING, uploaded_by=by, asset=to.on_asset, survey=to.survey)
    batch = begun.filter(found__listing=found["listing"]).first()
    if batch is None:
        waits = {"source": Batch.Source.FILES, "stage": Batch.Stage.SENDING, "state": Job.State.DONE}
        batch = _new(name, to, by, found=found, **waits, **settings)
        batch.save()
    lines = [
        BatchFile(batch=batch, number=number, path=sources.tidy(path), size_bytes=size_bytes)
        for number, (path, size_bytes) in enumerate(files)
    ]
    for start in range(0, len(lines), LINES_AT_ONCE):
        BatchFile.objects.bulk_create(lines[start : start + LINES_AT_ONCE], ignore_conflicts=True)
    Network.changed(to.network.pk)
    return batch


def wanted(batch: Batch) -> list[int]:
    """The numbers of the files still to be sent. Those that their name or size rules out never are."""
    if batch.stage != Batch.Stage.SENDING:
        return []
    arrived: set[str] = set()
    with suppress(FileNotFoundError):
        arrived = set(photo_files.paths_in(batch.folder))
    return [
        number
        for number, path, size_bytes in batch.files.values_list("number", "path", "size_bytes")
        if batch.sent_path(number) not in arrived
        and screening.screen(path, size_bytes or 0)[0] == BatchFile.Outcome.WAITING
    ]


def receive_file(batch: Batch, number: int, file: "File[Any]") -> None:
    if batch.stage != Batch.Stage.SENDING:
        raise ValidationError(_("This import takes no more files."), code="conflict")
    if not batch.files.filter(number=number, size_bytes=file.size).exists():
        raise ValidationError(_("No file of this number and size was announced."))
    default_storage.delete(batch.sent_path(number))
    try:
        default_storage.save(batch.sent_path(number), file)
    except OSError:
        default_storage.delete(batch.sent_path(number))
        raise


def _new(name: str, to: Destination, by: User | None, **fields: Any) -> Batch:
    place = {"network": to.network, "asset": to.on_asset, "survey": to.survey, "section": to.section}
    return Batch(name=sources.tidy(name)[-255:], uploaded_by=by, urgency=Batch.TURN_URGENCY, **place, **fields)
