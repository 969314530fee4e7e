"""Labelled frames for the road finder. A frame is (h, w, 4) bytes: red, green, blue and a label."""

from pathlib import Path

import cv2
import numpy as np

from detection.results import Pixels
from detection.training.labelled import Mask, UnusableSetError, read_mask, read_photo

OTHER, UNKNOWN, PAVEMENT = 0, 128, 255

_STAMP = (slice(2, 10), slice(84, 99))  # the road agency's, in hundredths of a highway frame


def model_labels(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def with_label(image: Pixels, label: int) -> Pixels:
    return np.dstack([image, np.full(image.shape[:2], label, np.uint8)])


def lane_and_verge(photo: Path) -> tuple[Mask, Mask]:
    """In a highway frame. The stamp, which would give the verge away, is not counted as verge."""
    lane = read_mask(photo, "road")
    legs = {stem: np.array(numbers, float) for stem, *numbers in model_labels("verges.txt")}.get(photo.stem)
    if lane is None or legs is None:
        raise UnusableSetError(f"{photo.name} is not one of the labelled highway frames.")
    y, x = (np.linspace(0, 100, side, endpoint=False) for side in lane.shape)
    y = y[:, None]
    verge = np.zeros_like(lane)
    for inward, (along, down) in zip((x, 100 - x), legs.reshape(2, 2), strict=True):
        verge |= inward * down + y * along < along * down
    rows, columns = _STAMP
    verge &= ~((y >= rows.start) & (y < rows.stop) & (x >= columns.start) & (x < columns.stop))
    return lane, verge & ~lane


def highway(photo: Path) -> Pixels:
    """Pavement is the lane with its painted edges, and the near part of the lane to its left."""
    lane, verge = lane_and_verge(photo)
    paved = cv2.dilate(lane.view(np.uint8), np.ones((1, 81), np.uint8), anchor=(20, 0)) > 0
    near = slice(len(lane) * 2 // 5, None)
    paved[near] |= paved[near].cumsum(axis=1) == 0
    labels = np.select([verge, paved], [OTHER, PAVEMENT], UNKNOWN).astype(np.uint8)
    return np.dstack([read_photo(photo), labels])


def street(photo: Path) -> Pixels:
    """A photo that looks down on a street, whose nearest part is pavement."""
    frame = with_label(read_photo(photo), UNKNOWN)
    frame[len(frame) * 3 // 5 :, :, 3] = PAVEMENT
    return frame
