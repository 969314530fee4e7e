"""Row and column projections of a crack mask, and the pattern that they show (Chen, Gao, He and Gao)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from detection.results import Pixels

Reading = Literal["longitudinal", "transverse", "diagonal", "net"]

MOST_BINS = 200
PEAK_RATIO = 2.0  # cracks this many times more spread out one way than the other run that way
NET_CROSSINGS = 2.5  # a net is crossed at least so often by a row, and by a column

_CELLS = 48  # crossings are counted on a grid no finer than this, so that a ragged edge is not counted


@dataclass(frozen=True)
class Projections:
    rows: list[float]  # the share of crack pixels, from the top down
    columns: list[float]  # from left to right
    pattern: Reading | None  # with the photo's vertical as the axis; None without cracks


def project(mask: Pixels) -> Projections:
    """`mask` is (h, w), and not zero on cracks.

    A peak in one projection with a level other one means a crack along or across. The paper tells diagonal cracks
    from nets by eye; we count how many cracks a row and a column cross.
    """
    cracked = mask.astype(bool)
    height, width = cracked.shape
    rows, columns = np.count_nonzero(cracked, axis=1), np.count_nonzero(cracked, axis=0)
    pattern = _reading(cracked, rows, columns) if rows.any() else None
    return Projections(_binned(rows / width), _binned(columns / height), pattern)


def _reading(cracked: NDArray[np.bool_], rows: NDArray, columns: NDArray) -> Reading:
    step = max(1, min(cracked.shape) // _CELLS)
    if min(_crossings(cracked, step), _crossings(cracked.T, step)) >= NET_CROSSINGS:
        return "net"
    tallness = _spread_px(rows) / _spread_px(columns)
    if tallness >= PEAK_RATIO:
        return "longitudinal"
    return "transverse" if tallness <= 1 / PEAK_RATIO else "diagonal"


def _spread_px(counts: NDArray) -> float:
    """The width of the level projection with the same sum and the same energy."""
    return float(counts.sum()) ** 2 / float(np.square(counts, dtype=float).sum())


def _crossings(cracked: NDArray[np.bool_], step: int) -> float:
    """The mean number of cracks on a row that has any."""
    cells = np.logical_or.reduceat(cracked[::step], np.arange(0, cracked.shape[1], step), axis=1)
    counts = cells[:, 0] + (cells[:, 1:] & ~cells[:, :-1]).sum(axis=1)
    return counts.sum() / max(np.count_nonzero(counts), 1)


def _binned(shares: NDArray) -> list[float]:
    return [float(part.mean()) for part in np.array_split(shares, min(len(shares), MOST_BINS))]
