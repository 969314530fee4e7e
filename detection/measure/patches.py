"""What a method that only marks squares of the photo has found."""

import cv2
import numpy as np
from scipy import ndimage

from detection.results import Patches, PatchGroup, Pixels, Points


def marked_patches(heat: Pixels, shape: tuple[int, ...], *, cell_px: int, low: int, high: int) -> Patches:
    """The connected cells at or above `low` that reach `high`, in a photo of the given shape."""
    labels, _ = ndimage.label(heat >= low, np.ones((3, 3)))
    marked, groups = np.zeros(heat.shape, bool), []
    for rows, columns in ndimage.value_indices(labels, ignore_value=0).values():
        values = heat[rows, columns]
        if values.max() >= high:
            marked[rows, columns] = True
            line = (_course(np.column_stack([columns, rows]), values + 1.0) + 0.5) * cell_px - 0.5
            groups.append(PatchGroup(line.clip(0, np.subtract(shape[1::-1], 1)), float(values.max()) / 255))
    return Patches(cell_px, heat, marked, groups)


def mask_of(patches: Patches, shape: tuple[int, ...]) -> Pixels:
    cells = patches.marked * np.uint8(255)
    full = cv2.resize(cells, None, fx=patches.cell_px, fy=patches.cell_px, interpolation=cv2.INTER_NEAREST)
    return np.ascontiguousarray(full[: shape[0], : shape[1]], np.uint8)


def _course(cells: Points, weights: Points) -> Points:
    """A rough line through the cells: their mean at each step along the group's longer side."""
    axis = int(np.ptp(cells, axis=0).argmax())
    step = cells[:, axis] - cells[:, axis].min()
    means = np.column_stack([np.bincount(step, weights * column) / np.bincount(step, weights) for column in cells.T])
    half_cell = 0.45 * np.eye(2)[axis]
    return np.vstack([means[0] - half_cell, means, means[-1] + half_cell])
