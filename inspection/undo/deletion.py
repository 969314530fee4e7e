"""Deleting records. Rows go before files, and in small steps, so that no transaction is long."""

from django.db import transaction
from django.db.models import QuerySet

from inspection import grading, model_files, photo_files
from inspection.editing.placing import UNPLACED
from inspection.editing.signing import check_open
from inspection.models import Asset, DemoSite, Network, Photo, Section, Survey
from inspection.models.reports import Report
from inspection.models.trail import Deletion, Entry
from inspection.trail import actors, recording
from inspection.undo import purging, removing

STEP = 20


def delete(record: Network | Asset | Section | Survey | Photo) -> Deletion | None:
    """An asset or a survey is kept, and its deletion returned. A section's photos stay in their surveys."""
    if isinstance(record, Asset | Survey):
        return removing.remove(record)
    if isinstance(record, Photo):
        delete_photos(Photo.objects.filter(pk=record.pk))
    elif isinstance(record, Section):
        _delete_section(record)
    else:
        _delete_network(record)
    return None


def _delete_section(section: Section) -> None:
    with transaction.atomic():
        removing.check_deletable(section)
        grading.mark_stale(section.photos.all())
        section.photos.update(section=None, **UNPLACED)
        section.delete()
        grading.summarise_asset(section.asset)
    grading.catch_up(section.asset.network_id)


def _delete_network(network: Network) -> None:
    recording.note(Entry.Action.DELETED, network)
    with actors.unrecorded():
        DemoSite.objects.filter(section__asset__network=network).delete()
        Survey.objects.filter(asset__network=network).update(is_signed=False)
        delete_photos(network.photos.all())
        for deletion in network.deletions.all():
            purging.purge(deletion)
        with transaction.atomic():
            reports = Report.objects.filter(survey__asset__network=network)
            folders = [photo.folder for photo in network.photos.all()] + [report.folder for report in reports]
            folders += [batch.folder for batch in network.batches.all()]
            versions = list(network.model_versions.all())
            network.delete()
    for folder in folders:
        photo_files.delete_folder(folder)
    for version in versions:
        model_files.delete(version)


def delete_photos(photos: QuerySet[Photo]) -> None:
    network_id = None
    while step := list(photos.all()[:STEP]):
        network_id = step[0].network_id
        with transaction.atomic():
            rows = Photo.objects.filter(pk__in=[photo.pk for photo in step])
            check_open(photos__in=rows)
            grading.mark_stale(rows)
            rows.delete()
            Network.changed(network_id)
        for photo in step:
            photo_files.delete_folder(photo.folder)
    grading.catch_up(network_id)
