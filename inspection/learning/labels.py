"""Turns reviewed photos into what the trainers read."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import shapely

from detection import methods, pipeline
from detection.methods import lookalikes
from detection.results import Pixels
from detection.surface.plane import Region
from detection.training import labelled
from inspection import pictures
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.models import Photo, Review

MOST_PHOTOS = 150
LARGEST_SIDE_PX = 2048  # of the part of a photo that is kept, round one of its cracks
THINNEST_PX = 3


def some_of(photos: Sequence[Photo], *, seed: int) -> list[Photo]:
    return sorted(random.Random(seed).sample(photos, min(len(photos), MOST_PHOTOS)), key=lambda photo: photo.pk)


def write(photos: Sequence[Photo], method: str, folder: Path, *, report: Callable[[float], None]) -> list[Path]:
    """As a labelled folder. It is written once, so that a resumed run learns from the same labels."""
    if not (done := folder / "complete").exists():
        for number, photo in enumerate(photos):
            report(number / len(photos))
            for part, (image, mask) in enumerate(_examples(photo, method)):
                labelled.write_labelled(folder, f"{photo.pk}_{part}", image, mask > 0, labelled.labels_folder(method))
        labelled.photos_in(folder)
        done.touch()
    return labelled.photos_in(folder)


def verdicts(photo: Photo) -> tuple[np.ndarray, list[bool]]:
    """The filter's features for each of the run's lines that an engineer has ruled on, and whether it is a crack."""
    ruled = [
        each
        for each in graded_cracks(photo)
        if (each.review.verdict != Review.Verdict.DRAWN if each.review else _vouched_for(photo, each.status))
    ]
    lines, widths_px = [np.array(each.crack.points, float) for each in ruled], [e.crack.mean_width_px for e in ruled]
    return lookalikes.describe(pictures.original(photo), lines, widths_px), [not e.measured.rejected for e in ruled]


def kept_lines(photo: Photo) -> list[GradedCrack]:
    return [each for each in graded_cracks(photo) if not each.measured.rejected]


def mask_of(photo: Photo, lines: Sequence[GradedCrack]) -> Pixels:
    """0 and 255, upright and at full size: each centre line at its mean width."""
    mask = np.zeros((photo.height_px, photo.width_px), np.uint8)
    for each in lines:
        width_px = max(THINNEST_PX, round(each.crack.mean_width_px))
        cv2.polylines(mask, [np.rint(each.crack.points).astype(np.int32)], False, 255, width_px)
    return mask


def _vouched_for(photo: Photo, status: str) -> bool:
    return photo.reviewed == Photo.Reviewed.SEEN and status == "counted"


def _examples(photo: Photo, method: str) -> Iterator[tuple[Pixels, Pixels]]:
    image = pictures.original(photo)
    if method == methods.ROAD_FINDER:
        zoom = min(1, LARGEST_SIDE_PX / max(photo.size_px))
        small = np.asarray(cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8)
        yield small, pipeline.filled(np.reshape(photo.outline or [], (-1, 2)) * zoom, small.shape)
        return
    region, lines = regions.counted_region(photo), kept_lines(photo)
    if region.is_empty:
        return
    mask = mask_of(photo, lines)
    if not regions.is_whole(photo, region):
        image, mask = only(region, image, mask)
    # Round the longest crack, and round a false alarm, which is what there is most to learn from.
    rejected = photo.reviews.filter(ended=None, verdict=Review.Verdict.REJECTED).order_by("-length_px").first()
    spots = [trace.points[len(trace.points) // 2] for trace in (lines and lines[0].crack, rejected) if trace]
    room = np.maximum(np.subtract(photo.size_px, LARGEST_SIDE_PX), 0)
    corners = [(np.array(spot) - LARGEST_SIDE_PX / 2).clip(0, room).astype(int) for spot in spots or [room / 2]]
    if len(corners) == 2 and np.abs(corners[0] - corners[1]).max() < LARGEST_SIDE_PX / 2:
        corners.pop(0)
    for left, top in corners:
        part = np.s_[top : top + LARGEST_SIDE_PX, left : left + LARGEST_SIDE_PX]
        yield image[part], mask[part]


def only(region: Region, image: Pixels, mask: Pixels) -> tuple[Pixels, Pixels]:
    """Nobody reviewed what lies outside the region, so it is blurred to a blank."""
    inside = np.zeros_like(mask)
    rings = shapely.get_rings(shapely.get_parts(region))
    cv2.fillPoly(inside, [np.rint(ring.coords).astype(np.int32) for ring in rings], 255)
    blank = cv2.resize(cv2.resize(image, (12, 12), interpolation=cv2.INTER_AREA), image.shape[1::-1])
    return np.asarray(cv2.copyTo(image, inside, blank), np.uint8), mask & inside
