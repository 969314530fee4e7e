"""The job that writes a report."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from inspection import photo_files, units
from inspection.exports.report import pictures
from inspection.exports.report.blocks import Document
from inspection.exports.report.document import compose
from inspection.exports.report.facts import Facts, facts_key
from inspection.exports.report.typesetting import Press
from inspection.models import Network, User
from inspection.models.reports import Report
from inspection.queues import leases

READINGS = 3
PROGRESS_SECONDS = 1
READ, PICTURED = 0.1, 0.8  # shares of the work


def run(report: Report) -> None:
    with suppress(leases.LeaseLostError), tempfile.TemporaryDirectory() as scratch:
        key, facts, document = _read(report)
        _store_pictures(report, facts, Path(scratch))
        press = Press()
        pdf = press.pdf(document, Path(scratch))
        _store(report, pdf, facts_key=key, unprinted=sorted(press.unprinted))


def _read(report: Report) -> tuple[str, Facts, Document]:
    """Again if the survey changed meanwhile. One that never rests gives a report that says so, and is outdated."""
    is_us, is_changing = report.units == User.Units.US, False
    for left in reversed(range(READINGS)):
        report.survey.refresh_from_db()
        key, facts = facts_key(report.survey), Facts.of(report.survey_id)
        with units.using(us=is_us):
            document = compose(facts, paper="us-letter" if is_us else "a4", is_changing=is_changing)
        if key == facts_key(report.survey):
            break
        is_changing = left == 1
    return key, facts, document


def _store_pictures(report: Report, facts: Facts, folder: Path) -> None:
    noted = time.monotonic() - PROGRESS_SECONDS
    for done, photo in enumerate(facts.photos):
        if time.monotonic() - noted >= PROGRESS_SECONDS:
            _note(report, READ + (PICTURED - READ) * done / len(facts.photos))
            noted = time.monotonic()
        if name := pictures.file_name(photo):
            pictures.reduced(photo).save(folder / name, quality=pictures.QUALITY)
    _note(report, PICTURED)


def _note(report: Report, progress: float) -> None:
    leases.note(report, progress=progress)
    Network.changed(report.owner.pk)


def _store(report: Report, pdf: bytes, **results: object) -> None:
    """Each attempt has a file of its own, so that a late one cannot overwrite the one that counts."""
    path = default_storage.save(f"{report.folder}/{report.lease}.pdf", ContentFile(pdf))
    with transaction.atomic():
        if is_ours := leases.finish(report, path=path, size_bytes=len(pdf), progress=1, **results):
            older = Report.objects.filter(survey=report.survey_id, units=report.units, pk__lt=report.pk)
            spent = [each.folder for each in older]
            older.delete()
            Network.changed(report.owner.pk)
    if not is_ours:
        default_storage.delete(path)
        spent = [] if Report.objects.filter(pk=report.pk).exists() else [report.folder]
    for folder in spent:
        photo_files.delete_folder(folder)
