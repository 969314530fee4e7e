"""Deleting records. Rows go before files, and in small steps, so that no transaction is long."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inspection import grading, model_files, photo_files
from inspection.editing.placing import UNPLACED
from inspection.editing.signing import check_open
from inspection.models import Asset, DemoSite, Network, Photo, Revision, Section, Survey, WorkOrder
from inspection.models.reports import Report

STEP = 20


def photos_of(record: Network | Asset | Section | Survey) -> QuerySet[Photo]:
    return Photo.objects.filter(survey__asset=record) if isinstance(record, Asset) else record.photos.all()


def _surveys_of(record: Asset | Section | Survey) -> QuerySet[Survey]:
    if isinstance(record, Section):
        return Survey.objects.filter(conditions__section=record)
    return record.surveys.all() if isinstance(record, Asset) else Survey.objects.filter(pk=record.pk)


def _works_of(record: Asset | Section) -> QuerySet[WorkOrder]:
    return record.work_orders.all() if isinstance(record, Section) else WorkOrder.objects.filter(section__asset=record)


def _reports_of(record: Network | Asset | Section | Survey) -> QuerySet[Report]:
    if isinstance(record, Network):
        return Report.objects.filter(survey__asset__network=record)
    return (
        Report.objects.none() if isinstance(record, Section) else Report.objects.filter(survey__in=_surveys_of(record))
    )


def delete(record: Network | Asset | Section | Survey | Photo) -> None:
    """A section's photos stay in their surveys. With any other record, its photos go too."""
    network_id = record.owner.pk
    if isinstance(record, Photo):
        delete_photos(Photo.objects.filter(pk=record.pk))
        return
    if isinstance(record, Network):
        DemoSite.objects.filter(section__asset__network=record).delete()
        Survey.objects.filter(asset__network=record).update(is_signed=False)
    elif Revision.objects.filter(survey__in=_surveys_of(record)).exists():
        raise ValidationError(_("Signed figures rest on this, so it cannot be deleted."))
    elif not isinstance(record, Survey) and _works_of(record).exists():
        raise ValidationError(_("This has work orders. Delete them first."))

    photos = photos_of(record)
    if not isinstance(record, Section):
        delete_photos(photos)
    with transaction.atomic():
        if isinstance(record, Section):
            grading.mark_stale(photos)
            photos.update(section=None, **UNPLACED)
        folders = [photo.folder for photo in photos.all()] + [report.folder for report in _reports_of(record)]
        versions = list(record.model_versions.all()) if isinstance(record, Network) else []
        record.delete()
        if isinstance(record, Section | Survey):
            grading.summarise_asset(record.asset)
        Network.changed(network_id)
    for folder in folders:
        photo_files.delete_folder(folder)
    for version in versions:
        model_files.delete(version)
    grading.catch_up(network_id)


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
