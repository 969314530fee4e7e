"""Pairs of visits made from labelled photos, each visit through the real pipeline."""

import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import shapely

from benchmarks.growth import edits, retakes
from detection.growth import Trace, Visit
from detection.pipeline import analyse
from detection.results import Pixels, Points
from detection.surface import plane
from detection.surface.matching import Features, describe
from detection.surface.plane import Matrix, Region
from detection.training.labelled import photos_in, read_labelled

SETS = {
    "val": {
        "research/deepcrack/train": 60,
        "open/cracksc/train": 30,
        "open/walls/train": 30,
        "open/uav/train": 15,
        "research/bridges/val": 10,
    },
    "test": {
        "research/deepcrack/test": 60,
        "research/cfd/test": 40,
        "open/cracksc/test": 40,
        "open/walls/test": 40,
        "research/bridges/test": 20,
    },
}
SPOILT = ("blurred", "dark", "hidden", "covered")
_MOST_PIXELS = 1_500_000


@dataclass(frozen=True)
class Shot:
    visit: Visit
    features: Features


@dataclass(frozen=True)
class Case:
    """Geometry is in the later photo's pixels."""

    shots: dict[str, Shot]  # earlier, later, one of SPOILT; and shorter and wider, if a crack is fit for that
    truth: Matrix
    crack: Points | None
    end: Points | None  # what the shorter crack lacks


def shot(image: Pixels, region: Region) -> Shot:
    cracks = analyse(image, within=shapely.get_coordinates(region)).cracks
    traces = [Trace(crack.points, crack.widths_px, crack.width_uncertainty_px) for crack in cracks]
    return Shot(Visit(image, traces, region), describe(image, plane.frame(image.shape[1::-1]) - region))


def evenly(folder: Path, count: int) -> list[Path]:
    found = photos_in(folder)
    return found[:: max(1, len(found) // count)][:count]


def cases(folder: Path, count: int, cache: Path | None) -> Iterator[Case]:
    for photo in evenly(folder, count):
        kept = cache and cache / f"{folder.parent.name}-{folder.name}-{photo.stem}.pickle"
        if kept and kept.exists():
            yield pickle.loads(kept.read_bytes())
            continue
        case = _case(photo)
        if kept:
            kept.write_bytes(pickle.dumps(case))
        yield case


def _case(photo: Path) -> Case:
    image, labels = read_labelled(photo)
    mask = labels.astype(np.uint8) * 255
    if mask.size > _MOST_PIXELS:
        part = _busiest(mask)
        image, mask = image[part].copy(), mask[part].copy()
    seed = zlib.crc32(photo.name.encode())
    rng, frame = np.random.default_rng(seed), plane.frame(image.shape[1::-1])
    framings = [retakes.framing(rng, image.shape[1::-1]) for _ in range(2)]
    regions = [frame & plane.warp(matrix, frame) for matrix in framings]

    def visit(number: int, surface: Pixels) -> Shot:
        taken = retakes.retaken(np.random.default_rng([seed, number]), surface, framings[number])
        return shot(taken, regions[number])

    shots = {"earlier": visit(0, image), "later": visit(1, image)}
    how = SPOILT[seed % len(SPOILT)]
    shots[how] = shot(retakes.spoilt(rng, shots["earlier"].visit.image, how), regions[0])
    truth = framings[1] @ np.linalg.inv(framings[0])
    seen = shapely.intersection_all(list(map(plane.warp, np.linalg.inv(framings), regions)))
    if (crack := edits.main_crack(mask, seen)) is None:
        return Case(shots, truth, None, None)
    shots["shorter"] = visit(0, edits.erased(image, mask, *crack))
    shots["wider"] = visit(1, edits.widened(image, mask, crack[0]))
    return Case(shots, truth, *(plane.apply(framings[1], points) for points in (np.vstack(crack), crack[1])))


def _busiest(mask: Pixels) -> tuple[slice, slice]:
    """The 1200 px square with the most crack."""
    sums = cv2.blur(mask[::4, ::4].astype(np.float32), (300, 300), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    left, top = np.minimum(4 * np.array(cv2.minMaxLoc(sums)[3]), np.subtract(mask.shape[::-1], 1200).clip(0))
    return slice(top, top + 1200), slice(left, left + 1200)
