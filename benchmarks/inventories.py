"""Times `crackline import_assets` on each format and size: new, again unchanged, and with every width changed.

python -m benchmarks.inventories [FORMAT...] [--rows 10000 50000]

A first import includes making the database.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.usage import measured

HEADER = ["code", "name", "kind", "length_m", "width_m", "material", "traffic", "pci", "pci_date"]
Rows = list[list[Any]]


def roads(count: int, width_m: float) -> Rows:
    """Each row ends with the longitude and latitude of its start and its end."""
    chance, rows = random.Random(0), []
    for n in range(count):
        x, y, length_m = (
            round(chance.uniform(-113, -110), 6),
            round(chance.uniform(32, 36), 6),
            chance.randint(80, 1200),
        )
        facts = [f"R{n}", f"Road {n}", "road", length_m, width_m, "asphalt", chance.randint(50, 40_000)]
        rows.append([*facts, chance.randint(20, 100), "2021-06-15", x, y, x, round(y + length_m / 111_195, 6)])
    return rows


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[*HEADER, "start_lon", "start_lat", "end_lon", "end_lat"], *rows])


def write_excel(path: Path, rows: Rows) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in ([*HEADER, "start_lon", "start_lat", "end_lon", "end_lat"], *rows):
        sheet.append(row)
    book.save(path)


def layer_writer(driver: str, suffix: str) -> Callable[[Path, Rows], None]:
    def write(path: Path, rows: Rows) -> None:
        import numpy as np
        import shapely
        from pyogrio import raw

        lines = shapely.to_wkb(shapely.linestrings(np.array([row[-4:] for row in rows]).reshape(-1, 2, 2)))
        columns = [np.array([row[n] for row in rows]) for n in range(len(HEADER))]
        raw.write(f"{path}{suffix}", lines, columns, HEADER, driver=driver, geometry_type="LineString", crs="EPSG:4326")
        shutil.move(f"{path}{suffix}", path)

    return write


def write_nbi(path: Path, rows: Rows) -> None:
    """123 columns and three ratings a bridge, as in the real files."""
    header = (
        "STATE_CODE_001,STRUCTURE_NUMBER_008,FEATURES_DESC_006A,FACILITY_CARRIED_007,LAT_016,LONG_017,ADT_029,"
        "MAIN_UNIT_SPANS_045,STRUCTURE_LEN_MT_049,DECK_WIDTH_MT_052,STRUCTURE_KIND_043A,DECK_COND_058,"
        "SUPERSTRUCTURE_COND_059,SUBSTRUCTURE_COND_060,CULVERT_COND_062,DATE_OF_INSPECT_090"
    )
    lines = [header + "".join(f",ITEM_{n}" for n in range(107))]
    for n, (code, name, _kind, length_m, width_m, _material, traffic, *_rest) in enumerate(rows):
        place = f"33{n % 60:02}{n % 5999:04},111{n % 59:02}{n % 5981:04}"
        facts = f"{traffic},{1 + n % 4},{length_m / 10},{width_m},1,{4 + n % 6},7,6,N,717"
        lines.append(f"04,{code},'Wash','{name}',{place},{facts}" + ",10" * 107)
    path.write_text("\n".join(lines))


WRITERS = {
    "csv": write_csv,
    "nbi": write_nbi,
    "excel": write_excel,
    "geojson": layer_writer("GeoJSON", ".geojson"),
    "geopackage": layer_writer("GPKG", ".gpkg"),
    "shapefile": layer_writer("ESRI Shapefile", ".shp.zip"),
}


def import_timing_writes(path: str) -> None:
    """The command itself, which also reports its longest transaction after the migration's."""
    from django.db.transaction import Atomic

    from inspection import cli

    enter, leave, starts, seconds = Atomic.__enter__, Atomic.__exit__, [], [0.0]

    def timed_enter(block: Atomic) -> None:
        starts.append(time.perf_counter())
        enter(block)

    def timed_leave(block: Atomic, *error: Any) -> None:
        leave(block, *error)
        elapsed = time.perf_counter() - starts.pop()
        if block.using is None:
            seconds.append(elapsed)

    Atomic.__enter__, Atomic.__exit__ = timed_enter, timed_leave  # type: ignore[method-assign]
    sys.argv = ["crackline", "import_assets", path, "--network", "Benchmark", "--json"]
    cli.main()
    print(max(seconds))


def run(label: str, path: Path, count: int, outcome: str) -> None:
    command = [sys.executable, "-c", f"import benchmarks.inventories as b; b.import_timing_writes({str(path)!r})"]
    used = measured(command, os.environ | {"CRACKLINE_DATA_DIR": str(path.with_name("data"))})
    receipt, longest_s = used.last_lines[-2:]
    assert json.loads(receipt)[outcome] == count, receipt[:1000]
    figures = f"{used.seconds:8.1f}{used.cpu_s:8.1f}{used.peak_mb:8.0f}{float(longest_s):16.2f}"
    print(f"{label:11}{outcome:10}{count:7}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=WRITERS, help=", ".join(WRITERS))
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 50_000])
    options = parser.parse_args()
    print(f"{'rows':>28}{'clock s':>8}{'CPU s':>8}{'peak MB':>8}{'longest write s':>16}")
    for label, count in product(options.formats, options.rows):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "inventory"
            WRITERS[label](path, roads(count, 7.0))
            run(label, path, count, "created")
            if label in ("csv", "nbi"):
                run(label, path, count, "unchanged")
                WRITERS[label](path, roads(count, 7.5))
                run(label, path, count, "updated")


if __name__ == "__main__":
    main()
