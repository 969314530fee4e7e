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
TILE_PX = 2000


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_gb: float
    megapixels: float
    crack_px: float


def detect(photos: Path, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "detection", "detect", str(photos.resolve()), "--out", out, *options]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"detect failed on {photos}")
        reports = [json.loads(path.read_text()) for path in Path(out).glob("*.json")]
    return Run(
        seconds,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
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
    print(f"Speed: {median(ratios):.1f} times the baseline (target 30)")


def render_photos(folder: Path, megapixels: float) -> tuple[Path, Path]:
    """A clean square photo and a densely cracked one."""
    import numpy as np
    from PIL import Image

    from detection.synthetic import Line, alligator_net, draw_cracks, surface

    clean, side_px = surface("concrete", TILE_PX, TILE_PX), round(1000 * megapixels**0.5)
    dense, ways = clean.copy(), alligator_net(np.random.default_rng(0), (0, 0, TILE_PX, TILE_PX), PIECE_PX)
    draw_cracks(dense, [Line.of(way, 3) for way in ways])
    paths, across = (folder / "clean.jpg", folder / "dense.jpg"), -(-side_px // TILE_PX)
    for path, tile in zip(paths, (clean, dense), strict=True):
        Image.fromarray(np.tile(tile, (across, across, 1))[:side_px, :side_px]).save(path, quality=90)
    return paths


def compare_dense_with_clean(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        photos = render_photos(Path(folder), 100)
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
