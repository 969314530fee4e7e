"""What every method's findings are turned into.

Arrays of pixels are indexed (row, column). Geometry is (x, y) in the upright photo, in pixels, with (0, 0) at
the centre of the top-left pixel. Nothing here is in millimetres: a scale is applied later and can change.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Points = NDArray[np.float64]


class Quality(StrEnum):
    """Whether a photo can show that a surface is sound."""

    OK = "ok"
    BLURRED = "blurred"
    DARK = "dark"
    OVEREXPOSED = "overexposed"
    TOO_SMALL = "too_small"


class Pattern(StrEnum):
    LONGITUDINAL = "longitudinal"
    TRANSVERSE = "transverse"
    DIAGONAL = "diagonal"
    BLOCK = "block"
    ALLIGATOR = "alligator"


@dataclass(frozen=True)
class Crack:
    """One unbranched centre line."""

    points: Points  # (n, 2)
    widths_px: NDArray[np.float64]  # (n,), the width at each point
    length_px: float
    mean_width_px: float
    max_width_px: float
    width_uncertainty_px: float  # the true mean width is within this of the measured one 9 times in 10
    direction_deg: float  # clockwise from the photo's vertical, 0 to 180
    pattern: Pattern  # with the photo's vertical as the asset's axis
    confidence: float
    area: int | None = None  # index of the cracked area that it belongs to


@dataclass(frozen=True)
class CrackedArea:
    """A net of cracks, which standards book by area and not by length."""

    outline: Points  # (n, 2), not closed
    area_px2: float
    piece_size_px: float  # the side of a typical piece
    pieces: int  # closed pieces
    pattern: Pattern  # block or alligator, as far as pixels can tell


@dataclass(frozen=True)
class PatchGroup:
    """Marked patches that touch."""

    points: Points  # (n, 2), a rough line through them
    confidence: float


@dataclass(frozen=True)
class Patches:
    """All that a method gives which judges squares of the photo, and measures nothing."""

    cell_px: int
    heat: Pixels  # per square, crack probability times 255
    marked: NDArray[np.bool_]
    groups: list[PatchGroup]


@dataclass(frozen=True)
class Findings:
    width_px: int
    height_px: int
    quality: Quality
    method: str
    model_version: str
    cracks: list[Crack]
    areas: list[CrackedArea]
    mask: Pixels  # (height, width), 0 or 255: exactly the cracks above, or the marked patches
    patches: Patches | None = None  # in place of cracks and areas
    outline: Points | None = None  # nothing outside it was looked for


def require_rgb(image: Pixels) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
        raise ValueError(f"expected (h, w, 3) RGB bytes, not {image.dtype} of shape {image.shape}")
