"""Turns masks of uneven quality into one kind of label.

Every set draws cracks at its own width and misses its own share of them. So a label says, pixel by pixel, how far
it can be believed, and marks the centre line, which the sets do agree on.
"""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from detection.results import Pixels
from detection.training.labelled import Mask

_THINNEST_HALF_WIDTH_PX = 1.5
_FRINGE_PX = 2
_CLEARANCE_PX = 8


class Label(IntEnum):
    UNKNOWN = 0
    SOUND = 1  # certainly no crack
    UNMARKED = 2  # probably none
    DOUBTFUL = 3  # unmarked, in a set that misses faint cracks
    FRINGE = 4  # so near a crack that another hand might have marked it
    CRACK = 5
    CENTRE = 6


@dataclass(frozen=True)
class Drawing:
    """How a set's masks were drawn."""

    background: Label = Label.UNMARKED
    true_share: float = 1.0  # of the drawn width, how much is crack
    exact: bool = False  # learn the masks pixel for pixel
    boxed: bool = False  # there are only boxes round the cracks
    lane_only: bool = False  # only the lane was labelled, and coarsely


def label(mask: Mask, drawing: Drawing) -> Pixels:
    """Give each pixel of an (h, w) crack mask its `Label`."""
    labels = np.full(mask.shape, drawing.background, np.uint8)
    if not mask.any():
        return labels
    line = skeletonize(mask)
    if drawing.exact:
        labels[mask] = Label.CRACK
        labels[line] = Label.CENTRE
        return labels
    to_line, to_mask, to_edge = distance_to(line), distance_to(mask), distance_to(~mask)
    if drawing.background == Label.SOUND:
        labels[to_mask <= _CLEARANCE_PX] = Label.UNMARKED
    labels[(to_mask <= _FRINGE_PX) | (to_line <= _THINNEST_HALF_WIDTH_PX + _FRINGE_PX)] = Label.FRINGE
    labels[mask & (to_line <= drawing.true_share * (to_line + to_edge))] = Label.CRACK
    labels[to_line <= _THINNEST_HALF_WIDTH_PX] = Label.CRACK
    labels[line] = Label.CENTRE
    return labels


def distance_to(mask: Mask) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5), np.float32)
