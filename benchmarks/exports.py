"""Time the downloads of a small and a large road, and measure their memory and their effect on a writer.

python -m benchmarks.exports [--cracks 20000 200000] [--files cracks.csv ...]

Each photo is placed and scaled, and has 40 cracks of 20 points. Each download runs in a process of its own, while
another connection writes to the database ten times a second.
"""

import argparse
import multiprocessing
import os
import resource
import sqlite3
import tempfile
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import date
from typing import Any

import django
import numpy as np

CRACKS_A_PHOTO, POINTS, PHOTO_STEP_M = 40, 20, 2
FILES = "cracks.csv", "cracks.xlsx", "cracks.geojson", "cracks.gpkg", "crack-map.dxf", "photos.xlsx"


def fill(cracks: int) -> int:
    """Returns the road's id."""
    from django.db import transaction

    from inspection import grading
    from inspection.editing.assets import save_asset
    from inspection.models import Asset, Network

    count = cracks // CRACKS_A_PHOTO
    line = {"type": "LineString", "coordinates": [[-101, 41], [-101, 41 + count * PHOTO_STEP_M / 111_000]]}
    road = Asset(network=Network.objects.create(name=str(cracks)), kind="road", name="Road", width_m=7, geometry=line)
    road.full_clean()
    save_asset(road)
    survey, sections = road.surveys.create(date=date(2024, 5, 1), stale=True), list(road.sections.all())
    rng = np.random.default_rng(0)
    with transaction.atomic():
        for number in range(count):
            section = sections[number * len(sections) // count]
            _add_photo(survey, section, (number + 0.5) * road.length_m / count, rng)
    grading.catch_up(seconds=3600)
    return road.pk


def _add_photo(survey: Any, section: Any, station_m: float, rng: np.random.Generator) -> None:
    from inspection.models import Crack

    file = {"name": f"{station_m:.0f}.jpg", "sha256": uuid.uuid4().hex, "size_bytes": 0}
    scale = {"width_px": 2000, "height_px": 1000, "mm_per_px": 2, "scale_source": "typed", "scale_uncertainty": 0.02}
    place = {"network_id": survey.asset.network_id, "section": section, "station_m": station_m, "placed_by": "person"}
    photo = survey.photos.create(stale=True, **file, **scale, **place)
    photo.analysis = photo.analyses.create(state="done", quality="ok", crack_count=CRACKS_A_PHOTO)
    photo.save()
    lines = rng.uniform(200, 800, (CRACKS_A_PHOTO, 1, 2)) + rng.normal(0, 8, (CRACKS_A_PHOTO, POINTS, 2)).cumsum(1)
    Crack.objects.bulk_create(
        Crack(
            analysis=photo.analysis,
            number=number,
            points=line.round(1).tolist(),
            widths_px=[round(width_px, 1)] * POINTS,
            length_px=np.hypot(*np.diff(line, axis=0).T).sum(),
            mean_width_px=width_px,
            max_width_px=width_px,
            width_uncertainty_px=0.2,
            direction_deg=0,
            confidence=0.9,
        )
        for number, (line, width_px) in enumerate(zip(lines, rng.uniform(2, 9, CRACKS_A_PHOTO), strict=True), start=1)
    )


def download(road: int, file: str) -> tuple[float, float, float, float]:
    """Seconds by the clock and of CPU, then the process's peak and the file's size in MB."""
    from inspection.exports.catalogue import EXPORTS
    from inspection.exports.scope import Scope
    from inspection.models import Asset

    (name, suffix), started = file.split("."), (time.perf_counter(), time.process_time())
    content: Any = EXPORTS[name].makers[suffix](Scope(Asset.objects.get(pk=road)))
    seconds = time.perf_counter() - started[0], time.process_time() - started[1]
    return *seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, content.seek(0, os.SEEK_END) / 1e6


def in_a_process(function: Any, *arguments: Any, database: Any = None) -> tuple[Any, float]:
    """Its result, and the longest that a write to the database took meanwhile, in milliseconds."""
    longest_s = 0.0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), django.setup) as pool:
        future = pool.submit(function, *arguments)
        while database and not future.done():
            started = time.perf_counter()
            with database:
                database.execute("UPDATE inspection_network SET revision = revision + 1")
            longest_s = max(longest_s, time.perf_counter() - started)
            time.sleep(0.1)
        return future.result(), 1000 * longest_s


def main() -> None:
    from django.conf import settings
    from django.core.management import call_command

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cracks", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--files", nargs="+", default=FILES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CRACKLINE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="inspection.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        print(f"{'cracks':>8} {'file':15}{'clock s':>8}{'CPU s':>8}{'peak MB':>8}{'file MB':>8}{'write ms':>9}")
        with closing(sqlite3.connect(str(settings.DATABASES["default"]["NAME"]), timeout=30)) as database:
            for cracks in options.cracks:
                road, _ = in_a_process(fill, cracks)
                for file in options.files:
                    figures, wait_ms = in_a_process(download, road, file, database=database)
                    print(
                        f"{cracks:8} {file:15}{''.join(f'{each:8.1f}' for each in figures)}{wait_ms:9.0f}", flush=True
                    )


if __name__ == "__main__":
    main()
