"""Time each method through `crackline detect` on small and large photos, clean and densely cracked.

python -m benchmarks.sizes [--methods NAME ...] [--megapixels 0.2 12 100]

Growth is the CPU time for each further megapixel of the largest photo over that of the one before: 1 is linear.
The peak of memory is that of the largest photo.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.speed import Run, detect, render_photos
from detection.methods import KINDS

OPTIONS = {name: ("--method", name) for name in KINDS} | {"road": ("--road-mask",)}


def growth(runs: list[Run]) -> float:
    first, *rest = runs
    earlier, later = ((run.cpu_seconds - first.cpu_seconds) / (run.megapixels - first.megapixels) for run in rest)
    return later / earlier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=OPTIONS, default=OPTIONS)
    parser.add_argument("--megapixels", nargs=3, type=float, default=[0.2, 12, 100])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in options.megapixels]
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts at its parent's
            pairs = list(pool.map(render_photos, folders, options.megapixels))
        print(f"{'':15}{''.join(f'{size:g} MP'.rjust(21) for size in options.megapixels)}{'Peak':>9}")
        for name in options.methods:
            for photos in zip(*pairs, strict=True):
                runs = [detect(photo, *OPTIONS[name]) for photo in photos]
                cells = "".join(f"{run.seconds:7.1f} s ({run.cpu_seconds:5.1f} CPU)" for run in runs)
                print(
                    f"{name:10}{photos[0].stem}{cells}{runs[-1].peak_gb:6.1f} GB  growth {growth(runs):.1f}", flush=True
                )


if __name__ == "__main__":
    main()
