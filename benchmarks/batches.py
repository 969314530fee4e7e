"""Time the import of ZIPs into a network of many assets, with nothing analysed.

python -m benchmarks.batches [--photos 500 2000] [--entries 10000] [--assets 50000]

Each photo finds its asset by position. The largest archive has a manifest row for each of its entries, of which
one in twenty is a photo and the rest are refused once they are opened.
"""

import argparse
import io
import itertools
import os
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from unittest import mock

import django
import numpy as np
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection

from detection.synthetic import to_jpeg

ROADS_USED, STEP_DEG = 20, 0.002
serial = itertools.count()


def network_of(count: int) -> Any:
    from inspection.models import Asset, Network, Section

    network = Network.objects.create(name="Benchmark")
    ends = (
        ([n // 250 / 50, 50 + n % 250 * STEP_DEG], [n // 250 / 50 + 0.01, 50 + n % 250 * STEP_DEG])
        for n in range(count)
    )
    road = {"kind": "road", "length_m": 715, "width_m": 7, "interval_months": 24, "network": network}
    assets = Asset.objects.bulk_create(
        Asset(name=f"Road {n}", geometry={"type": "LineString", "coordinates": line}, **road)
        for n, line in enumerate(ends)
    )
    Section.objects.bulk_create(Section(asset=asset, name="All", length_m=715, width_m=7) for asset in assets)
    return network


def photo() -> bytes:
    number = next(serial)
    position = 50 + number % ROADS_USED * STEP_DEG, 0.001 + number % 800 * 1e-5
    return (
        to_jpeg(np.full((240, 320, 3), 120, np.uint8), position=position, taken_at=datetime(2024, 5, 1))
        + b"%d" % number
    )


def archive(entries: int, photo_every: int) -> "ContentFile[bytes]":
    content, names = io.BytesIO(), [f"{n // 1000}/{n % 1000}.jpg" for n in range(entries)]
    with zipfile.ZipFile(content, "w") as file:
        for n, name in enumerate(names):
            file.writestr(name, b"not a photo" if n % photo_every else photo())
        file.writestr("manifest.csv", "file,mm_per_px\n" + "".join(f"{name},1.5\n" for name in names))
    return ContentFile(content.getvalue(), "run.zip")


@contextmanager
def timed(label: str) -> Iterator[None]:
    """A write lasts from its BEGIN to its commit, or else for its one statement."""
    began, longest_s, commit = [0.0], [0.0], connection.commit

    def watch(execute: Any, sql: str, *rest: Any) -> Any:
        if not connection.in_atomic_block:
            began[0] = time.perf_counter()
        result = execute(sql, *rest)
        if not sql.startswith("SELECT"):
            longest_s[0] = max(longest_s[0], time.perf_counter() - began[0])
        return result

    def watched_commit() -> None:
        commit()
        longest_s[0] = max(longest_s[0], time.perf_counter() - began[0])

    wall, cpu = time.perf_counter(), time.process_time()
    with connection.execute_wrapper(watch), mock.patch.object(connection, "commit", watched_commit):
        yield
    seconds = f"{time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU"
    print(f"{label}: {seconds}, longest write {longest_s[0]:.3f} s", flush=True)


def measure(photos: list[int], entries: int, assets: int) -> None:
    from inspection.intake.batches import receive_archive, turns
    from inspection.intake.photos import Destination, receive
    from inspection.models.batches import Batch
    from inspection.queues import leases

    to = Destination(network_of(assets))
    for label in ("first single photo", "next single photo"):
        with timed(f"{label} among {assets} assets"):
            assert receive(ContentFile(photo(), "one.jpg"), to, by=None).outcome == "stored"
    for count, photo_every in [*((count, 1) for count in photos), (entries, 20)]:
        file = archive(count, photo_every)
        with timed(f"{count} entries"):
            batch = receive_archive(file, to, by=None)
            while job := leases.claim([Batch], ["cpu"]):
                turns.run(job)  # type: ignore[arg-type]
        placed = batch.files.filter(photo__station_m__isnull=False).count()
        print(f"  {placed} placed; { {outcome: count for outcome, count in batch.counts.items() if count} }")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, nargs="*", default=[500, 2000])
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--assets", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CRACKLINE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="inspection.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        measure(**vars(options))


if __name__ == "__main__":
    main()
