"""What a person does to a batch that has begun: answer it, set it going again, or call it off."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import photo_files
from inspection.models import Job, Network
from inspection.models.batches import LINES_AT_ONCE, Batch, BatchFile
from inspection.queues.waking import wake


def answer(batch: Batch, *, ignore_track: bool = False, **answers: Any) -> None:
    """`answers` are fields of the batch. A track is used only with the clock offset that a person gives."""
    if batch.stage != Batch.Stage.ASKING:
        raise ValidationError(_("This import is not waiting for an answer."), code="conflict")
    asks = batch.found["asks"]
    if (rig := answers.get("rig")) and rig.network_id != batch.network_id:
        raise ValidationError({"rig": _("That rig is in another network.")})
    if "station_unit" in asks and not answers.get("station_unit"):
        raise ValidationError({"station_unit": _("The manifest does not name the unit of its stations. Give it.")})
    if ignore_track:
        answers["clock_offset_s"] = None
    elif "clock_offset_s" in asks:
        _check_clock(batch, answers.get("clock_offset_s"))
    _requeue(batch, stage=Batch.Stage.STORING, **answers)


def go_on(batch: Batch) -> None:
    """With the files that have arrived, or after whatever stopped it has been mended."""
    if batch.stage == Batch.Stage.SENDING:
        _requeue(batch, stage=Batch.Stage.LISTING)
    elif batch.has_stopped:
        _requeue(batch)


def cancel(batch: Batch, cause: str = "") -> None:
    """Photos that are stored stay. It is stopped first, so that if this is cut short it can be done again."""
    cause = cause or _("The import was cancelled.")
    this = Batch.objects.filter(pk=batch.pk).exclude(stage=Batch.Stage.FINISHED)
    if not this.update(state=Job.State.FAILED, lease=None, error=cause):
        return
    refused = {"outcome": BatchFile.Outcome.REFUSED, "message": cause}
    batch.files.get_or_create(number=0, defaults={"path": batch.name, **refused})
    waiting = batch.files.filter(outcome=BatchFile.Outcome.WAITING).values_list("pk", flat=True)
    while some := list(waiting[:LINES_AT_ONCE]):
        BatchFile.objects.filter(pk__in=some).update(**refused)
    photo_files.delete_folder(batch.folder)
    this.update(state=Job.State.DONE, stage=Batch.Stage.FINISHED, error="", finished_at=timezone.now())
    Network.changed(batch.network_id)
    batch.refresh_from_db()


def _check_clock(batch: Batch, offset_s: float | None) -> None:
    (first_s, last_s), camera_s = batch.found["track_s"], batch.found["camera_s"]
    if offset_s is None:
        cause = _("Say how far the camera's clock is ahead of the track's, or do without the track.")
    elif camera_s and (camera_s[0] - offset_s > last_s or camera_s[-1] - offset_s < first_s):
        cause = _("With this offset, the photos were taken outside the time of the track.")
    else:
        return
    raise ValidationError({"clock_offset_s": cause})


@transaction.atomic
def _requeue(batch: Batch, **fields: Any) -> None:
    """Of two people who act at once, the first counts."""
    idle = Batch.objects.filter(pk=batch.pk, stage=batch.stage)
    if not idle.update(state=Job.State.QUEUED, lease=None, attempts=0, error="", finished_at=None, **fields):
        raise ValidationError(_("Someone else has just done this."), code="conflict")
    Network.changed(batch.network_id)
    transaction.on_commit(lambda: wake(batch.queue), robust=True)
    batch.refresh_from_db()
