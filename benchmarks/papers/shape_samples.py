"""The paper's samples of 128 px, cut from public photos: cracks, look-alikes and plain background."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from detection.methods.shapes.candidates import find_candidates
from detection.results import Pixels, Points
from detection.training.labelled import Mask, photos_in, read_labelled

SIDE_PX = 128
KINDS = ("crack", "look-alike", "background")
CRACK_SPAN_PX = 96
CLEARANCE_PX = 8
LOOKALIKE_PX = 64  # the shortest line that counts as one
LOOKALIKES_A_PHOTO = 6
TEST_PREFIXES = ("acgcal", "boru", "garf", "phzom", "udac")


def folders(data: Path, split: str) -> dict[str, list[list[Path]]]:
    """By kind of sample, the sets of photos that give equal shares of it. `split` is train or test."""
    is_test = split == "test"
    cracked = [photos_in(data / folder / split) for folder in ("open/walls", "research/deepcrack")]
    scenes = [
        photo for photo in photos_in(data / "open/lookalikes/train") if photo.name.startswith(TEST_PREFIXES) == is_test
    ]
    walls = photos_in(data / "research/sound" / ("test" if is_test else "val"))
    bridge = photos_in(data / "open/uav/train")
    third = len(bridge) // 3
    formwork = bridge[:third] if is_test else bridge[third:]
    return {"crack": cracked, "look-alike": [scenes, walls, formwork], "background": cracked}


def samples(sets: list[list[Path]], kind: str, count: int, rng: np.random.Generator) -> Iterator[tuple[Pixels, Mask]]:
    streams = [_stream(photos, kind, rng) for photos in sets]
    return (next(stream) for stream in islice(cycle(streams), count))


def _stream(photos: list[Path], kind: str, rng: np.random.Generator) -> Iterator[tuple[Pixels, Mask]]:
    for index in cycle(rng.permutation(len(photos))):
        image, mask = read_labelled(photos[index])
        shape = np.array(mask.shape)
        aims = _lookalikes(photos[index]) if kind == "look-alike" else np.argwhere(mask)
        if shape.min() < SIDE_PX or not len(aims):
            continue
        for _ in range(10):
            aim = rng.integers(shape) if kind == "background" else rng.choice(aims) + rng.uniform(-24, 24, 2)
            top, left = (aim - SIDE_PX // 2).astype(int).clip(0, shape - SIDE_PX)
            window = np.s_[top : top + SIDE_PX, left : left + SIDE_PX]
            wider = tuple(slice(max(side.start - CLEARANCE_PX, 0), side.stop + CLEARANCE_PX) for side in window)
            span_px = max(cv2.boundingRect(mask[window].astype(np.uint8))[2:])
            if span_px >= CRACK_SPAN_PX if kind == "crack" else not mask[wider].any():
                yield np.ascontiguousarray(image[window]), mask[window]
                break


@lru_cache(maxsize=1024)
def _lookalikes(photo: Path) -> Points:
    """(row, column) of the middle of the photo's most prominent long lines that are not labelled as crack."""
    image, mask = read_labelled(photo)
    lines = [
        (prominence, points[len(points) // 2, ::-1])
        for found in find_candidates(image)
        for prominence, points, length_px in zip(
            found.prominence, found.lines.split(found.lines.points), found.lines.lengths_px, strict=True
        )
        if length_px >= LOOKALIKE_PX
    ]
    middles = np.array([middle for _, middle in sorted(lines, key=lambda line: -line[0])]).reshape(-1, 2)
    return middles[~mask[*np.minimum(middles, np.subtract(mask.shape, 1)).astype(int).T]][:LOOKALIKES_A_PHOTO]
