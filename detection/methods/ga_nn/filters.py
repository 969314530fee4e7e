"""Filters that gather evidence along lines. Each takes and gives float32 planes of one shape."""

import cv2
import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.floating]

_DIRECTIONS = 12
_PATH_LEVELS = 100  # paths are summed in 16-bit integers, with this many to a unit
_RING = ((0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0))  # the eight neighbours, clockwise


def resized(plane: NDArray, shape: tuple[int, ...]) -> Plane:
    return np.asarray(cv2.resize(plane, (shape[1], shape[0])), np.float32)


def halved(plane: NDArray) -> Plane:
    return resized(plane, ((plane.shape[0] + 1) // 2, (plane.shape[1] + 1) // 2))


def blurred(plane: Plane, sigma: float) -> Plane:
    """A Gaussian blur, whose cost does not grow with `sigma`."""
    if sigma > 3:
        return resized(blurred(halved(plane), sigma / 2), plane.shape)
    size = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(plane, (size, size), sigma), np.float32)


def curvature(plane: Plane) -> tuple[Plane, Plane, Plane]:
    """The Hessian's mean eigenvalue, and the two parts of its anisotropy, which turn at twice a line's angle."""
    kernels = (
        [[0, 0.5, 0], [0.5, -2, 0.5], [0, 0.5, 0]],
        [[0, -0.5, 0], [0.5, 0, 0.5], [0, -0.5, 0]],
        [[0.25, 0, -0.25], [0, 0, 0], [-0.25, 0, 0.25]],
    )
    mean, upright, slanted = (np.asarray(cv2.filter2D(plane, -1, np.array(kernel)), np.float32) for kernel in kernels)
    return mean, upright, slanted


def length(x: Plane, y: Plane) -> Plane:
    return np.sqrt(x * x + y * y)


def slope(plane: Plane) -> Plane:
    across, down = (np.asarray(cv2.Sobel(plane, -1, x, 1 - x, ksize=1), np.float32) for x in (1, 0))
    return length(across, down)


def along_lines(plane: Plane, picks: tuple[np.ufunc, ...] = (np.maximum,)) -> list[Plane]:
    """Each pick of the means over straight lines through each pixel, 9 long and then 27 long."""
    height, width = plane.shape
    framed = cv2.copyMakeBorder(_levels(plane), 13, 13, 13, 13, cv2.BORDER_REFLECT_101)
    extremes: dict[tuple[int, np.ufunc], NDArray] = {}
    for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        total = framed
        for reach in (1, 3, 9):  # each round joins three of the last round's lines, end to end
            down, across = round(reach * np.sin(angle)), round(reach * np.cos(angle))
            rows, columns = total.shape[0] - 2 * reach, total.shape[1] - 2 * reach
            first, middle, last = (
                total[reach + way * down :, reach + way * across :][:rows, :columns] for way in (-1, 0, 1)
            )
            total = first + middle
            total += last
            if reach > 1:
                inner = total[(rows - height) // 2 :, (columns - width) // 2 :][:height, :width]
                for pick in picks:
                    extremes[reach, pick] = pick(extremes.get((reach, pick), inner), inner)
    return [_mean(total, 3 * reach) for (reach, _), total in extremes.items()]


def along_paths(plane: Plane, steps: int) -> list[Plane]:
    """Means over the best winding paths that leave each pixel in opposite directions, `steps` long each.

    They are: both halves in the best direction, the weaker half in its best direction, and both in the worst.
    """
    levels, halves = _levels(plane), []
    for direction in range(8):
        ahead = np.zeros((3, 3), np.uint8)
        for turn in (-1, 0, 1):
            ahead[_RING[(direction + turn) % 8]] = 1
        total = levels
        for _ in range(steps - 1):
            total = cv2.dilate(total, ahead, borderType=cv2.BORDER_REPLICATE)
            total += levels
        halves.append(total)
    forth, back = np.array(halves[:4]), np.array(halves[4:])
    both = forth + back
    weaker = np.minimum(forth, back).max(axis=0)
    return [_mean(both.max(axis=0), 2 * steps), _mean(weaker, steps), _mean(both.min(axis=0), 2 * steps)]


def _levels(plane: Plane) -> NDArray:
    return (plane.clip(-6, 6) * _PATH_LEVELS).astype(np.int16)


def _mean(total: NDArray, count: int) -> Plane:
    return total * np.float32(1 / (count * _PATH_LEVELS))
