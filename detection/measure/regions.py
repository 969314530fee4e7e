"""The connected patches of pixels that a method takes for cracks."""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.measure.lines import Flags, Indices, runs
from detection.measure.linking import connected
from detection.results import Pixels, Points

PINHOLE_PX = 2.5  # a hole no thicker than this is noise in the mask, not a piece of surface


@dataclass(frozen=True)
class Regions:
    """Pixels are flat indices into the photo with a blank frame of one pixel, so each has eight neighbours."""

    framed: Pixels  # (height + 2, width + 2), 1 inside a region
    pixels: Indices  # ascending
    labels: Indices  # each pixel's region
    peaks: Pixels  # by label, the highest probability

    @property
    def count(self) -> int:
        return len(self.peaks)

    @property
    def stride(self) -> int:
        return self.framed.shape[1]

    def points_of(self, pixels: Indices) -> Points:
        rows, columns = np.divmod(pixels, self.stride)
        return np.column_stack([columns - 1.0, rows - 1.0])

    def pixels_at(self, points: Points) -> Indices:
        """The nearest pixel to each point. A point outside the photo lands on the frame."""
        columns = np.clip(points[:, 0] + 1.5, 0, self.stride - 1).astype(np.intp)
        return np.clip(points[:, 1] + 1.5, 0, len(self.framed) - 1).astype(np.intp) * self.stride + columns

    def within_photo(self, points: Points) -> Points:
        return np.clip(points, 0, np.subtract(self.framed.shape[::-1], 3))

    def contain(self, points: Points) -> Flags:
        return self.framed.ravel()[self.pixels_at(points)] > 0

    def labels_at(self, points: Points) -> Indices:
        """The region of each point, which must lie in one."""
        return self.labels[np.searchsorted(self.pixels, self.pixels_at(points))]


def find_regions(probability: Pixels, *, low: int, high: int) -> Regions:
    """The patches that are at least `low` throughout and reach `high` somewhere."""
    framed = cv2.copyMakeBorder(probability, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0).astype(np.uint8, copy=False)
    cv2.threshold(framed, low - 1, 1, cv2.THRESH_BINARY, dst=framed)
    _fill_pinholes(framed)
    pixels = np.flatnonzero(framed.view(bool))
    count, labels = _labelled(pixels, framed.shape[1])
    unframed = pixels - 2 * (pixels // framed.shape[1]) - probability.shape[1] - 1
    peaks = np.zeros(count, np.uint8)
    np.maximum.at(peaks, labels, probability.take(unframed).astype(np.uint8))
    kept = peaks[labels] >= high
    framed.ravel()[pixels[~kept]] = 0
    return Regions(framed, pixels[kept], labels[kept], peaks)


def _labelled(pixels: Indices, stride: int) -> tuple[int, Indices]:
    """The number of regions, and each pixel's. It goes by runs: OpenCV's labels take four bytes for every blank too."""
    is_first = np.diff(pixels, prepend=-2) > 1
    firsts, lasts = pixels[is_first], pixels[np.roll(is_first, -1)]
    below = np.searchsorted(lasts, firsts + stride - 1)
    run, place = runs(np.searchsorted(firsts, lasts + stride + 1, side="right") - below)
    roots, of_run = np.unique(connected(len(firsts), np.column_stack([run, below[run] + place])), return_inverse=True)
    return len(roots), of_run.repeat(lasts - firsts + 1)


def _fill_pinholes(framed: Pixels) -> None:
    for contour in cv2.findContours(framed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(contour, oriented=True)  # positive round a hole
        if 0 < 2 * area <= (PINHOLE_PX + 1) * cv2.arcLength(contour, closed=True):
            cv2.fillPoly(framed, [contour], 1)
