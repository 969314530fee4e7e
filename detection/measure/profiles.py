"""Widths along centre lines, from grey profiles taken across them at stations a few pixels apart."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass

import cv2
import numpy as np

from detection.measure import width
from detection.measure.lines import Flags, Indices, Lines, Values, norm, runs, unit
from detection.results import Pixels, Points

POINTS_PER_STATION = 3
MEDIAN_OF = 9  # stations
PIT_FROM = 1.5  # a short stretch this many times as wide as the crack round it is a pit, and not its width
SHORTEST_REACH_PX = 16  # profiles run this far to each side, or a doubling of it

_BATCH_SAMPLES = 1 << 17  # small enough to stay in the processor's cache
_CELL_PX = 16384  # OpenCV samples only pictures under 32,767 px a side


@dataclass(frozen=True)
class LineWidths:
    along_px: Values  # per point
    off_centre: Points  # per point: the step from the traced line to the middle of the dark valley
    mean_px: Values  # the rest are per line
    max_px: Values
    uncertainty_px: Values


def measure_widths(grey: Pixels, lines: Lines, clear: Flags, radius_px: Values, pool: Executor) -> LineWidths:
    """Per point: whether a width can be read there, and roughly half that width."""
    is_station = runs(lines.counts)[1] % POINTS_PER_STATION == 1
    clear = clear & _inside(lines.points, grey.shape, radius_px + 1)
    stations = np.flatnonzero(is_station)[_preferring(clear[is_station], lines.owner[is_station])]
    before, after = (index[stations] for index in lines.neighbours(2))
    chord = lines.points[after] - lines.points[before]
    along = unit(chord) * (0.75 * norm(chord) / (after - before))[:, None]
    owner, radius_px = lines.owner[stations], radius_px[stations]

    read = np.empty((3, len(stations)))

    def measure(batch: Indices, reach_px: int) -> None:
        profiles = _sample(grey, lines.points[stations[batch]], along[batch], reach_px)
        found = width.widths_from_profiles(profiles, pale=_pale_by_line(profiles, owner[batch]))
        read[:, batch] = found.width_px, found.uncertainty_px, found.offset_px

    for job in [pool.submit(measure, *batch) for batch in _batches(lines.points[stations], radius_px)]:
        job.result()

    # A valley beside the mask, or far wider, is a neighbouring crack or a stain.
    width_px, uncertainty_px, offset_px = read
    kept = _preferring((np.abs(offset_px) <= radius_px + 2) & (width_px <= 3 * radius_px + 4), owner)
    offset_px = np.where(np.abs(offset_px) <= radius_px / 2 + 1, offset_px, 0)
    off_centre = unit(chord)[:, ::-1] * (-1, 1) * offset_px[:, None]
    return _summary(lines, stations[kept], width_px[kept], uncertainty_px[kept], off_centre[kept])


def _inside(points: Points, shape: tuple[int, ...], margin_px: Values) -> Flags:
    x, y = points.T
    return np.minimum(np.minimum(x, shape[1] - 1 - x), np.minimum(y, shape[0] - 1 - y)) >= margin_px


def _preferring(good: Flags, owner: Indices) -> Flags:
    """The good stations, and all those of a line that has hardly any."""
    return good | (np.bincount(owner, good) < 0.2 * np.bincount(owner))[owner]


def _batches(points: Points, radius_px: Values) -> Iterator[tuple[Indices, int]]:
    """Stations that can be sampled together, and how far their profiles reach."""
    doublings = np.ceil(np.log2(np.maximum((2.4 * radius_px + 4) / SHORTEST_REACH_PX, 1))).astype(np.intp)
    cells = points.astype(np.intp) // _CELL_PX
    kind = (cells[:, 0] << 32) + (cells[:, 1] << 8) + doublings
    for value in np.unique(kind).tolist():
        members, reach_px = np.flatnonzero(kind == value), SHORTEST_REACH_PX << (value & 255)
        for batch in np.array_split(members, len(members) * 2 * reach_px // _BATCH_SAMPLES + 1):
            yield batch, reach_px


def _sample(grey: Pixels, points: Points, along: Points, reach_px: int) -> Values:
    """One profile per point, each the mean of three that lie `along` apart, to quieten the surface's grain."""
    left, top = corner = np.maximum(points.min(axis=0).astype(int) - 2 * reach_px, 0)
    right, bottom = points.max(axis=0).astype(int) + 2 * reach_px
    across = np.arange(-reach_px, reach_px + 1, dtype=np.float32)
    tangent = unit(along).astype(np.float32)
    across_x, across_y = -tangent[:, 1:] * across, tangent[:, :1] * across
    total = np.zeros(across_x.shape, np.float32)
    for shift in (-1, 0, 1):
        centre = (points - corner + shift * along).astype(np.float32)
        x, y = centre[:, :1] + across_x, centre[:, 1:] + across_y
        total += cv2.remap(grey[top:bottom, left:right], x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return total / 3


def _pale_by_line(profiles: Values, owner: Indices) -> Flags:
    """Judged on each line's mean profile, since one bright stone looks pale too."""
    _, first, line = np.unique(owner, return_index=True, return_inverse=True)
    return width.is_pale(np.add.reduceat(profiles, first))[line]


def _summary(
    lines: Lines, stations: Indices, width_px: Values, uncertainty_px: Values, off_centre: Points
) -> LineWidths:
    sampled = Lines(lines.points[stations], np.bincount(lines.owner[stations]))
    usual_px = _running_median(sampled, width_px, stride=3)
    width_px = np.where(width_px > PIT_FROM * usual_px + 1, usual_px, width_px)
    steady_px = _running_median(sampled, width_px)
    first, last = stations[sampled.first][lines.owner], stations[sampled.last][lines.owner]
    places = np.clip(np.arange(len(lines.points)), first, last)
    along_px, *step = (np.interp(places, stations, values) for values in (steady_px, *off_centre.T))
    # What misleads one profile (the lens, dirt in the crack) misleads them all, so their doubt does not average out.
    scatter_px = np.sqrt(sampled.mean((width_px - steady_px) ** 2).clip(max=sampled.mean(steady_px) ** 2))
    doubt_px = np.hypot(
        sampled.mean(_running_median(sampled, uncertainty_px)), 1.645 * scatter_px / sampled.counts**0.5
    )
    return LineWidths(along_px, np.column_stack(step), lines.mean(along_px), lines.max(along_px), doubt_px)


def _running_median(lines: Lines, values: Values, *, stride: int = 1) -> Values:
    """Near an end the window slides inwards, and on a short line it covers the line, so an end counts for no more."""
    first, counts = lines.first[lines.owner], lines.counts[lines.owner]
    span = np.minimum(MEDIAN_OF * stride, counts)
    start = np.clip(np.arange(len(values)) - span // 2, first, first + counts - span)
    window = start[:, None] + (2 * np.arange(MEDIAN_OF) + 1) * span[:, None] // (2 * MEDIAN_OF)
    return np.sort(values.astype(np.float32)[window])[:, MEDIAN_OF // 2].astype(float)
