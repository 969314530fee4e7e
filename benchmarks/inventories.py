"""Times `crackline import_assets` on 50,000 rows of each format: new, again unchanged, and with every width changed.

python -m benchmarks.inventories [FORMAT...]
"""

import csv
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROWS = 50_000
HEADER = ["code", "name", "kind", "length_m", "width_m", "material", "traffic", "pci", "pci_date"]
Rows = list[list[Any]]


def roads(width_m: float) -> Rows:
    """Each row ends with the longitude and latitude of its start and its end."""
    chance, rows = random.Random(0), []
    for n in range(ROWS):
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


def run(label: str, path: Path, outcome: str) -> None:
    command = [sys.executable, "-c", f"import benchmarks.inventories as b; b.import_timing_writes({str(path)!r})"]
    env = os.environ | {"CRACKLINE_DATA_DIR": str(path.with_name("data"))}
    started, cpu_s = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    receipt, longest_s = subprocess.check_output(command, env=env, text=True).splitlines()
    wall_s, cpu_s = time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_s
    assert json.loads(receipt)[outcome] == ROWS, receipt[:1000]
    print(
        f"{label:11}{outcome:10}{wall_s:5.1f} s, CPU {cpu_s:4.1f} s, longest write {float(longest_s):.2f} s", flush=True
    )


def main() -> None:
    for label in sys.argv[1:] or WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "inventory"
            WRITERS[label](path, roads(7.0))
            run(label, path, "created")
            if label in ("csv", "nbi"):
                run(label, path, "unchanged")
                WRITERS[label](path, roads(7.5))
                run(label, path, "updated")


if __name__ == "__main__":
    main()
