"""Random fields and numbers that every texture is made of.

Angles throughout the package are in degrees, clockwise from the photo's vertical.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detection.results import Points

Field = NDArray[Any]  # floats; OpenCV does not declare which it returns
Shape = tuple[int, ...]  # (height, width), or an image's whole shape


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def heading(angle_deg: float) -> Points:
    """The (x, y) unit vector that points along an angle."""
    return np.array([math.sin(math.radians(angle_deg)), -math.cos(math.radians(angle_deg))])


def centre_of(shape: Shape) -> Points:
    return np.array([shape[1] - 1, shape[0] - 1]) / 2


def random_point(rng: Generator, shape: Shape) -> Points:
    return rng.random(2) * (shape[1], shape[0])


def across(shape: Shape, angle_deg: float) -> Field:
    """Each pixel's signed distance from the line through the centre at an angle; x grows with it at 0."""
    (dx, dy), (x, y) = heading(angle_deg + 90).tolist(), centre_of(shape).tolist()
    columns, rows = np.arange(shape[1], dtype=np.float32), np.arange(shape[0], dtype=np.float32)
    return (columns - x) * dx + ((rows - y) * dy)[:, None]


def ramp(field: Field, low: float, high: float) -> Field:
    """0 at `low`, 1 at `high`, and level beyond them."""
    result = (field - float(low)) * float(1 / (high - low))
    return np.clip(result, 0, 1, out=result)


def white(rng: Generator, shape: Shape) -> Field:
    """Independent values with mean 0 and deviation 1."""
    count = shape[0] * shape[1]
    field = rng.bit_generator.random_raw(count // 8 + 1).view(np.int8)[:count].astype(np.float32)
    field += 0.5
    field *= 1 / 73.9
    return field.reshape(shape[:2])


def clouds(
    rng: Generator,
    shape: Shape,
    coarse_px: float,
    fine_px: float | None = None,
    *,
    falloff: float = 0.7,
    stretch: float = 1,
    angle_deg: float = 0,
) -> Field:
    """Fractal noise with mean about 0, deviation about 1 and features from `fine_px` to `coarse_px` across.

    Each finer octave is `falloff` times as strong. Features are `stretch` times as long along `angle_deg`.
    """
    fine_px = max(1.0, coarse_px / 2 if fine_px is None else fine_px)
    octaves = round(math.log2(max(1.0, coarse_px / fine_px)))
    if stretch == 1:
        grid = _octaves(rng, int(shape[0] / fine_px) + 2, int(shape[1] / fine_px) + 2, octaves, falloff)
        if fine_px > 1:
            return cv2.resize(grid, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
        return grid[: shape[0], : shape[1]]
    to_grid = np.array([heading(angle_deg + 90) / fine_px, heading(angle_deg) / (fine_px * stretch)])
    extent = np.abs(to_grid) @ (shape[1], shape[0]) + 3
    grid = _octaves(rng, int(extent[1]), int(extent[0]), octaves, falloff)
    matrix = np.column_stack([to_grid, extent / 2 - 1 - to_grid @ centre_of(shape)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grid, matrix, (shape[1], shape[0]), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _octaves(rng: Generator, rows: int, columns: int, octaves: int, falloff: float) -> Field:
    weights = falloff ** np.arange(octaves + 1.0)
    weights[:-1] *= 1.8  # doubling a grid smooths away nearly half of its deviation
    weights /= math.sqrt(sum(falloff ** (2 * level) for level in range(octaves + 1)))
    grid: Field = white(rng, ((rows >> octaves) + 2, (columns >> octaves) + 2)) * float(weights[0])
    for level in range(1, octaves + 1):
        grid = cv2.pyrUp(grid)[: (rows >> (octaves - level)) + 2, : (columns >> (octaves - level)) + 2]
        grid = cv2.scaleAdd(white(rng, grid.shape), float(weights[level]), grid)
    return grid[:rows, :columns]


def wave(rng: Generator, positions: Field, *periods: float) -> Field:
    """Noise along a line, with deviation about 1, at non-negative positions."""
    total = np.zeros(len(positions))
    for period in periods:
        knots = rng.standard_normal(int(positions.max(initial=0) / period) + 2)
        total += np.interp(positions / period, np.arange(len(knots)), knots)
    return total * (1.22 / math.sqrt(len(periods)))
