"""The scale card as it is printed. Millimetres, from its top-left corner. Cards in the field fix this layout."""

from functools import cache

import cv2
import numpy as np

from detection.results import Pixels, Points

CARD_MM = (180, 240)  # inside half-inch margins on A4 and on US Letter
A4_MM = (210, 297)
PAPER_MM = np.array([(-22, -32), (208, -32), (208, 290), (-22, 290)], float)  # either paper, centred or top left
DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
CELL_MM = 10
CELLS = 6
MARKERS_MM = {231: (5, 5), 232: (115, 5), 233: (5, 90), 234: (115, 90), 235: (5, 175), 236: (115, 175)}
INSTRUCTION = "Print at 100% and check that the bar is 100 mm long. Lay the card flat beside the crack."

_BAR_MM = (40, 76, 100, 2)
_TEXT_MM = (90, 164)


@cache
def black_cells(marker: int) -> np.ndarray:
    return cv2.aruco.generateImageMarker(DICTIONARY, marker, CELLS) == 0


def marker_corners_mm(marker: int) -> Points:
    """Clockwise from its top left."""
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * CELLS * CELL_MM + MARKERS_MM[marker]


def card_svg() -> str:
    """To print at 100%. The ink is one path, so that no hairlines show between its cells."""
    ink = "".join(f"M{x} {y}h{width}v{height}h{-width}z" for x, y, width, height in _ink())
    (width, height), (x, y) = CARD_MM, _TEXT_MM
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">'
        f'<title>Crackline scale card</title><rect width="{width}" height="{height}" fill="#fff"/><path d="{ink}"/>'
        f'<text x="{x}" y="{y}" font-family="sans-serif" font-size="3.6" text-anchor="middle">{INSTRUCTION}</text>'
        "</svg>"
    )


def draw_card(px_per_mm: float) -> Pixels:
    """An A4 sheet with the card in its middle, as RGB, without the text."""
    columns, rows = (np.arange(round(side * px_per_mm)) for side in A4_MM)
    left, top = np.subtract(A4_MM, CARD_MM) / 2
    x, y, width, height = np.array(_ink(), float).T[..., None]

    def covered(pixels: np.ndarray, start_mm: np.ndarray, length_mm: np.ndarray) -> np.ndarray:
        return np.clip((start_mm + length_mm) * px_per_mm - pixels, 0, 1) - np.clip(start_mm * px_per_mm - pixels, 0, 1)

    ink = covered(rows, top + y, height).T @ covered(columns, left + x, width)
    return np.repeat(np.round(240 - 215 * ink).astype(np.uint8)[..., None], 3, axis=2)


def _ink() -> list[tuple[int, int, int, int]]:
    return [_BAR_MM] + [
        (x + CELL_MM * column, y + CELL_MM * row, CELL_MM, CELL_MM)
        for marker, (x, y) in MARKERS_MM.items()
        for row, column in np.argwhere(black_cells(marker)).tolist()
    ]
