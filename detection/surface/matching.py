"""Registers two photos of one flat surface. A false match would erase real cracks, so in doubt there is none."""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.results import Points
from detection.surface import plane
from detection.surface.features import Features, describe
from detection.surface.plane import Matrix
from detection.surface.retrieval import likely_pairs

__all__ = ["Features", "Proof", "describe", "likely_pairs", "register"]

# Lengths are in pixels of the working size.
_FEWEST_CORNERS = 10
_SLACK_PX = 3
_PATCH_PX = 32
_SEARCH_PX = 44  # reaches the next repeat of any pattern that is too dense to mask
_MOST_PATCHES = 60
_FEWEST_PATCHES = 8
_ALIKE = 0.35  # correlation of the grain
_LEAD = 0.12  # over any other place nearby
_MOST_STRETCH = 3


@dataclass(frozen=True)
class Proof:
    """How much must agree."""

    patch_share: float
    mottle: float  # a stamped or moulded surface repeats its grain, but not its stains


SAME_DAY = Proof(patch_share=0.6, mottle=0.5)


def register(a: Features, b: Features, proof: Proof = SAME_DAY) -> Matrix | None:
    """The homography from a's pixels to b's, if they show the same spot.

    Corners propose it. It stands only if the surface's own grain and stains then agree over the overlap.
    """
    source, target = _corner_pairs(a, b)
    for _ in range(3):  # the best proposal may be a caption's, or a pattern's next repeat
        if len(source) < _FEWEST_CORNERS:
            break
        matrix, inliers = cv2.findHomography(source, target, cv2.USAC_DEFAULT, _SLACK_PX, maxIters=2000)
        if matrix is None or (agree := inliers.ravel() > 0).sum() < _FEWEST_CORNERS:
            break
        matrix = np.asarray(matrix, float) * np.sign(np.linalg.det(matrix))
        is_likely = _is_a_view(matrix, source[agree]) and _mottle_agrees(a, b, matrix, proof.mottle)
        if is_likely and (verified := _verified(a, b, matrix, proof.patch_share)) is not None:
            return np.linalg.inv(b.to_working()) @ verified @ a.to_working()
        source, target = source[~agree], target[~agree]
    return None


def _corner_pairs(a: Features, b: Features) -> tuple[Points, Points]:
    if min(len(a.points), len(b.points)) < _FEWEST_CORNERS:
        return np.empty((0, 2)), np.empty((0, 2))
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(a.descriptors, b.descriptors, k=2)
    clear = {best.trainIdx: best.queryIdx for best, second in nearest if best.distance < 0.8 * second.distance}
    return a.points[list(clear.values())].astype(float), b.points[list(clear)].astype(float)


def _is_a_view(matrix: Matrix, points: Points) -> bool:
    least, most = plane.stretches(plane.jacobians(matrix, points))
    return bool((least > 1 / _MOST_STRETCH).all() and (most < _MOST_STRETCH).all())


def _laid_over(a: Features, layer: np.ndarray, matrix: Matrix) -> np.ndarray:
    return cv2.warpPerspective(layer, matrix, a.working_px, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _mottle_agrees(a: Features, b: Features, matrix: Matrix, least: float) -> bool:
    products = a.mottle() * _laid_over(a, b.mottle(), matrix)
    return bool(products.sum() > least * np.abs(products).sum())


def _verified(a: Features, b: Features, matrix: Matrix, share: float) -> Matrix | None:
    """The matrix refitted to the patches of grain that it brings together, if that share of them is."""
    grain = a.grain()
    for _ in range(2):  # corners in one part of the overlap fit the rest only roughly
        other = _laid_over(a, b.grain(), matrix)
        corners = _patches((grain != 0) & (other != 0))
        padded = np.pad(other, _SEARCH_PX)
        shifts = np.reshape([_shift(grain, padded, x, y) for x, y in corners], (-1, 2))
        found = np.abs(shifts).max(axis=1) < 2 * _SLACK_PX
        if found.sum() < _FEWEST_PATCHES:
            return None
        centres = corners[found] + (_PATCH_PX - 1) / 2
        targets = plane.apply(matrix, centres + shifts[found])
        if np.linalg.eigvalsh(np.cov(centres.T))[0] < (_PATCH_PX / 3) ** 2 or np.isnan(targets).any():
            return None  # patches in one row leave the rest of the plane open
        matrix = plane.fit(centres, targets)
    agreeing = np.linalg.norm(plane.apply(matrix, centres) - targets, axis=1) < _SLACK_PX
    is_sure = agreeing.sum() >= max(_FEWEST_PATCHES, share * len(corners))
    return plane.fit(centres[agreeing], targets[agreeing]) if is_sure and _is_a_view(matrix, centres) else None


def _patches(usable: np.ndarray) -> np.ndarray:
    """Top-left corners of patches that are mostly usable, evenly over the overlap."""
    rows, columns = np.array(usable.shape) // _PATCH_PX
    tiles = usable[: rows * _PATCH_PX, : columns * _PATCH_PX].reshape(rows, _PATCH_PX, columns, _PATCH_PX)
    corners = np.argwhere(tiles.mean(axis=(1, 3)) > 0.5)[:, ::-1] * _PATCH_PX
    return np.random.default_rng(0).permutation(corners)[:_MOST_PATCHES]


def _shift(grain: np.ndarray, padded: np.ndarray, x: int, y: int) -> tuple[float, float]:
    """Where a patch lies in the other photo. NaN if nowhere, or if in several places, as grooves and mesh do."""
    patch, reach = grain[y : y + _PATCH_PX, x : x + _PATCH_PX], _PATCH_PX + 2 * _SEARCH_PX
    scores = cv2.matchTemplate(padded[y : y + reach, x : x + reach], patch, cv2.TM_CCORR) / np.abs(patch).sum()
    _, best, _, (column, row) = cv2.minMaxLoc(scores)
    if best < _ALIKE or max(abs(column - _SEARCH_PX), abs(row - _SEARCH_PX)) > 2 * _SLACK_PX:
        return np.nan, np.nan
    across, down = _summit(*scores[row, column - 1 : column + 2]), _summit(*scores[row - 1 : row + 2, column])
    scores[row - 3 : row + 4, column - 3 : column + 4] = 0
    if scores.max() > best - _LEAD:
        return np.nan, np.nan
    return column + across - _SEARCH_PX, row + down - _SEARCH_PX


def _summit(before: float, peak: float, after: float) -> float:
    return (after - before) / max(2 * (2 * peak - before - after), 1e-6)
