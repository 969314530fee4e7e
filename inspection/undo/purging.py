"""The scheduler's part: ends what a kill has interrupted, and removes what has expired."""

import logging
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from inspection import photo_files
from inspection.models.trail import KEPT_FOR, Deletion, KeptPart
from inspection.undo import removing, restoring

INTERRUPTED_AFTER = timedelta(minutes=1)
logger = logging.getLogger(__name__)


def purge_expired() -> None:
    """One that is only partly deleted, or partly brought back, never expires."""
    now = timezone.now()
    for state, go_on in (Deletion.State.DELETING, removing.go_on), (Deletion.State.RESTORING, restoring.go_on):
        for deletion in Deletion.objects.filter(state=state, moved_at__lt=now - INTERRUPTED_AFTER):
            try:
                go_on(deletion)
            except ValidationError as error:
                logger.info("Cannot go on with %s: %s", deletion, error)
    expired = Q(state=Deletion.State.KEPT, at__lt=now - KEPT_FOR, moved_at__lt=now - KEPT_FOR)
    Deletion.objects.filter(expired).update(state=Deletion.State.PURGING)
    for deletion in Deletion.objects.filter(state=Deletion.State.PURGING):
        purge(deletion)


def purge(deletion: Deletion) -> None:
    """Files go before the row that names them, so a kill leaves none behind."""
    this = Deletion.objects.filter(pk=deletion.pk)
    this.update(state=Deletion.State.PURGING)
    for pk, folders in list(deletion.parts.values_list("pk", "folders")):
        for folder in folders:
            photo_files.delete_folder(folder)
        KeptPart.objects.filter(pk=pk).delete()
    this.delete()
