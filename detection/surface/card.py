"""Finds the printed scale card in a photo."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from shapely import Polygon

from detection.results import Pixels, Points
from detection.surface import card_edges, plane, sheet
from detection.surface.calibration import Calibration
from detection.surface.plane import Matrix, Size
from detection.surface.sources import NINE_IN_TEN, TRIALS, worst_uncertainty

_SEARCH_PX = 1000  # at most, along the photo
_SMALLEST_MARKER_PX = 12  # at that size
# Standard deviations of what no fit can show:
_PRINTING = 0.002  # of the size, each way
_LEAN_DEG = 0.3  # of the paper off the surface
_DISTORTION = 0.007  # of the lens, at the photo's corners


@dataclass(frozen=True)
class FoundCard:
    calibration: Calibration
    outline: Polygon  # pixels: the sheet of paper with a margin, within the frame


def find_card(image: Pixels, focal_px: float | None = None) -> FoundCard | None:
    """The card in an upright RGB photo, if two or more of its markers show. `focal_px` informs the uncertainty."""
    size_px = (image.shape[1], image.shape[0])
    rough = _rough_view(_markers(image))
    if rough is None or not (refined := card_edges.refine(image, rough)):
        return None
    to_px, sites_mm, scatter_mm = refined
    paper = plane.apply(to_px, sheet.PAPER_MM)
    if np.isnan(paper).any():
        return None
    uncertainty = _uncertainty(to_px, sites_mm, scatter_mm, focal_px or 0.7 * max(size_px), size_px)
    calibration = Calibration.upright(np.linalg.inv(to_px), uncertainty, size_px)
    return FoundCard(calibration, plane.largest(Polygon(paper) & plane.frame(size_px)))


def _markers(image: Pixels) -> list[tuple[int, Points]]:
    step = math.ceil(max(image.shape[:2]) / _SEARCH_PX)
    if min(image.shape[:2]) < step * _SMALLEST_MARKER_PX:
        return []
    small = cv2.resize(image, None, fx=1 / step, fy=1 / step) if step > 1 else image
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    if not _has_two_squares(grey):
        return []
    options = cv2.aruco.DetectorParameters()
    options.minMarkerDistanceRate = 0.03
    corners, ids, _ = cv2.aruco.ArucoDetector(sheet.DICTIONARY, options).detectMarkers(grey)
    return [
        (int(marker), (quad.reshape(4, 2).astype(float) + 0.5) * step - 0.5)
        for marker, quad in zip(np.ravel(ids) if corners else (), corners, strict=True)
        if marker in sheet.MARKERS_MM
    ]


def _has_two_squares(grey: np.ndarray) -> bool:
    """Ink is far darker than the paper beside it. Few things are, so this spares most photos the slow search."""
    coarse = cv2.resize(cv2.blur(grey, (3, 3)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    limit = cv2.convertScaleAbs(cv2.dilate(coarse, np.ones((7, 7), np.uint8)), alpha=0.6)
    ink = cv2.compare(grey, cv2.resize(limit, grey.shape[::-1]), cv2.CMP_LT)
    solid = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    squares = 0
    for contour in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(contour, oriented=True) < -(_SMALLEST_MARKER_PX**2):  # an outer edge, not a hole
            outline = cv2.approxPolyDP(contour, 0.03 * cv2.arcLength(contour, True), True)
            squares += len(outline) == 4 and cv2.isContourConvex(outline)
    return squares >= 2


def _rough_view(markers: list[tuple[int, Points]]) -> Matrix | None:
    """Card millimetres to pixels, from the most markers that lie as on one card. Another card's do not."""
    if not 2 <= len(markers) <= 24:
        return None
    printed = np.array([sheet.marker_corners_mm(marker) for marker, _ in markers])
    seen = np.array([corners for _, corners in markers])
    best = np.zeros(len(markers), bool)
    for pair in np.transpose(np.triu_indices(len(markers), 1)):
        to_mm = plane.fit(seen[pair].reshape(-1, 2), printed[pair].reshape(-1, 2))
        misses_mm = np.linalg.norm(plane.apply(to_mm, seen) - printed, axis=2).max(axis=1)
        if misses_mm[pair].max() < sheet.CELL_MM / 2 and (agree := misses_mm < sheet.CELL_MM).sum() > best.sum():
            best = agree
    return plane.fit(printed[best].reshape(-1, 2), seen[best].reshape(-1, 2)) if best.any() else None


def _uncertainty(to_px: Matrix, sites_mm: Points, scatter_mm: float, focal_px: float, size_px: Size) -> float:
    """Refit to cards that are misprinted, leaning and buckled, through bent lenses. Each costs more farther away."""
    rng, to_mm, middle_mm = np.random.default_rng(0), np.linalg.inv(to_px), sites_mm.mean(axis=0)
    low, high = sites_mm.min(axis=0), sites_mm.max(axis=0)
    card_mm = plane.grid((2, 2), 3) * (high - low) + low
    card_px = plane.apply(to_px, card_mm)
    rays = np.linalg.inv(plane.lens(math.hypot(*size_px) / 2, size_px))
    radial = plane.apply(rays, card_px)
    bend_px = radial * (radial**2).sum(axis=1, keepdims=True) / rays[0, 0]
    axes = np.linalg.inv(plane.lens(focal_px, size_px)) @ to_px @ plane.similarity(shift=middle_mm)
    normal = np.cross(axes[:, 0], axes[:, 1]) / np.linalg.norm(axes[:, 0])
    lift = np.linalg.solve(axes, normal)  # what a millimetre off the surface adds to a point, as the camera sees it
    trials = []
    for _ in range(TRIALS):
        flat_mm = (card_mm - middle_mm) * rng.normal(1, _PRINTING, 2) + rng.normal(0, scatter_mm / 2, card_mm.shape)
        heights_mm = flat_mm @ rng.normal(0, math.radians(_LEAN_DEG), (2, 1))
        true_mm = (flat_mm + heights_mm * lift[:2]) / (1 + heights_mm * lift[2])
        trials.append(plane.fit(card_px + rng.normal(0, _DISTORTION) * bend_px, true_mm))
    unseen_bend = 3 * _DISTORTION * NINE_IN_TEN  # the lens's own stretch at the corners, which no homography follows
    return math.hypot(worst_uncertainty(to_mm, trials, card_px, size_px), unseen_bend)
