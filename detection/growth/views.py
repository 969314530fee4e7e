"""Reads a photo at any place and coarseness, without warping the whole of it."""

import math

import cv2
import numpy as np
import shapely

from detection.growth.records import Visit
from detection.measure.lines import Flags, Values
from detection.results import Points
from detection.surface import plane

_FLARE = 16  # grey levels added before the logarithm, so that noise in the black is not contrast
_LOG = np.log(np.arange(256, dtype=np.float32) + _FLARE)
_BATCH = 512  # OpenCV samples only pictures under 32,767 px a side


class View:
    def __init__(self, visit: Visit) -> None:
        self._halvings = [cv2.cvtColor(visit.image, cv2.COLOR_RGB2GRAY)]
        self._frame = plane.frame((visit.image.shape[1], visit.image.shape[0]))
        self._region = plane.polygonal(visit.region) & self._frame
        shapely.prepare(self._region)

    def judges(self, points: Points) -> Flags:
        return shapely.contains_xy(self._region, points[..., 0], points[..., 1])

    def holds(self, points: Points, margin_px: float = 0) -> Flags:
        """Whether points are in the frame at all."""
        left, top, right, bottom = self._frame.bounds
        x, y = points[..., 0], points[..., 1]
        return (x > left + margin_px) & (x < right - margin_px) & (y > top + margin_px) & (y < bottom - margin_px)

    def read(self, points: Points, step_px: float) -> Values:
        """Log brightness at (rows, columns, 2) points that are about `step_px` apart. Edges repeat outwards."""
        level = max(0, math.floor(math.log2(step_px) + 0.25))
        while len(self._halvings) <= level:
            self._halvings.append(cv2.pyrDown(self._halvings[-1]))
        grey = self._halvings[level]
        places = np.nan_to_num(points.astype(np.float32) / 2**level)
        x, y = places[..., 0].clip(0, grey.shape[1] - 1), places[..., 1].clip(0, grey.shape[0] - 1)
        return np.vstack([_sample(grey, x[at : at + _BATCH], y[at : at + _BATCH]) for at in range(0, len(x), _BATCH)])


def grain(picture: Values) -> Values:
    """Detail about as fine as the crack that the picture was read for."""
    return cv2.GaussianBlur(picture, (0, 0), 1) - cv2.GaussianBlur(picture, (0, 0), 3)


def tamed(detail: Values) -> Values:
    """So that one bold mark does not outvote the specks."""
    limit = 2 * np.median(np.abs(detail[::2, ::2])) + np.float32(1e-4)
    return detail.clip(-limit, limit)


def _sample(grey: np.ndarray, x: np.ndarray, y: np.ndarray) -> Values:
    left, top = int(x.min()), int(y.min())
    part = grey[top : int(y.max()) + 2, left : int(x.max()) + 2]
    levels = cv2.remap(part, x - left, y - top, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.LUT(levels, _LOG), np.float32)
