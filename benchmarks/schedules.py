"""Time how soon a fresh upload starts, through a real server, while re-analysis jobs wait.

python -m benchmarks.schedules [--waiting 10000] [--uploads 20] [--megapixels 2]

A run keeps only a few hundred jobs in the queue. Here it is made to queue them all, which is the harder case.
"""

import argparse
import os
import statistics
import tempfile
import time
import uuid
from pathlib import Path

import django

from benchmarks.agency import twin
from benchmarks.server import Server, wait_for
from detection.synthetic import surface, to_jpeg

PHOTOS_A_SURVEY = 50
SPARE = 500  # the workers get through some while the uploads are timed


def copy_photo(pk: int, count: int) -> None:
    """The copies share its files, and were analysed by an older model."""
    from django.db import transaction

    from inspection.models import Analysis, Photo

    photo = Photo.objects.select_related("analysis", "survey__asset").get(pk=pk)
    assert photo.survey
    for _ in range(0, count, PHOTOS_A_SURVEY):
        with transaction.atomic():
            (asset := twin(photo.survey.asset)).save()
            fields = {"survey_id": asset.surveys.create(date=photo.survey.date).pk, "section_id": None}
            copies = Photo.objects.bulk_create(
                twin(photo, analysis_id=None, region_key="", sha256=uuid.uuid4().hex, **fields)
                for _ in range(PHOTOS_A_SURVEY)
            )
            runs = [twin(photo.analysis, photo_id=each.pk, model_version="older") for each in copies]
            for each, run in zip(copies, Analysis.objects.bulk_create(runs), strict=True):
                each.analysis = run
            Photo.objects.bulk_update(copies, ["analysis"])


def queue_all(pk: int) -> float:
    """Returns the seconds of the slowest step, its search included."""
    from inspection.models.schedules import Reanalysis
    from inspection.schedules import feeding

    wait_for(lambda: Reanalysis.objects.get(pk=pk).total)
    step, slowest = feeding.WINDOW, 0.0
    while (run := Reanalysis.objects.get(pk=pk)).cursor < run.last_photo:
        feeding.WINDOW, started = run.reruns.count() + step, time.perf_counter()
        feeding.feed(run)
        slowest = max(slowest, time.perf_counter() - started)
    return slowest


def time_upload(server: Server, content: bytes, survey: int) -> tuple[float, int]:
    """Seconds from sending it until a worker has it, and how many re-analysis jobs waited then."""
    from inspection.models import Analysis, Job

    started = time.perf_counter()
    photo = server.upload("fresh.jpg", content, survey=survey, mm_per_px=1)
    wait_for(Analysis.objects.filter(photo=photo, counts=True, attempts__gt=0).exists)
    seconds = time.perf_counter() - started
    waiting = Analysis.objects.filter(state=Job.State.QUEUED, rerun__isnull=False).count()
    server.results(photo)
    return seconds, waiting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--waiting", type=int, default=10_000)
    parser.add_argument("--uploads", type=int, default=20)
    parser.add_argument("--megapixels", type=float, default=2)
    options = parser.parse_args()
    side = round(options.megapixels**0.5 * 1000)
    jpeg = to_jpeg(surface("concrete", side, side))

    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as server:
        os.environ.update(server.env, DJANGO_SETTINGS_MODULE="inspection.settings")
        django.setup()
        server.create_account()
        bridge = {"network": 1, "kind": "bridge", "name": "Bridge", "length_m": 30, "width_m": 9}
        survey = server.api("POST", "surveys/", json={"asset": server.api("POST", "assets/", json=bridge)["id"]})["id"]
        server.results(first := server.upload("first.jpg", jpeg, survey=survey, mm_per_px=1))
        (schedule,) = server.api("GET", "schedules/")["results"]
        server.api("PATCH", f"schedules/{schedule['id']}/", json={"is_on": False, "methods": ["segmenter"]})
        copy_photo(first, options.waiting + SPARE)
        slowest = queue_all(run := server.api("POST", f"schedules/{schedule['id']}/start/")["id"])
        timed = [time_upload(server, jpeg + b"%d" % number, survey) for number in range(options.uploads)]
        done = server.api("GET", f"reanalyses/{run}/")["done"]
    seconds = [each for each, _ in timed]
    print(f"{len(timed)} uploads of {options.megapixels:g} MP, with at least {min(n for _, n in timed)} jobs waiting")
    print(f"from sending to starting: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")
    print(f"re-analyses done meanwhile: {done}; the slowest step of queueing took {slowest:.2f} s")


if __name__ == "__main__":
    main()
