"""Areas where cracks cut the surface into pieces: block and alligator cracking."""

import math

import cv2
import numpy as np

from detection.measure.lines import Indices, Lines
from detection.results import CrackedArea, Pattern, Pixels

MIN_PIECES = 4
CLOSING_PX = 5  # lines this far from each other's edges enclose a piece as if they met
BLOCK_SQUARENESS = 0.8  # the share of its bounding rectangle that a typical block fills
BLOCK_FROM_PHOTO_SHARE = 0.1  # of the photo's shorter side

_DRAWN_MEGAPIXELS = 1.0  # a larger photo's lines are drawn at half or a quarter of its size


def find_nets(lines: Lines, shape: tuple[int, ...]) -> tuple[list[CrackedArea], Indices]:
    """The cracked areas, and for each line the area that most of it lies in, or -1."""
    area_of_line = np.full(len(lines), -1)
    if len(lines) < 2:
        return [], area_of_line
    shrink = min(math.ceil(math.sqrt(shape[0] * shape[1] / 1e6 / _DRAWN_MEGAPIXELS)), 4)
    points = (lines.points / shrink).astype(np.int32)
    closing = math.ceil(CLOSING_PX / shrink)
    drawn = np.zeros((shape[0] // shrink + 1, shape[1] // shrink + 1), np.uint8)
    cv2.polylines(drawn, lines.split(points), False, 1)
    pieces = _holes(cv2.dilate(drawn, _disc(closing)))
    if len(pieces) < MIN_PIECES:
        return [], area_of_line

    drawn[:] = 0
    cv2.drawContours(drawn, pieces, -1, 1, cv2.FILLED)
    joined = cv2.dilate(drawn, _disc(closing + 1))
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    net_at = np.full(drawn.shape, -1, np.int32)
    for index, outline in enumerate(outlines):
        cv2.fillPoly(net_at, [outline], index)
    net_of_piece = np.array([net_at[piece[0, 0, 1], piece[0, 0, 0]] for piece in pieces])
    net_of_point = net_at[points[:, 1], points[:, 0]]

    areas: list[CrackedArea] = []
    area_of_net = np.full(len(outlines) + 1, -1)
    for net in np.flatnonzero(np.bincount(net_of_piece) >= MIN_PIECES).tolist():
        area_of_net[net] = len(areas)
        members = [pieces[index] for index in np.flatnonzero(net_of_piece == net)]
        areas.append(_area(outlines[net], members, closing=closing, shrink=shrink, photo_px=min(shape[:2])))
    area_of_point = area_of_net[net_of_point]
    return areas, np.where(lines.mean(area_of_point >= 0) >= 0.5, lines.max(area_of_point), -1)


def _disc(radius: int) -> Pixels:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)), np.uint8)


def _holes(drawn: np.ndarray) -> list[np.ndarray]:
    contours = cv2.findContours(drawn, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [contour for contour in contours if cv2.contourArea(contour, oriented=True) > 0]


def _area(outline: np.ndarray, pieces: list[np.ndarray], *, closing: int, shrink: int, photo_px: int) -> CrackedArea:
    corners = cv2.approxPolyDP(outline, 1.0, closed=True)
    inner = np.array([cv2.contourArea(piece) for piece in pieces])
    sides_px = (np.sqrt(inner) + 2 * closing) * shrink
    piece_size_px = float(np.median(sides_px))
    squareness = np.median(inner / [math.prod(cv2.minAreaRect(piece)[1]) for piece in pieces])
    is_block = squareness >= BLOCK_SQUARENESS and piece_size_px >= BLOCK_FROM_PHOTO_SHARE * photo_px
    return CrackedArea(
        outline=corners[:, 0].astype(float) * shrink,
        area_px2=cv2.contourArea(corners) * shrink**2,
        piece_size_px=piece_size_px,
        pieces=len(pieces),
        pattern=Pattern.BLOCK if is_block else Pattern.ALLIGATOR,
    )
