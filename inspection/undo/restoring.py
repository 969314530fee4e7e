"""Plays a deletion's steps backwards, one in each transaction."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading
from inspection.editing.placing import UNPLACED
from inspection.editing.signing import check_open
from inspection.models import Asset, Network, Photo, Section, Survey
from inspection.models.trail import Deletion, Entry, KeptPart
from inspection.trail import actors, recording
from inspection.undo import rows
from inspection.undo.removing import photos_of, record_of, to_the_end

BEFORE_PURGING = (Deletion.State.DELETING, Deletion.State.KEPT, Deletion.State.RESTORING)


def undo(deletion: Deletion) -> Asset | Survey:
    """Every clash is looked for first, so that a refusal changes nothing."""
    for pk in deletion.parts.values_list("pk", flat=True):
        if part := KeptPart.objects.filter(pk=pk).first():
            _check(rows.unpack(part)[0], deletion)
    with transaction.atomic():
        this = Deletion.objects.filter(pk=deletion.pk, state__in=BEFORE_PURGING)
        if not this.update(state=Deletion.State.RESTORING, moved_at=timezone.now()):
            raise _clash(_("This has just expired, or been brought back by someone else."))
        if record_of(deletion) is None:
            with actors.unrecorded():
                _step(deletion)
        if (record := record_of(deletion)) is None:
            raise _clash(_("What this belonged to is deleted. Bring that back first."))
        recording.note(Entry.Action.RESTORED, record)
    go_on(deletion)
    return record


def go_on(deletion: Deletion) -> None:
    to_the_end(_step, deletion)


def _step(deletion: Deletion) -> bool:
    """Returns whether there is more to do."""
    try:
        with transaction.atomic():
            this = Deletion.objects.filter(pk=deletion.pk, state=Deletion.State.RESTORING)
            if not this.update(moved_at=timezone.now()):
                return False
            if part := deletion.parts.order_by("pk").last():
                _put_back(part, deletion)
            else:
                _regrade(deletion)
                this.delete()
            Network.changed(deletion.network_id)
    except IntegrityError as error:
        raise _clash(_("Something that has been added since stands in its way: %s") % error) from error
    return part is not None


def _put_back(part: KeptPart, deletion: Deletion) -> None:
    tables, packed = rows.unpack(part)
    _check(tables, deletion)
    photos = tables.get(Photo, [])
    sections = set(Section.objects.filter(pk__in={photo.section_id for photo in photos}).values_list("pk", flat=True))
    for photo in photos:
        if photo.section_id and photo.section_id not in sections:
            for name, value in UNPLACED.items():
                setattr(photo, name, value)
    rows.leave_out_orphans(tables)
    if len(tables.get(Photo, [])) < len(photos):
        raise _clash(_("What this belonged to is deleted. Bring that back first."))
    rows.put_back(tables, packed)
    part.delete()
    Deletion.objects.filter(pk=deletion.pk).update(photo_count=F("photo_count") - len(photos))


def _check(tables: rows.Tables, deletion: Deletion) -> None:
    network, photos = deletion.network, tables.get(Photo, [])
    for asset in tables.get(Asset, []):
        if asset.code and (twin := network.assets.filter(code=asset.code).first()):
            message = _("%(name)s now has the code %(code)s. Give it another first.")
            raise _clash(message % {"name": twin, "code": asset.code})
    if copy := network.photos.filter(sha256__in=[photo.sha256 for photo in photos]).first():
        place = f"{copy.survey.asset}, {copy.survey}" if copy.survey else _("Unfiled")
        message = _("One of its photos has been uploaded again, as %(name)s (%(place)s). Delete that copy first.")
        raise _clash(message % {"name": copy, "place": place})
    check_open(pk__in={photo.survey_id for photo in photos})


def _regrade(deletion: Deletion) -> None:
    """The asset's material or its sections may have changed meanwhile."""
    if record := record_of(deletion):
        grading.mark_stale(photos_of(record))
        grading.summarise_asset(record.asset if isinstance(record, Survey) else record)


def _clash(message: str) -> ValidationError:
    return ValidationError(message, code="conflict")
