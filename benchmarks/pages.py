"""Time every page and API list through a real server, with a large store behind it.

python -m benchmarks.pages [--photos 100000]

The demo's rows are copied until there are that many photos, 40 or so to an asset. One survey gets a twentieth of them
and one photo 5,000 cracks.
"""

import argparse
import copy
import os
import statistics
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import django

from benchmarks.server import Server

RUNS = 20


def twin(row: Any, **fields: Any) -> Any:
    row = copy.copy(row)
    for name, value in {"pk": None, **fields}.items():
        setattr(row, name, value)
    row._state.adding = True
    return row


def copy_photos(photos: list[Any], **fields: Any) -> None:
    from inspection.models import Analysis, Photo

    twins = Photo.objects.bulk_create(
        twin(photo, analysis_id=None, region_key="", reviewed="", sha256=uuid.uuid4().hex, **fields) for photo in photos
    )
    Analysis.objects.bulk_create(
        twin(photo.analysis, photo_id=new.pk) for photo, new in zip(photos, twins, strict=True)
    )


def fill(count: int) -> dict[str, str]:
    """Returns the addresses to time."""
    from django.db import transaction
    from django.db.models import OuterRef, Subquery

    from inspection import grading
    from inspection.models import Analysis, Asset, Crack, Photo, Survey

    road = Asset.objects.get(code="DEMO-R1")
    surveys = {survey: list(survey.photos.select_related("analysis")) for survey in road.surveys.all()}
    large, photos = next(iter(surveys.items()))
    with transaction.atomic():
        Survey.objects.update(is_signed=False)
        copy_photos(photos * (count // 20 // len(photos)))
        for number in range((count - Photo.objects.count()) // (2 * sum(map(len, surveys.values()))) + 1):
            place = {"type": "Point", "coordinates": [-101 + number % 50 / 100, 41 + number // 50 / 100]}
            (asset,) = Asset.objects.bulk_create([twin(road, code=f"R{number}", geometry=place)])
            section = asset.sections.create(name="All", length_m=road.length_m, width_m=road.width_m)
            for survey, its_photos in surveys.items():
                new = asset.surveys.create(date=survey.date, stale=True)
                copy_photos(its_photos * 2, survey_id=new.pk, section_id=section.pk)
        Photo.objects.update(analysis=Subquery(Analysis.objects.filter(photo=OuterRef("pk")).values("pk")))
        crack = Crack.objects.filter(analysis__photo__survey=large).latest("number")
        Crack.objects.bulk_create(twin(crack, number=crack.number + n) for n in range(1, 5001 - crack.number))
        Analysis.objects.filter(pk=crack.analysis_id).update(crack_count=5000)
        grading.mark_stale(Photo.objects.filter(pk=crack.analysis.photo_id))
        grading.catch_up(seconds=3600)
    print(f"{Photo.objects.count():,} photos, {Asset.objects.count():,} assets")

    network = road.network.get_absolute_url()
    lists = ("assets", "sections", "surveys", "photos", "conditions", "priorities", "analyses")
    return {
        "overview": network,
        "map's data": f"{network}places.json",
        "map's data at a past day": f"{network}places.json?on={large.date}",
        "review queue": f"{network}review/",
        "models": f"{network}models/",
        "assets": f"{network}assets/?sort=band",
        "priorities": f"{network}priorities/",
        "network's history": f"{network}history/",
        "got worse": f"{network}worse/",
        "work orders": f"{network}work-orders/",
        "section": section.get_absolute_url(),
        "unfiled photos": f"{network}unfiled/",
        "asset": asset.get_absolute_url(),
        "asset with the large survey": road.get_absolute_url(),
        "survey": new.get_absolute_url(),
        "large survey": f"{large.get_absolute_url()}?sort=worst",
        "worksheet": large.conditions.earliest("pk").get_absolute_url(),
        "photo": f"{photos[0].get_absolute_url()}?queue=network&crack=1",
        "methods side by side": f"{photos[0].get_absolute_url()}methods/",
        "photo with 5,000 cracks": crack.analysis.photo.get_absolute_url(),
        **{f"API {name}": f"/api/v1/{name}/?network={road.network_id}" for name in lists},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a new folder to keep the store in, for profiling")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        server = Server(folder)
        print(server.command("demo").stdout, end="")
        os.environ.update(server.env, DJANGO_SETTINGS_MODULE="inspection.settings")
        django.setup()
        pages = fill(options.photos)
        with server:
            server.create_account()
            print(f"{'':30}median   95%")
            for name, url in pages.items():
                times = []
                for _ in range(RUNS + 1):
                    started = time.perf_counter()
                    server.session.get(server.url + url).raise_for_status()
                    times.append(1000 * (time.perf_counter() - started))
                print(f"{name:30}{statistics.median(times[1:]):6.0f}{sorted(times[1:])[-2]:6.0f} ms  {url}")


if __name__ == "__main__":
    main()
