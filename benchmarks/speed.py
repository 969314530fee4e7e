"""How fast the whole `detect` command is, and how much memory it takes.

    python benchmarks/speed.py PHOTOS BASELINE.py

PHOTOS is a folder of survey photos. BASELINE.py, run with --json, prints the megapixels_per_second to compare with.
It and the command take turns, so that both meet the same machine. Needs Linux or macOS, and a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

PIECE_PX = 100  # of the densely cracked photo
TILE_PX = 2000  # five by five of them make 100 MP


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float
    megapixels: float
    crack_px: float


def detect(photos: Path) -> Run:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "detection", "detect", str(photos.resolve()), "--out", out]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"detect failed on {photos}")
        reports = [json.loads(path.read_text()) for path in Path(out).glob("*.json")]
    return Run(
        seconds,
        peak_gb=usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9,
        megapixels=sum(report["width_px"] * report["height_px"] for report in reports) / 1e6,
        crack_px=sum(crack["length_px"] for report in reports for crack in report["cracks"]),
    )


def compare_with_baseline(photos: Path, baseline: Path, rounds: int) -> None:
    ratios = []
    for _ in range(rounds):
        printed = subprocess.run([sys.executable, baseline, "--json"], capture_output=True, check=True).stdout
        theirs = json.loads(printed.splitlines()[-1])["megapixels_per_second"]
        run = detect(photos)
        ratios.append(run.megapixels / run.seconds / theirs)
        print(f"{run.megapixels:.0f} MP at {run.megapixels / run.seconds:.1f} MP/s; baseline {theirs:.2f} MP/s")
    print(f"Speed: {median(ratios):.1f} times the baseline (target 15)")


def render_large_photos(clean: Path, dense: Path) -> None:
    import numpy as np
    from PIL import Image

    from detection.synthetic import Line, alligator_net, draw_cracks, surface

    tile = surface("concrete", TILE_PX, TILE_PX)
    Image.fromarray(np.tile(tile, (5, 5, 1))).save(clean, quality=90)
    ways = alligator_net(np.random.default_rng(0), (0, 0, TILE_PX, TILE_PX), PIECE_PX)
    draw_cracks(tile, [Line.of(way, 3) for way in ways])
    Image.fromarray(np.tile(tile, (5, 5, 1))).save(dense, quality=90)


def compare_dense_with_clean(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        photos = Path(folder, "clean.jpg"), Path(folder, "dense.jpg")
        render_large_photos(*photos)
        clean, dense = zip(*([detect(photo) for photo in photos] for _ in range(rounds)), strict=True)
    seconds = [median(run.seconds for run in runs) for runs in (clean, dense)]
    for name, runs, took in zip(("clean", "dense"), (clean, dense), seconds, strict=True):
        peak_gb = max(run.peak_gb for run in runs)
        print(f"100 MP, {name}: {took:.1f} s, {peak_gb:.2f} GB (target under 2), {runs[0].crack_px:,.0f} px of crack")
    print(f"Dense over clean: {seconds[1] / seconds[0]:.2f} times the time (target at most 2)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    compare_with_baseline(options.photos, options.baseline, options.rounds)
    compare_dense_with_clean(options.rounds)


if __name__ == "__main__":
    main()
