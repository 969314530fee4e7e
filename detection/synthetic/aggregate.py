"""Crushed stone, from sand to chippings, as one repeating tile that is scaled, turned and recoloured."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.noise import Shape, clouds, heading

TILE_PX = 1024
TILE_STONE_PX = 14  # the size of the tile's larger stones
WRAP_PX = 32
STONES_BY_RADIUS_PX = ((2.2, 16000), (3.6, 6000), (5.5, 2200), (8.0, 520))


def stones(
    rng: Generator, shape: Shape, stone_px: float, *, tone: float, tint: float, relief: float, voids: float
) -> Pixels:
    """An RGB layer about a mean of 128. Each strength is the deviation, in grey levels, of its own effect.

    `tone` and `tint` differ from stone to stone, `relief` is their lit and shaded sides, and `voids` are the
    dark gaps between them.
    """
    step = TILE_STONE_PX / stone_px
    level = int(np.clip(math.floor(math.log2(step) + 0.4), 0, 3))
    angle = rng.uniform(0, 360)
    turn = np.array([heading(angle), heading(angle + 90)]) * step / 2**level
    tile = _tiles()[level]
    mixer = (
        np.array([[tone, tint, relief, voids], [tone, 0.1 * tint, relief, voids], [tone, -tint, relief, voids]]) / 32
    )
    coloured = cv2.transform(tile, np.column_stack([mixer, 128 - 128 * mixer.sum(axis=1)]))
    matrix = np.column_stack([turn, rng.uniform(0, len(tile), 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(coloured, matrix, (shape[1], shape[0]), flags=flags, borderMode=cv2.BORDER_WRAP))


@cache
def _tiles() -> list[Pixels]:
    """Tone, tint, relief and voids, each about 128 with a deviation of 32, at four sizes."""
    rng = np.random.default_rng(0)
    labels, count = _scatter_stones(rng)
    tones = (rng.gamma(1.6, 0.6, count) - 0.5).astype(np.float32)
    tints = (rng.standard_normal(count) ** 3 * 0.25 + 0.3 * rng.standard_normal(count) + 0.2).astype(np.float32)
    heights = rng.uniform(0.3, 1, count).astype(np.float32)
    tones[0] = tints[0] = heights[0] = 0
    speckle = clouds(rng, labels.shape, 4, 1, falloff=0.9)
    height = cv2.GaussianBlur(heights[labels] + 0.07 * speckle, (0, 0), 1.2)
    hollows = np.maximum(0.3 - cv2.GaussianBlur(height, (0, 0), 1.3) + 0.07 * clouds(rng, labels.shape, 12), 0)
    channels = [
        cv2.GaussianBlur(tones[labels] * (1 + 0.2 * speckle) + 0.16 * speckle, (0, 0), 0.6),
        cv2.GaussianBlur(tints[labels].clip(-1.2, 3), (0, 0), 0.7),
        cv2.Sobel(height, cv2.CV_32F, 1, 0),
        -(hollows**2),
    ]
    scaled = [((c - c.mean()) * (32 / c.std()) + 128).clip(0, 255).astype(np.uint8) for c in channels]
    tile = cv2.merge(scaled)[WRAP_PX:-WRAP_PX, WRAP_PX:-WRAP_PX]
    sizes = [(TILE_PX >> level, TILE_PX >> level) for level in range(4)]
    return [np.asarray(cv2.resize(tile, size, interpolation=cv2.INTER_AREA)) for size in sizes]


def _scatter_stones(rng: Generator) -> tuple[np.ndarray, int]:
    """Each pixel's stone, 0 for none, with a border that repeats the far side; and the number of labels."""
    labels = np.zeros((TILE_PX + WRAP_PX, TILE_PX + WRAP_PX), dtype=np.int32)
    count = 1
    for radius, number in STONES_BY_RADIUS_PX:
        turns = (np.arange(6) + rng.uniform(-0.4, 0.4, (number, 6))) * np.pi / 3
        corners = np.cos(turns) * rng.uniform(0.9, 1.4, (number, 1)) + 1j * np.sin(turns) * 0.85
        corners *= radius * rng.uniform(0.7, 1.2, (number, 1)) * np.exp(1j * rng.uniform(0, np.pi, (number, 1)))
        centres = rng.uniform(0, TILE_PX, (number, 1, 2)) + WRAP_PX / 2
        for polygon in np.rint(np.stack([corners.real, corners.imag], axis=2) + centres).astype(np.int32):
            cv2.fillConvexPoly(labels, polygon, count)
            count += 1
    labels[:WRAP_PX] = np.maximum(labels[:WRAP_PX], labels[TILE_PX:])
    labels[:, :WRAP_PX] = np.maximum(labels[:, :WRAP_PX], labels[:, TILE_PX:])
    return np.pad(labels[:TILE_PX, :TILE_PX], WRAP_PX, mode="wrap"), count
