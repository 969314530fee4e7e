"""Canny and Sobel as patch classifiers: a patch is cracked if it holds a long enough connected edge."""

from collections.abc import Callable, Sequence
from itertools import product

import cv2
import numpy as np

from detection.results import Pixels

Edges = Callable[[np.ndarray, int], np.ndarray]

_BLURS_PX = (1, 2, 3)
_STRENGTHS = (15, 25, 40, 60, 90, 140)


def canny(grey: np.ndarray, strength: int) -> np.ndarray:
    return cv2.Canny(grey, strength / 2, strength, L2gradient=True)


def sobel(grey: np.ndarray, strength: int) -> np.ndarray:
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    return (cv2.magnitude(across, down) > strength).view(np.uint8)


def fitted(edges: Edges, patches: Sequence[Pixels], cracked: np.ndarray) -> Callable[[Pixels], bool]:
    """With the blur, strength and length that classify these patches best."""

    def longest_px(patch: Pixels, blur_px: int, strength: int) -> int:
        grey = cv2.GaussianBlur(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY), (0, 0), blur_px)
        outlines, _ = cv2.findContours(edges(grey, strength), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return max((max(cv2.boundingRect(outline)[2:]) for outline in outlines), default=0)

    def tried(setting: tuple[int, int]) -> tuple[float, int, tuple[int, int]]:
        lengths = np.array([longest_px(patch, *setting) for patch in patches])
        return max((np.mean((lengths >= least) == cracked), least, setting) for least in np.unique(lengths))

    _, least_px, best = max(map(tried, product(_BLURS_PX, _STRENGTHS)))
    return lambda patch: bool(longest_px(patch, *best) >= least_px)
