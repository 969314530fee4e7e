"""The job that takes a batch in, a few seconds at a time. Its receipt is all that it needs to go on after a kill."""

import logging
import time
from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from inspection import photo_files
from inspection.intake.batches import sources
from inspection.intake.batches.listing import Found, Listing
from inspection.intake.batches.manifests import Places
from inspection.intake.batches.storing import Storer, destination
from inspection.intake.photos import Receipt
from inspection.models import Job, Network
from inspection.models.batches import LINES_AT_ONCE, Batch, BatchFile
from inspection.queues import leases

Outcome = BatchFile.Outcome

TURN_SECONDS = 5
logger = logging.getLogger(__name__)


def run(batch: Batch, *, seconds: float = TURN_SECONDS) -> None:
    """It ends finished, stopped, waiting for an answer, or queued for another turn."""
    try:
        if batch.stage == Batch.Stage.LISTING:
            _list(batch)
        if batch.stage == Batch.Stage.ASKING:
            leases.finish(batch)
        elif _store(batch, seconds):
            photo_files.delete_folder(batch.folder)
            leases.finish(batch, stage=Batch.Stage.FINISHED)
        else:
            leases.note(batch, state=Job.State.QUEUED, lease=None, attempts=0)
    except leases.LeaseLostError:
        return
    except OSError as error:  # a full disk or a lost share is no fault of the file in hand
        logger.warning("Batch %s stopped: %s", batch.pk, error)
        cause = _("The server could not read or write a file: %(cause)s.") % {"cause": error.strerror or error}
        leases.fail(batch, cause, retry=False)
    Network.changed(batch.network_id)


def _list(batch: Batch) -> None:
    try:
        with sources.entries_of(batch) as entries:
            if not entries:
                raise ValidationError(_("This holds no files."))
            listing = Listing(batch, entries)
            lines, found = listing.lines, listing.read(Places(destination(batch)))
        if listing.track:
            photo_files.replace(batch.track_path, listing.track.fixes.tobytes())
    except ValidationError as error:
        whole = BatchFile(batch=batch, number=0, path=batch.name, outcome=Outcome.REFUSED, message=error.messages[0])
        lines, found = [whole], Found()
    for start in range(0, len(lines), LINES_AT_ONCE):
        with transaction.atomic():
            leases.note(batch, error="")
            BatchFile.objects.bulk_create(
                lines[start : start + LINES_AT_ONCE],
                update_conflicts=True,
                unique_fields=["batch", "number"],
                update_fields=["outcome", "message", "told"],
            )
    is_open = any(line.outcome == Outcome.WAITING for line in lines)
    has_question = is_open and any(map(found.get, ("asks", "unreadable", "faults")))
    batch.found, batch.stage = found, Batch.Stage.ASKING if has_question else Batch.Stage.STORING
    leases.note(batch, found=batch.found, stage=batch.stage, attempts=1)
    batch.attempts = 1


def _store(batch: Batch, seconds: float) -> bool:
    """Returns whether every file is now accounted for."""
    waiting, storer = batch.files.filter(outcome=Outcome.WAITING), Storer(batch)
    if batch.attempts == leases.MOST_ATTEMPTS and (line := next(_each(batch), None)):
        cause = _("Reading this file stopped Crackline twice, perhaps for lack of memory. Upload it by itself.")
        storer.record(line, Receipt("refused", cause))
    if not waiting.exists():
        return True
    with sources.entries_of(batch) as entries:
        by_path, turn_ends = {entry.path: entry for entry in entries}, time.monotonic() + seconds
        for line in _each(batch):
            is_in_place = line.number < len(entries) and entries[line.number].path == line.path
            if entry := entries[line.number] if is_in_place else by_path.get(line.path):
                storer.store(line, entry)
            else:
                storer.record(line, Receipt("refused", _("The file has left its folder since the import began.")))
            if time.monotonic() > turn_ends:
                break
    return not waiting.exists()


def _each(batch: Batch) -> Iterator[BatchFile]:
    """Those with a manifest's row go first: a stray copy that came before would make the named file a duplicate."""
    waiting = batch.files.filter(outcome=Outcome.WAITING)
    for part in waiting.filter(told__isnull=False), waiting:
        while lines := list(part[:100]):
            yield from lines
