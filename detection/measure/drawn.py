"""Measures a crack along a line that a person drew roughly."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from detection.measure.cracks import TOLERANCE_PX, WIDTH_EVERY, directions_deg
from detection.measure.lines import Lines, Values
from detection.measure.profiles import measure_widths
from detection.patterns import linear_pattern
from detection.results import Crack, Pixels, Points

_STEP_PX = 2.0
_BEND_COST = 0.01  # of the surface's brightness, for each pixel that the line moves sideways
_LEAST_DARKNESS = 0.04  # with no valley this deep beside it, the line stays as drawn and its width is a guess


def measure_drawn(grey: Pixels, points: Points, *, slack_px: int) -> Crack:
    """The line moves onto the darkest way within `slack_px` of it, and widths are read as for any crack."""
    drawn = Lines(points, np.array([len(points)]))
    line = drawn.resampled(np.array([min(_STEP_PX, drawn.lengths_px[0] / 4)]))[0]
    offsets_px, darkness = _darkest_way(grey, line.points, normals := line.normals(4), slack_px)
    if is_visible := darkness >= _LEAST_DARKNESS:
        moved = (line.points + normals * offsets_px[:, None]).clip(0, np.subtract(grey.shape[::-1], 1))
        line = Lines(moved, line.counts).smoothed(3)
    clear, radius_px = np.ones(len(line.points), bool), float(slack_px)
    with ThreadPoolExecutor(1) as pool:
        for _ in range(2):  # the first reading says how far the second must look
            widths = measure_widths(grey, line, clear, np.full(len(clear), radius_px), pool)
            radius_px = float(widths.mean_px[0]) / 2 + 2
    shown = line.corners(TOLERANCE_PX)
    shown[::WIDTH_EVERY] = True
    mean_px, direction_deg = float(widths.mean_px[0]), float(directions_deg(line)[0])
    return Crack(
        points=line.points[shown],
        widths_px=widths.along_px[shown].astype(float),
        length_px=float(line.only(shown).lengths_px[0]),
        mean_width_px=mean_px,
        max_width_px=float(widths.max_px[0]),
        width_uncertainty_px=max(float(widths.uncertainty_px[0]), 0 if is_visible else mean_px),
        direction_deg=direction_deg,
        pattern=linear_pattern(direction_deg),
        confidence=1,
    )


def _darkest_way(grey: Pixels, points: Points, normals: Points, slack_px: int) -> tuple[Values, float]:
    """Each point's offset, by dynamic programming, and how much darker that way is than its surroundings."""
    offsets = np.arange(-slack_px, slack_px + 1)
    columns, rows = np.rint(points[:, None] + normals[:, None] * offsets[:, None]).astype(np.intp).transpose(2, 0, 1)
    strip = grey[rows.clip(0, grey.shape[0] - 1), columns.clip(0, grey.shape[1] - 1)].astype(np.float32) + 1
    light = np.asarray(cv2.GaussianBlur(strip / np.quantile(strip, 0.75, axis=1, keepdims=True), (0, 0), 1.2), float)
    bends = _BEND_COST * np.subtract.outer(offsets, offsets) ** 2
    total, came_from = light[0], []
    for row in light[1:]:
        options = total + bends
        came_from.append(options.argmin(axis=1))
        total = row + options.min(axis=1)
    way = [int(total.argmin())]
    for step in reversed(came_from):
        way.append(int(step[way[-1]]))
    way.reverse()
    return offsets[way].astype(float), float(np.median(light) - np.median(light[np.arange(len(way)), way]))
