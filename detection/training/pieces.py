"""Cuts labelled photos of any size and number down to what a trainer can hold."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from detection.training.labelled import photos_in, read_labelled, write_labelled

SIDE_PX = 1024
MOST_PIECES = 400
CRACKED_SHARE = 0.7


def cut(photos: Sequence[Path], folder: Path, *, seed: int, report: Callable[[float], None]) -> list[Path]:
    """Write the pieces into `folder`. Every photo gives its share, of which most have a crack where it has any."""
    rng = random.Random(seed)
    chosen = rng.sample(photos, min(len(photos), MOST_PIECES))
    each = MOST_PIECES // len(chosen)
    for number, photo in enumerate(chosen):
        report(number / len(chosen))
        image, mask = read_labelled(photo)
        boxes = [(rows, columns) for rows in _spans(mask.shape[0]) for columns in _spans(mask.shape[1])]
        rng.shuffle(boxes)
        cracked, sound = ([box for box in boxes if mask[box].any() == has_crack] for has_crack in (True, False))
        first = math.ceil(each * CRACKED_SHARE)
        for part, box in enumerate((cracked[:first] + sound + cracked[first:])[:each]):
            write_labelled(folder, f"{number:03}_{part:03}", image[box], mask[box])
    return photos_in(folder)


def _spans(length_px: int) -> Iterator[slice]:
    count = math.ceil(length_px / SIDE_PX)
    return (slice(n * length_px // count, (n + 1) * length_px // count) for n in range(count))
