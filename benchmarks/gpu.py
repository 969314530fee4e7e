"""Check the deep methods on a GPU against the CPU, and time both.

    python -m benchmarks.gpu [PHOTO ...] [--device cuda]

With no photos it renders a cracked one of 24 MP. It fails if the two disagree.
"""

import argparse
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from detection import methods
from detection.methods.cuda import device_name
from detection.results import Pixels
from detection.synthetic import Line, alligator_net, draw_cracks, surface
from detection.training.labelled import read_photo

LEAST_OVERLAP = 0.9  # of the two maps' flagged parts. On the CPU the segmenter runs in 8 bits, so they never coincide


def rendered_photo() -> Pixels:
    tile = surface("concrete", 2000, 2000)
    draw_cracks(tile, [Line.of(way, 3) for way in alligator_net(np.random.default_rng(0), (0, 0, 1200, 1200), 200)])
    return np.tile(tile, (2, 3, 1))


def timed(method: methods.Method, photos: Sequence[Pixels]) -> tuple[Pixels, float]:
    """All the maps' values, and megapixels a second. The maps come back to the host, so no kernel is left running."""
    method.probability(photos[0])  # starts the device
    started = time.perf_counter()
    maps = [method.probability(photo).ravel() for photo in photos]
    seconds = time.perf_counter() - started
    return np.concatenate(maps), sum(photo.size for photo in photos) / 3e6 / seconds


def agrees(name: str, photos: Sequence[Pixels], device: str, threads: int) -> bool:
    on_cpu = methods.load(name, threads=threads)
    expected, cpu_speed = timed(on_cpu, photos)
    found, speed = timed(methods.load(name, threads=threads, device=device), photos)
    both, either = (np.count_nonzero(pick(expected, found) >= on_cpu.low) for pick in (np.minimum, np.maximum))
    overlap = float(both / either) if either else 1
    print(
        f"{name}: {speed:.1f} MP/s on {device}, {cpu_speed:.1f} MP/s on {threads} CPU threads;"
        f" the flagged parts overlap by {overlap:.3f} (at least {LEAST_OVERLAP})"
    )
    return overlap >= LEAST_OVERLAP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, nargs="*")
    parser.add_argument("--device", default="cuda", help="a torch device; cpu:0 tries the same code without a GPU")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    if options.device.startswith("cuda"):
        print(device_name() or sys.exit("There is no GPU here, or no torch with CUDA."))
    photos = [read_photo(path) for path in options.photos] or [rendered_photo()]
    deep = [name for name, kind in methods.KINDS.items() if kind.deep]
    if apart := [name for name in deep if not agrees(name, photos, options.device, options.threads)]:
        sys.exit(f"{options.device} and the CPU disagree: {', '.join(apart)}")


if __name__ == "__main__":
    main()
