"""Photos go first, a few in each transaction, and each step keeps what it takes. So a kill loses nothing."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading
from inspection.models import Asset, Network, Photo, Revision, Section, Survey, WorkOrder
from inspection.models.trail import Deletion, Entry
from inspection.trail import actors, recording
from inspection.undo import rows

PHOTOS_AT_ONCE = 20
CRACKS_AT_ONCE = 1000


def photos_of(record: Network | Asset | Survey) -> QuerySet[Photo]:
    return Photo.objects.filter(survey__asset=record) if isinstance(record, Asset) else record.photos.all()


def record_of(deletion: Deletion) -> Asset | Survey | None:
    """It is there before the last step of deleting, and after the first of bringing back."""
    if deletion.kind == Deletion.Kind.ASSET:
        return Asset.objects.filter(pk=deletion.record_id).first()
    return Survey.objects.filter(pk=deletion.record_id).first()


def check_deletable(record: Asset | Section | Survey) -> None:
    if isinstance(record, Survey):
        signed, works = record.revisions.all(), WorkOrder.objects.none()
    elif isinstance(record, Section):
        signed, works = Revision.objects.filter(survey__conditions__section=record), record.work_orders.all()
    else:
        signed, works = Revision.objects.filter(survey__asset=record), WorkOrder.objects.filter(section__asset=record)
    if signed.exists():
        raise ValidationError(_("Signed figures rest on this, so it cannot be deleted."))
    if works.exists():
        raise ValidationError(_("This has work orders. Delete them first."))


def remove(record: Asset | Survey) -> Deletion:
    with transaction.atomic():
        check_deletable(record)
        recording.note(Entry.Action.DELETED, record)
        name = f"{record.asset}, {record}" if isinstance(record, Survey) else record.name
        facts = {"name": name, "who": actors.who(), "state": Deletion.State.DELETING, "at": timezone.now()}
        unfinished = record.owner.deletions.exclude(state=Deletion.State.PURGING)
        deletion, _is_new = unfinished.update_or_create(
            network=record.owner, kind=record._meta.model_name, record_id=record.pk, defaults=facts
        )
    go_on(deletion)
    return deletion


def go_on(deletion: Deletion) -> None:
    to_the_end(_step, deletion)


def to_the_end(step: Callable[[Deletion], bool], deletion: Deletion) -> None:
    with actors.unrecorded():
        while step(deletion):
            pass
        grading.catch_up(deletion.network_id)


@transaction.atomic
def _step(deletion: Deletion) -> bool:
    """Returns whether there is more to do."""
    now = Deletion.objects.filter(pk=deletion.pk, state=Deletion.State.DELETING).first()
    if now is None:
        return False
    record = record_of(now)
    photos = _next_photos(record) if record else []
    if record:
        check_deletable(record)
        rows.take(Photo.objects.filter(pk__in=photos) if photos else type(record).objects.filter(pk=record.pk), now)
    if isinstance(record, Survey) and not photos:
        grading.summarise_asset(record.asset)
    deletion.photo_count, deletion.moved_at = now.photo_count + len(photos), timezone.now()
    deletion.state = Deletion.State.DELETING if photos else Deletion.State.KEPT
    deletion.save(update_fields=["photo_count", "moved_at", "state"])
    Network.changed(deletion.network_id)
    return bool(photos)


def _next_photos(record: Asset | Survey) -> list[int]:
    first = Photo.objects.filter(pk__in=list(photos_of(record).values_list("pk", flat=True)[:PHOTOS_AT_ONCE]))
    chosen: list[int] = []
    cracks = 0
    for pk, count in first.values_list("pk").annotate(count=Sum("analyses__crack_count", default=0)).order_by("pk"):
        if not chosen or cracks + count <= CRACKS_AT_ONCE:
            chosen.append(pk)
            cracks += count
    return chosen
