"""Shortens or widens a real photo's labelled crack."""

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree

from detection.measure.lines import Lines
from detection.measure.selection import reported_lines
from detection.results import Pixels, Points
from detection.surface.plane import Region

SHORTEST_PX = 100
_RIM_PX = 3  # labels miss a crack's rim


def main_crack(mask: Pixels, seen: Region) -> tuple[Points, Points] | None:
    """The longest labelled line in `seen` that has a free end: its first five sixths, and the last."""
    tracing = reported_lines(mask, low=127, high=127)
    if tracing is None:
        return None
    found = []
    for points, is_free in zip(tracing.lines.split(tracing.lines.points), tracing.is_free.reshape(-1, 2), strict=True):
        if is_free.any():
            parts = shapely.get_parts(shapely.LineString(points if is_free[1] else points[::-1]) & seen)
            found += [part for part in parts[-1:] if part.length >= SHORTEST_PX]
    if not found:
        return None
    corners = shapely.get_coordinates(max(found, key=lambda part: part.length))
    points = Lines(corners, np.array([len(corners)])).resampled(np.ones(1))[0].points
    return points[: 5 * len(points) // 6], points[5 * len(points) // 6 :]


def erased(image: Pixels, mask: Pixels, kept: Points, end: Points) -> Pixels:
    """With the end of the crack covered by the nearest sound texture, in the brightness of its surroundings."""
    cracked = _grown(mask, _RIM_PX + round(_half_width_px(mask, end) / 2))
    reach_px = 2 * _half_width_px(cracked, end) + 2
    places = np.argwhere(cracked)
    to_end, to_kept = (KDTree(points[:, ::-1]).query(places)[0] for points in (end, kept))
    places = places[(to_end < reach_px) & (to_end < to_kept)]
    hole = np.zeros(mask.shape, np.float32)
    hole[*places.T] = 1
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    steps = np.vstack([np.c_[np.cos(turns), np.sin(turns)] * reach_px * far for far in (1.5, 2.5, 4)]).astype(int)
    unfit = np.pad(cracked, pad := int(4 * reach_px) + 1, constant_values=255)
    step = min(steps, key=lambda step: int(unfit[*(places + step + pad).T].sum()))
    sound = (cracked == 0).astype(np.float32)[..., None].repeat(3, axis=2) + 1e-4
    window = (int(2 * reach_px) | 1,) * 2
    level = cv2.blur(image * sound, window) / cv2.blur(sound, window)
    texture = np.roll(image - level, -step, axis=(0, 1))
    cover = cv2.GaussianBlur(hole, (0, 0), 0.8)[..., None]
    return (image + cover * (level + texture - image) + 0.5).clip(0, 255).astype(np.uint8)


def widened(image: Pixels, mask: Pixels, crack: Points) -> Pixels:
    """With the darkness of all labelled cracks spread by half this one's labelled width, and by 2 px at least."""
    radius_px = max(1, round(_half_width_px(mask, crack) / 2))
    return np.where(_grown(mask, radius_px)[..., None] > 0, cv2.erode(image, _disc(radius_px)), image)


def _half_width_px(mask: Pixels, points: Points) -> float:
    columns, rows = np.rint(points).astype(int).T
    return float(np.median(cv2.distanceTransform(mask, cv2.DIST_L2, 3)[rows, columns]))


def _grown(mask: Pixels, radius_px: int) -> Pixels:
    return np.asarray(cv2.dilate(mask, _disc(radius_px)), np.uint8)


def _disc(radius_px: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)
