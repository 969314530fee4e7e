"""Deleting records. Rows go before files, and in small steps, so that no transaction is long."""

from django.db import transaction
from django.db.models import QuerySet

from inspection import grading, photo_files
from inspection.editing.photos import UNPLACED
from inspection.models import Asset, DemoSite, Network, Photo, Section, Survey

STEP = 20


def photos_of(record: Network | Asset | Section | Survey) -> QuerySet[Photo]:
    return Photo.objects.filter(survey__asset=record) if isinstance(record, Asset) else record.photos.all()


def delete(record: Network | Asset | Section | Survey | Photo) -> None:
    """A section's photos stay in their surveys. With any other record, its photos go too."""
    network_id = record.owner.pk
    if isinstance(record, Photo):
        delete_photos(Photo.objects.filter(pk=record.pk))
        return
    if isinstance(record, Network):
        DemoSite.objects.filter(section__asset__network=record).delete()

    photos = photos_of(record)
    if not isinstance(record, Section):
        delete_photos(photos)
    with transaction.atomic():
        if isinstance(record, Section):
            grading.mark_stale(photos)
            photos.update(section=None, **UNPLACED)
        latecomers = [photo.folder for photo in photos.all()]
        record.delete()
        if isinstance(record, Section | Survey):
            grading.summarise_asset(record.asset)
        Network.changed(network_id)
    for folder in latecomers:
        photo_files.delete_folder(folder)
    grading.catch_up(network_id)


def delete_photos(photos: QuerySet[Photo]) -> None:
    network_id = None
    while step := list(photos.all()[:STEP]):
        network_id = step[0].network_id
        with transaction.atomic():
            rows = Photo.objects.filter(pk__in=[photo.pk for photo in step])
            grading.mark_stale(rows)
            rows.delete()
            Network.changed(network_id)
        for photo in step:
            photo_files.delete_folder(photo.folder)
    grading.catch_up(network_id)
