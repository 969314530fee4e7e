"""Small readings of a photo that a page waits for. They use the viewer's tiles, so no original is decoded."""

import math

import cv2
import numpy as np
from django.core.files.storage import default_storage

from detection.results import Pixels
from inspection import photo_files
from inspection.models import Photo
from inspection.photo_files import TILE_PX

Box = tuple[int, int, int, int]  # left, top, right, bottom


def box_around(photo: Photo, points: np.ndarray, margin_px: int = 0) -> Box:
    low = np.maximum(np.floor(points.min(axis=0)) - margin_px, 0)
    high = np.minimum(np.ceil(points.max(axis=0)) + margin_px + 1, photo.size_px)
    return int(low[0]), int(low[1]), int(high[0]), int(high[1])


def read_grey(photo: Photo, box: Box, *, longest_px: float = math.inf) -> Pixels:
    """From the finest level at which the box is no longer than `longest_px`."""
    top_level, side_px = photo_files.top_level(photo), max(box[2] - box[0], box[3] - box[1])
    halvings = min(top_level, math.ceil(math.log2(max(side_px / longest_px, 1))))
    left, top, right, bottom = (edge >> halvings for edge in box)
    grey = np.empty((max(bottom - top, 1), max(right - left, 1)), np.uint8)
    for row in range(top // TILE_PX, (top + len(grey) - 1) // TILE_PX + 1):
        for column in range(left // TILE_PX, (left + grey.shape[1] - 1) // TILE_PX + 1):
            with default_storage.open(photo_files.tile_path(photo, top_level - halvings, column, row)) as file:
                tile = np.asarray(cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_GRAYSCALE))
            x, y = column * TILE_PX - left, row * TILE_PX - top
            part = tile[max(-y, 0) : len(grey) - y, max(-x, 0) : grey.shape[1] - x]
            grey[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]] = part
    return grey
