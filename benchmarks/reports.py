"""Time the job that writes a report, on a survey made of real photos.

python -m benchmarks.reports FOLDER [--photos 200 5000] [--out FOLDER]

Each photo of at least 10 megapixels is analysed once, and its findings are copied along a bridge until the survey has
that many. Every pictured copy gets pixels of its own, since a PDF holds equal pictures only once.
"""

import argparse
import functools
import itertools
import os
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import cv2
import django
from django.core.management import call_command
from PIL import Image
from shapely.affinity import translate
from shapely.geometry import mapping, shape

from benchmarks.agency import twin

LEAST_PIXELS = 9_500_000
SPANS, SPAN_M, LANES = 10, 50, 10


def analysed(paths: list[Path]) -> Any:
    from django.core.files import File

    from inspection.editing import photos, placing
    from inspection.editing.assets import save_asset
    from inspection.intake.photos import Destination, receive
    from inspection.jobs import analysis
    from inspection.models import Analysis, Asset, Network
    from inspection.queues import leases

    network = Network.objects.create(name="Benchmark", second_opinion=False)
    asset = Asset(network=network, kind="bridge", name="Viaduct", spans=SPANS, length_m=SPANS * SPAN_M, width_m=LANES)
    asset.full_clean()
    save_asset(asset)
    survey, section = asset.surveys.create(date="2024-05-01"), asset.sections.all()[0]
    for path in paths:
        with path.open("rb") as file:
            receive(File(file, path.name), Destination(network, survey, section), by=None, mm_per_px=0.2)
    while job := leases.claim([Analysis], ["cpu"]):
        analysis.run(job)  # type: ignore[arg-type]
    for number, photo in enumerate(survey.photos.all(), 1):
        photos.change(survey.photos.filter(pk=photo.pk), **placing.by_hand(photo, section, 2 * number, 0, 0))
    return survey


def fill(survey: Any, sources: list[Any], count: int) -> None:
    from django.core.files.storage import default_storage

    from inspection import grading, photo_files, pictures
    from inspection.exports.report.facts import Facts
    from inspection.models import Photo

    sections, copies = list(survey.asset.sections.all()), []
    for number, source in zip(range(survey.photos.count(), count), itertools.cycle(sources)):
        station_m, offset_m = number * 37 % (SPANS * SPAN_M) + 0.5, number // 500 % LANES - (LANES - 1) / 2
        moved = source.footprint and mapping(translate(shape(source.footprint), station_m - source.station_m, offset_m))
        place = {"section_id": sections[int(station_m // SPAN_M)].pk, "station_m": station_m, "offset_m": offset_m}
        key = uuid.uuid4()
        copies.append(twin(source, analysis_id=None, region_key="", key=key, sha256=key.hex, footprint=moved, **place))
    Photo.objects.bulk_create(copies)
    survey.asset.surveys.update(stale=True)
    grading.catch_up()

    by_name = {source.name: source for source in sources}
    original = functools.lru_cache(1)(lambda name: pictures.original(by_name[name]))
    for number, photo in enumerate(sorted(Facts.of(survey.pk).photos, key=str)):
        if not default_storage.exists(photo_files.thumbnail_path(photo)):
            darker = cv2.convertScaleAbs(original(photo.name), alpha=1 - number / 1000)
            pictures.store_tiles(photo, darker.astype("uint8", copy=False))


def time_report(survey: Any, out: Path | None) -> None:
    from django.core.files.storage import default_storage
    from pypdf import PdfReader

    from inspection.exports.report import asking, writing
    from inspection.queues import leases

    report = asking.ask(survey, "metric")
    leases.take(report)
    wall, cpu = time.perf_counter(), time.process_time()
    writing.run(report)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    report.refresh_from_db()
    checking = time.perf_counter()
    asking.is_current(report)
    checking = time.perf_counter() - checking
    with default_storage.open(report.path) as file:
        pages, count = len(PdfReader(file).pages), survey.photos.count()
        if out:
            file.seek(0)
            (out / f"{count}.pdf").write_bytes(file.read())
    print(
        f"{count} photos: {wall:.1f} s ({cpu:.1f} s of CPU), {pages} pages, {report.size_bytes / 1e6:.0f} MB; "
        f"{1000 * checking:.0f} ms to tell that it is up to date",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, nargs="+", default=[200, 5000])
    parser.add_argument("--out", type=Path, help="a folder to keep the PDFs in")
    options = parser.parse_args()
    pixels = {path: Image.open(path).width * Image.open(path).height for path in sorted(options.folder.rglob("*.jpg"))}
    paths = [path for path in pixels if pixels[path] >= LEAST_PIXELS]
    print(f"{len(paths)} photos, of {sum(map(pixels.__getitem__, paths)) / len(paths) / 1e6:.0f} megapixels on average")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"CRACKLINE_DATA_DIR": scratch, "DJANGO_SETTINGS_MODULE": "inspection.settings"}
        django.setup()
        call_command("migrate", verbosity=0)
        survey = analysed(paths)
        sources = list(survey.photos.all())
        for count in sorted(options.photos):
            fill(survey, sources, count)
            time_report(survey, options.out)


if __name__ == "__main__":
    main()
