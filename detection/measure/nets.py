"""Areas where cracks cut the surface into pieces: block and alligator cracking.

Not every side of every piece is found, and the photo's edge cuts others open. So an area is the ground that lies
between cracks close to each other, and it is a net if it holds several closed pieces or many junctions.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from detection.measure.lines import Flags, Indices, Lines, Values
from detection.results import CrackedArea, Pattern, Pixels, Points

MIN_PIECES = 4
MIN_JUNCTIONS = 4
TOUCHING_PX = 3  # lines within twice this of each other enclose a piece as if they met
REACH_VIEW_SHARE = 0.05  # of the view's side: ground this near to cracks all round is between them
REACH_PIECE_SHARE = 0.7  # or of a closed piece's side, if that is more
BLOCK_SQUARENESS = 0.8  # the share of its bounding rectangle that a typical block fills
BLOCK_FROM_PHOTO_SHARE = 0.1
VIEW_PX = 1000, 4000  # the least and the most that is judged as one view, in a photo that is larger
PIECES_IN_VIEW = 20  # along its side
LEAST_PIECE_PX = 20  # a smaller loop is one crack parting and joining again

_MAP_SIDE_PX = 400


@dataclass(frozen=True)
class _Pieces:
    outlines: list[Points]
    sides_px: Values  # of a square of the same area
    squareness: Values


def find_nets(lines: Lines, at_junction: Flags, shape: tuple[int, ...]) -> tuple[list[CrackedArea], Indices]:
    """The cracked areas, and for each line the area that most of it lies in, or -1. `at_junction` is per end."""
    if len(lines) < 3:
        return [], np.full(len(lines), -1)
    pieces = _closed_pieces(lines, shape)
    view_px = _view_px(pieces, shape)
    reach_px = REACH_VIEW_SHARE * view_px
    if len(pieces.outlines) >= MIN_PIECES:
        reach_px = max(reach_px, REACH_PIECE_SHARE * float(np.median(pieces.sides_px)))
    shrink = math.ceil(view_px / _MAP_SIDE_PX)
    slimmest = min(reach_px / shrink, REACH_VIEW_SHARE * math.ceil(view_px / shrink)) / 2
    between = _between_cracks(_drawn(lines, shape, shrink), pieces, reach_px / shrink, slimmest, shrink)
    outlines = cv2.findContours(between, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    patch_map = np.zeros(between.shape, np.int32)
    for patch, outline in enumerate(outlines, start=1):
        cv2.fillPoly(patch_map, [outline], patch)

    def patch_at(points: Points) -> Indices:
        columns, rows = (points / shrink).astype(np.intp).T
        return patch_map[rows, columns].astype(np.intp)

    patch_of_point = patch_at(lines.points)
    patch_of_piece = patch_at(np.reshape([outline.mean(axis=0) for outline in pieces.outlines], (-1, 2)))
    crack_px = np.bincount(patch_of_point, (lines.lengths_px / lines.counts)[lines.owner], len(outlines) + 1)
    closed = np.bincount(patch_of_piece, minlength=len(outlines) + 1)
    junctions = np.bincount(patch_of_point[lines.ends[at_junction]], minlength=len(outlines) + 1)

    areas: list[CrackedArea] = []
    area_of_patch = np.full(len(outlines) + 1, -1)
    for patch, outline in enumerate(outlines, start=1):
        corners = cv2.approxPolyDP(outline, 0.7, closed=True)
        if (closed[patch] >= MIN_PIECES or junctions[patch] >= MIN_JUNCTIONS) and cv2.contourArea(corners):
            area_of_patch[patch] = len(areas)
            placed = np.minimum((corners[:, 0] + 0.5) * shrink - 0.5, np.subtract(shape[::-1], 1))
            areas.append(_area(placed, crack_px[patch], pieces, patch_of_piece == patch, photo_px=min(shape)))
    area_of_point = area_of_patch[patch_of_point]
    return areas, np.where(lines.mean(area_of_point >= 0) >= 0.5, lines.max(area_of_point), -1)


def _view_px(pieces: _Pieces, shape: tuple[int, ...]) -> float:
    """The shorter side of an ordinary photo. A mosaic shows more ground, not a larger net, so its pieces set it."""
    sides_px, (least_px, most_px) = pieces.sides_px[pieces.sides_px >= LEAST_PIECE_PX], VIEW_PX
    if len(sides_px) >= MIN_PIECES:
        typical_px = np.quantile(sides_px, 0.5, weights=sides_px**2, method="inverted_cdf")
        most_px = int(np.clip(PIECES_IN_VIEW * typical_px, least_px, most_px))
    return min(*shape, most_px)


def _drawn(lines: Lines, shape: tuple[int, ...], shrink: int) -> Pixels:
    drawn = np.zeros([math.ceil(side / shrink) for side in shape], np.uint8)
    cv2.polylines(drawn, lines.split((lines.points / shrink).astype(np.int32)), False, 1)
    return drawn


def _closed_pieces(lines: Lines, shape: tuple[int, ...]) -> _Pieces:
    shrink = min(math.ceil(math.sqrt(math.prod(shape) / 1e6)), TOUCHING_PX)
    grown = math.ceil(TOUCHING_PX / shrink)
    walls = cv2.dilate(_drawn(lines, shape, shrink), np.ones((2 * grown + 1, 2 * grown + 1), np.uint8))
    contours = cv2.findContours(walls, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    holes = [contour for contour in contours if cv2.contourArea(contour, oriented=True) > 0]
    inner = np.array([cv2.contourArea(hole) for hole in holes])
    return _Pieces(
        outlines=[hole[:, 0].astype(float) * shrink for hole in holes],
        sides_px=(np.sqrt(inner) + 2 * grown) * shrink,
        squareness=inner / [math.prod(cv2.minAreaRect(hole)[1]) for hole in holes],
    )


def _between_cracks(drawn: Pixels, pieces: _Pieces, reach: float, slimmest: float, shrink: int) -> Pixels:
    """Close the drawing by `reach`, then open it by `slimmest`, which wipes out the cracks that run alone."""

    def near(ground: Flags, distance: float) -> Flags:
        return cv2.distanceTransform((~ground).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= distance

    for outline in pieces.outlines:
        cv2.fillPoly(drawn, [(outline / shrink).astype(np.int32)], 1)
    closed = ~near(~near(drawn > 0, reach), reach) | (drawn > 0)
    return near(~near(~closed, slimmest), slimmest + 1.5).view(np.uint8)


def _area(outline: Points, crack_px: float, pieces: _Pieces, own: Flags, *, photo_px: int) -> CrackedArea:
    area_px2 = cv2.contourArea(outline.astype(np.float32))
    sides_px, is_block = pieces.sides_px[own], False
    if len(sides_px) >= MIN_PIECES and (sides_px**2).sum() >= area_px2 / 4:
        piece_size_px = float(np.median(sides_px))
        is_square = np.median(pieces.squareness[own]) >= BLOCK_SQUARENESS
        is_block = bool(is_square and piece_size_px >= BLOCK_FROM_PHOTO_SHARE * photo_px)
    else:
        piece_size_px = min(2 * area_px2 / max(crack_px, 1), math.sqrt(area_px2))  # as in a grid with that much crack
    return CrackedArea(
        outline, area_px2, piece_size_px, len(sides_px), Pattern.BLOCK if is_block else Pattern.ALLIGATOR
    )
