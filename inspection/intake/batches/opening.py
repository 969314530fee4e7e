"""The ways in which a batch begins."""

from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from inspection import photo_files
from inspection.intake.photos import Destination
from inspection.jobs.waking import enqueue
from inspection.models import Network, User
from inspection.models.batches import Batch


def receive_archive(file: "File[Any]", to: Destination, *, by: User | None) -> Batch:
    """Keep the ZIP for a worker to open. Whatever is wrong with it goes on its receipt."""
    batch = _new(file.name or "photos.zip", to, by)
    try:
        default_storage.save(batch.archive_path, file)
        with transaction.atomic():
            enqueue(batch)
            Network.changed(to.network.pk)
    except Exception:
        photo_files.delete_folder(batch.folder)
        raise
    return batch


def _new(name: str, to: Destination, by: User | None, **fields: Any) -> Batch:
    place = {"network": to.network, "asset": to.on_asset, "survey": to.survey, "section": to.section}
    return Batch(name=name[-255:], uploaded_by=by, urgency=Batch.TURN_URGENCY, **place, **fields)
