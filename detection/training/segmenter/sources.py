"""Reads labelled photos. A sample is (h, w, 4) bytes: red, green, blue and a `Label`."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from detection.results import Pixels
from detection.training.labelled import HELD_OUT_SHARE, Mask, read_mask, read_photo, split_files
from detection.training.segmenter.boxes import cracks_in_boxes
from detection.training.segmenter.labels import Drawing, Label, distance_to, label

_LANE_CLEARANCE_PX = 24


@dataclass(frozen=True)
class Source:
    """A folder of photos. Beside it, `masks/` or `boxes.csv` may mark cracks, and `road/` the labelled part."""

    folder: str
    share: float  # how often its crops are drawn, relative to other sources
    drawing: Drawing = field(default_factory=Drawing)
    halved: float = 0.2  # the share of its crops that come from a half-size copy
    drawn_on: float = 0.0  # the share of all renders that are drawn on its photos
    held_out_share: float = HELD_OUT_SHARE

    def photos(self, data: Path) -> list[Path]:
        """The photos to train on."""
        return split_files(data / self.folder, self.held_out_share)[1]

    def held_out(self, data: Path) -> list[Path]:
        return split_files(data / self.folder, self.held_out_share)[0]


def read_sample(photo: Path, drawing: Drawing, halved: bool = False) -> Pixels:
    """Crops are not filtered, so they cannot shrink a sample far: `halved` gives a copy that is already small."""
    image, mask, lane = read_photo(photo), read_mask(photo), read_mask(photo, "road")
    unknown = np.zeros(image.shape[:2], bool)
    if drawing.boxed:
        mask, unknown = cracks_in_boxes(photo, image)
    elif mask is None:
        mask = np.zeros_like(unknown)
    if drawing.lane_only and lane is not None:
        # Lane photos' crack masks are too coarse to learn from. They only say where the lane is sound.
        mask, unknown = np.zeros_like(mask), ~lane | (distance_to(mask) <= _LANE_CLEARANCE_PX)
    if halved:
        image = np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        mask, unknown = _halve(mask), _halve(unknown)
    labels = label(mask, drawing)
    labels[unknown & (labels < Label.FRINGE)] = Label.UNKNOWN
    return np.dstack([image, labels])


def _halve(mask: Mask) -> Mask:
    return cv2.resize(mask.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) > 0.2
