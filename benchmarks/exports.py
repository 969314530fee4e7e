"""Time every download in every format, and the commands that read or write a whole store.

python -m benchmarks.exports FOLDER [--only PATTERN]

FOLDER is from benchmarks.agency, or else is made and gets the demo. A download is of the whole network, or else of its
largest survey or last plan. The labels, which hold every photo, are of one asset. Each runs through the view in a
process of its own, while another connection writes ten times a second. The import adds 50,000 roads to the network,
which are taken away again. The restore is into a new folder, and with CRACKLINE_DATABASE_URL into a new database.
"""

import argparse
import gc
import multiprocessing
import re
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Count, F, Max
from django.test import Client
from django.urls import reverse

from benchmarks import inventories
from benchmarks.server import MANAGE, USERNAME, Server
from benchmarks.stores import open_store
from benchmarks.usage import measured

COLUMNS = {"clock s": 1, "CPU s": 1, "first byte s": 2, "rows": 0, "file MB": 1, "peak MB": 0, "a write, ms": 0}
IMPORTED = 50_000


def show(label: str, *figures: float | None) -> None:
    cells = (
        "" if each is None else f"{each:,.{places}f}" for each, places in zip(figures, COLUMNS.values(), strict=False)
    )
    print(f"{label:22}{''.join(f'{cell:>13}' for cell in cells)}", flush=True)


def downloads(network: Any) -> Iterator[tuple[str, str]]:
    """The name and the address of each."""
    from inspection.exports.catalogue import EXPORTS, route_name
    from inspection.models import Survey

    surveys = Survey.objects.filter(asset__network=network)
    largest, compared = (surveys.annotate(size=Count(rows)).latest("size", "pk") for rows in ("photos", "comparisons"))
    records = network, largest, network.plans.order_by("pk").last()
    apart = {"comparisons": compared, "growth": compared, "labels": compared.asset}
    for name, export in EXPORTS.items():
        if record := apart.get(name) or next((each for each in records if type(each) in export.of), None):
            for suffix in export.makers:
                yield f"{name}.{suffix}", reverse(route_name(type(record), name, suffix), args=[record.pk])


def download(url: str) -> list[float | None]:
    """Its figures, as far as the peak of memory."""
    from inspection.exports.tables import Table
    from inspection.models import User

    rows: int | None = None

    def counted(*arguments: Any) -> Iterator[Any]:
        nonlocal rows
        rows = 0
        for rows, row in enumerate(read(*arguments), start=1):  # noqa: B007
            yield row

    read, Table._read = Table._read, counted  # type: ignore[method-assign, assignment]
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username=USERNAME))
    started, cpu_s = time.perf_counter(), time.process_time()
    response: Any = client.get(url)
    assert response.status_code == 200, url
    pieces = filter(None, response.streaming_content)
    size, first_s = len(next(pieces)), time.perf_counter() - started
    size += sum(map(len, pieces))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [time.perf_counter() - started, time.process_time() - cpu_s, first_s, rows, size / 1e6, peak_mb]


def time_download(label: str, url: str, network: Any) -> None:
    connection.close()  # or the forked process would share it
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        future, longest_s = pool.submit(download, url), 0.0
        while not wait([future], timeout=0.1).done:
            started = time.perf_counter()
            type(network).objects.filter(pk=network.pk).update(revision=F("revision"))
            longest_s = max(longest_s, time.perf_counter() - started)
        show(label, *future.result(), 1000 * longest_s)


@contextmanager
def empty_installation(folder: Path, env: dict[str, str]) -> Iterator[dict[str, str]]:
    env = env | {"CRACKLINE_DATA_DIR": str(folder)}
    if not (url := env.get("CRACKLINE_DATABASE_URL")):
        yield env
        return
    connection.cursor().execute("CREATE DATABASE benchmark_restored")
    try:
        yield env | {"CRACKLINE_DATABASE_URL": urlsplit(url)._replace(path="/benchmark_restored").geturl()}
    finally:
        connection.cursor().execute("DROP DATABASE benchmark_restored")


@contextmanager
def import_undone() -> Iterator[None]:
    models = [apps.get_model("inspection", name) for name in ("Rating", "Section", "Asset", "Entry")]
    highest = {model._meta.db_table: model.objects.aggregate(at=Max("pk", default=0))["at"] for model in models}
    try:
        yield
    finally:
        with transaction.atomic(), connection.cursor() as cursor:
            for table, pk in highest.items():
                cursor.execute(f"DELETE FROM {table} WHERE id > %s", [pk])


def time_commands(server: Server, network: Any, only: str) -> None:
    def run(*arguments: object, rows: int, env: dict[str, str] = server.env, statuses: tuple[int, ...] = (0,)) -> None:
        used = measured([*MANAGE, *arguments], env, statuses=statuses)
        assert "Traceback" not in (said := "\n".join(used.last_lines)) and "failed" not in said, said
        size_mb = backup.stat().st_size / 1e6 if backup in arguments else None
        show(str(arguments[0]), used.seconds, used.cpu_s, None, rows, size_mb, used.peak_mb)

    photos = network.photos.count()  # a generated agency's lack their files, so backup and verify end in a complaint
    with tempfile.TemporaryDirectory(dir=server.data.parent) as scratch:
        backup, roads = Path(scratch, "backup.zip"), Path(scratch, "roads.csv")
        if re.search(only, "backup") or re.search(only, "restore"):
            run("backup", backup, rows=photos, statuses=(0, 3))
        if re.search(only, "restore"):
            with empty_installation(Path(scratch, "restored"), server.env) as env:
                run("restore", backup, rows=photos, env=env)
        if re.search(only, "verify"):
            run("verify", rows=photos, statuses=(0, 1))
        if re.search(only, "import_assets"):
            inventories.write_csv(roads, inventories.roads(IMPORTED, 7.0))
            with import_undone():
                run("import_assets", roads, "--network", network.name, rows=IMPORTED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for names such as cracks.csv and backup")
    options = parser.parse_args()
    server, started = open_store(options.folder), time.monotonic()
    from inspection.models import Network

    network = Network.objects.get(memberships__user__username=USERNAME)
    wanted = [(label, url) for label, url in downloads(network) if re.search(options.only, label)]
    gc.freeze()  # as `serve` does
    gc.set_threshold(100_000)
    print(f"{'':22}{''.join(f'{name:>13}' for name in COLUMNS)}")
    for label, url in wanted:
        time_download(label, url, network)
    time_commands(server, network, options.only)
    print(f"In all {time.monotonic() - started:.0f} s. The rows of backup, restore and verify are photos.")


if __name__ == "__main__":
    main()
