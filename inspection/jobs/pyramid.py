"""The viewer's tiles and the thumbnail."""

import math

import cv2

from detection.results import Pixels
from inspection import photo_files
from inspection.models import Photo
from inspection.photo_files import TILE_PX

THUMBNAIL_PX = 480


def store(photo: Photo, image: Pixels) -> None:
    """Level 0 fits one tile, and each level after it doubles the size, up to the photo's own."""
    for level in range(photo_files.top_level(photo), -1, -1):
        height, width = image.shape[:2]
        for top in range(0, height, TILE_PX):
            for left in range(0, width, TILE_PX):
                path = photo_files.tile_path(photo, level, left // TILE_PX, top // TILE_PX)
                photo_files.replace(path, _jpeg(image[top : top + TILE_PX, left : left + TILE_PX], quality=88))
        image = _shrunk(image, 0.5 if level else min(1, THUMBNAIL_PX / max(height, width)))
    photo_files.replace(photo_files.thumbnail_path(photo), _jpeg(image, quality=80))


def _shrunk(image: Pixels, zoom: float) -> Pixels:
    size = [math.ceil(side * zoom) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(image.dtype, copy=False)


def _jpeg(image: Pixels, *, quality: int) -> bytes:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return encoded.tobytes()
