"""The Operations page with 100,000 jobs, and the memory of a backup and a restore as the photos grow in number.

python -m benchmarks.operations
"""

import hashlib
import os
import statistics
import tempfile
import time
from pathlib import Path

import django

from benchmarks.server import MANAGE
from benchmarks.usage import measured

JOBS, STEP = 100_000, 5000
CONTENT = b"a stand-in for a photo"


def add_photos(count: int, *, with_files: bool) -> None:
    from django.conf import settings

    from inspection.models import Analysis, Network, Photo

    facts = {"name": "a.jpg", "extension": ".jpg", "size_bytes": 1, "width_px": 9, "height_px": 9}
    network = Network.objects.get_or_create(name="Benchmark")[0]
    for start in range(Photo.objects.count(), count, STEP):
        contents = [CONTENT + b"%d" % number for number in range(start, min(start + STEP, count))]
        photos = [Photo(network=network, sha256=hashlib.sha256(each).hexdigest(), **facts) for each in contents]
        Analysis.objects.bulk_create(
            Analysis(network_id=photo.network_id, photo=photo) for photo in Photo.objects.bulk_create(photos)
        )
        for photo, content in zip(photos, contents, strict=True) if with_files else ():
            Path(settings.MEDIA_ROOT, photo.folder).mkdir(parents=True)
            Path(settings.MEDIA_ROOT, photo.original_path).write_bytes(content)


def peak_mb(data: Path, *arguments: object) -> int:
    return round(measured([*MANAGE, *arguments], os.environ | {"CRACKLINE_DATA_DIR": str(data)}).peak_mb)


def time_page() -> None:
    from django.test import Client

    from inspection.models import Analysis, User

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("administrator"))
    for failed in 0, JOBS // 10, JOBS:
        Analysis.objects.filter(pk__lte=failed).update(state="failed", error="A cause.")
        taken = []
        for _ in range(6):
            started = time.process_time()
            assert client.get("/operations/").status_code == 200
            taken.append(time.process_time() - started)
        print(f"{JOBS - failed} waiting, {failed} failed: median {statistics.median(taken) * 1000:.0f} ms of CPU")


def main(folder: Path) -> None:
    os.environ.update(CRACKLINE_DATA_DIR=str(folder / "data"), DJANGO_SETTINGS_MODULE="inspection.settings")
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    for count in 2000, 20_000:
        add_photos(count, with_files=True)
        backup = peak_mb(folder / "data", "backup", folder / f"{count}.zip")
        restore = peak_mb(folder / str(count), "restore", folder / f"{count}.zip")
        print(f"{count} photos: backup {backup} MB, restore {restore} MB", flush=True)
    add_photos(JOBS, with_files=False)
    time_page()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
