"""A photo's pixels, and the pictures made of them: the viewer's tiles, the thumbnail and each run's map."""

import math
from typing import BinaryIO, cast

import cv2
import numpy as np
from django.core.files.storage import default_storage

from detection import photos
from detection.methods.valleys import pyramid
from detection.results import Findings, Pixels
from detection.surface.features import Features
from inspection import photo_files
from inspection.models import Analysis, Photo
from inspection.photo_files import TILE_PX

THUMBNAIL_PX = 480
MAP_PX = 1000
_HEAT_BGR = (150, 220, 0)  # no severity is green
_MASK_BGRA = (0, 94, 255, 255)


def original(photo: Photo) -> Pixels:
    with default_storage.open(photo.original_path) as file:
        return photos.decode(cast(BinaryIO, file))


def features(photo: Photo) -> Features:
    with default_storage.open(photo.features_path) as file:
        return Features.from_bytes(file.read())


def store_map(analysis: Analysis, findings: Findings) -> None:
    """The heat map or the mask, reduced and clear where there is nothing, to lay over the photo."""
    step = math.ceil(max(findings.mask.shape) / MAP_PX)
    if patches := findings.patches:
        rows, columns = (np.arange(0, side, step) // patches.cell_px for side in findings.mask.shape)
        heat = patches.heat[rows[:, None], columns]
        picture = np.dstack([np.full((*heat.shape, 3), _HEAT_BGR), heat * 0.5]).astype(np.uint8)
    else:
        picture = np.zeros((*(math.ceil(side / step) for side in findings.mask.shape), 4), np.uint8)
        rows, columns = np.divmod(np.flatnonzero(findings.mask > 0), findings.width_px)
        picture[rows // step, columns // step] = _MASK_BGRA
    photo_files.replace(analysis.picture_path, cv2.imencode(".png", picture)[1].tobytes())


def store_tiles(photo: Photo, image: Pixels) -> None:
    """Level 0 fits one tile, and each level after it doubles the size, up to the photo's own."""
    top_level = photo_files.top_level(photo)
    for halvings, picture in enumerate(pyramid(image, top_level + 1)):
        for top in range(0, picture.shape[0], TILE_PX):
            for left in range(0, picture.shape[1], TILE_PX):
                path = photo_files.tile_path(photo, top_level - halvings, left // TILE_PX, top // TILE_PX)
                photo_files.replace(path, _jpeg(picture[top : top + TILE_PX, left : left + TILE_PX], quality=88))
    photo_files.replace(photo_files.thumbnail_path(photo), _jpeg(_thumbnail(picture), quality=80))


def _thumbnail(image: Pixels) -> Pixels:
    zoom = min(1, THUMBNAIL_PX / max(image.shape[:2]))
    size = [math.ceil(side * zoom) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(image.dtype, copy=False)


def _jpeg(image: Pixels, *, quality: int) -> bytes:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return encoded.tobytes()
