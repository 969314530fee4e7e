"""A folder of labelled photos: `images/`, and `masks/STEM.png` in which white is crack. No mask means sound.

The road finder's labels are `road/STEM.png`, in which white is pavement.
"""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detection import inputs, methods, photos
from detection.results import Pixels

Mask = NDArray[np.bool_]

HELD_OUT_SHARE = 0.08

_MOST_CRACK = 0.8  # of a mask; with more it is taken to be inverted


class UnusableSetError(Exception):
    """The labelled photos are at fault. The message is the cause, in plain words."""


def files_in(folder: Path) -> list[Path]:
    """By name."""
    found = inputs.gather([folder], out=folder.parent)[0] if folder.is_dir() else []
    if not found:
        raise UnusableSetError(f"There are no photos in {folder}.")
    return found


def split_files(folder: Path, held_out_share: float = HELD_OUT_SHARE) -> tuple[list[Path], list[Path]]:
    """Those kept for validating, and the rest. They are one run of names, since neighbours often show one place."""
    found = files_in(folder)
    count = int(len(found) * held_out_share)
    return found[:count], found[count:]


def photos_in(folder: Path) -> list[Path]:
    return files_in(folder / "images")


def labelled_photos(folder: Path, method: str) -> list[Path]:
    """The photos of a user's folder. A mask that matches no photo is refused: its photo would pass for sound."""
    found, labels = photos_in(folder), folder / labels_folder(method)
    if nested := next((photo for photo in found if photo.parent != folder / "images"), None):
        raise UnusableSetError(f"{nested} is in a subfolder. Put every photo directly in {folder / 'images'}.")
    if twins := [stem for stem, count in Counter(photo.stem for photo in found).items() if count > 1]:
        raise UnusableSetError(f"Two photos are named {twins[0]}, so it is unclear whose mask that is.")
    others = [path.name for path in folder.iterdir() if path.is_dir() and path.name != "images"]
    if others and not labels.is_dir():
        raise UnusableSetError(f"{folder} has {', '.join(sorted(others))}, but labels belong in {labels.name}/.")
    expected = {f"{photo.stem}.png" for photo in found}
    for mask in inputs.gather([labels], out=folder)[0] if labels.is_dir() else []:
        if mask.name not in expected or mask.parent != labels:
            raise UnusableSetError(f"{mask} belongs to no photo. Name each mask after its photo, as STEM.png.")
    return found


def labels_folder(method: str) -> str:
    return "road" if method == methods.ROAD_FINDER else "masks"


def label_path(photo: Path, folder: str = "masks") -> Path | None:
    path = photo.parent.parent / folder / f"{photo.stem}.png"
    return path if path.exists() else None


def read_photo(path: Path) -> Pixels:
    """Upright (h, w, 3) RGB."""
    try:
        return photos.decode(path)
    except photos.UnreadablePhotoError as error:
        raise UnusableSetError(f"{path}: {error}") from error


def read_mask(photo: Path, folder: str = "masks") -> Mask | None:
    """Labelling tools save 0 and 255, 0 and 1, or a colour on black: all mean the same."""
    if (path := label_path(photo, folder)) is None:
        return None
    levels = np.maximum.reduce(cv2.split(read_photo(path)))
    return levels > levels.max() // 2


def read_labelled(photo: Path, folder: str = "masks") -> tuple[Pixels, Mask]:
    image, mask = read_photo(photo), read_mask(photo, folder)
    if mask is None:
        return image, np.zeros(image.shape[:2], bool)
    path = label_path(photo, folder)
    if mask.shape != image.shape[:2]:
        sizes = ("{1} x {0}".format(*each.shape) for each in (mask, image))
        raise UnusableSetError("{} is {} px, but its upright photo is {}.".format(path, *sizes))
    if folder == "masks" and mask.mean() > _MOST_CRACK:
        raise UnusableSetError(f"{path} is mostly white. Cracks must be white on black.")
    return image, mask


def write_labelled(folder: Path, stem: str, image: Pixels, mask: Mask, labels: str = "masks") -> None:
    for name, picture in ("images", image), (labels, mask):
        if name == "images" or picture.any():
            (folder / name).mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(folder / name / f"{stem}.png", compress_level=1)
