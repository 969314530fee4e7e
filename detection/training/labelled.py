"""A folder of labelled photos: `images/`, and `masks/STEM.png` in which white is crack. No mask means sound.

The road finder's labels are `road/STEM.png`, in which white is pavement.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detection import inputs, photos
from detection.results import Pixels

Mask = NDArray[np.bool_]


class UnusableSetError(Exception):
    """The labelled photos are at fault. The message is the cause, in plain words."""


def photos_in(folder: Path) -> list[Path]:
    """The files of `folder/images`, by name."""
    images = folder / "images"
    found = inputs.gather([images], out=folder)[0] if images.is_dir() else []
    if not found:
        raise UnusableSetError(f"There are no photos in {images}.")
    return found


def read_photo(path: Path) -> Pixels:
    """Upright (h, w, 3) RGB."""
    try:
        return photos.decode(path)
    except photos.UnreadablePhotoError as error:
        raise UnusableSetError(f"{path}: {error}") from error


def read_mask(photo: Path, folder: str = "masks") -> Mask | None:
    path = photo.parent.parent / folder / f"{photo.stem}.png"
    return read_photo(path)[..., 0] > 127 if path.exists() else None
