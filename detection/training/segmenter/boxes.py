"""Model-labelled masks for photos in which people only drew boxes round the cracks."""

import csv
from pathlib import Path

import cv2
import numpy as np

from detection import methods
from detection.methods.segmenter import LOGIT_STEP, LOGIT_ZERO, Segmenter
from detection.results import Pixels
from detection.training.labelled import Mask

CRACK_KINDS = ("longitudinal", "transverse", "alligator")

_CLEARANCE_PX = 6
_LIKELY, _UNLIKELY = LOGIT_ZERO - 0.7 / LOGIT_STEP, LOGIT_ZERO - 4 / LOGIT_STEP


def cracks_in_boxes(photo: Path, image: Pixels) -> tuple[Mask, Mask]:
    """The cracks that the shipped model finds inside the boxes of `boxes.csv`, and where nothing can be said."""
    boxed, other = np.zeros((2, *image.shape[:2]), bool)
    for row in csv.DictReader((photo.parents[1] / "boxes.csv").read_text(encoding="utf-8").splitlines()):
        if row["image"] == photo.name:
            left, top = (max(0, int(row[side]) - _CLEARANCE_PX) for side in ("x0", "y0"))
            right, bottom = (int(row[side]) + _CLEARANCE_PX for side in ("x1", "y1"))
            (boxed if row["kind"] in CRACK_KINDS else other)[top:bottom, left:right] = True
    logits = _close_look(image)
    cracks = boxed & (logits >= _LIKELY)
    return cracks, other | (boxed & (logits > _UNLIKELY))


def _close_look(image: Pixels) -> np.ndarray:
    """More sensitive than the product may be, since the boxes rule out its false alarms."""
    segmenter = Segmenter(methods.shipped_weights("segmenter"), threads=1)
    enlarged = np.asarray(cv2.resize(image, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC), np.uint8)
    looks = [
        np.rot90(segmenter.logits(np.rot90(view, turn).copy()), -turn).copy()
        for view in (image, enlarged)
        for turn in range(4)
    ]
    return np.mean([cv2.resize(look, image.shape[1::-1]) for look in looks], axis=0)
