"""Measures the parts of lines that count: inside the photo's region, and not along a line of the engineer's."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely
from msgspec import Struct

from detection.measure.lines import Flags, Lines, norm
from detection.results import Points
from detection.surface.calibration import Calibration
from detection.surface.plane import Region
from inspection.condition.photo_grades import Scale
from inspection.models.analyses import AnyTrace

STEP_PX = 4
SAME_LINE_PX = 6  # beyond half its width
LEAST_SHARED_PX = 24  # a crack that merely crosses the engineer's loses nothing
LEAST_LEFT_PX = 20


class Part(Struct, frozen=True):
    length_px: float
    mean_width_px: float
    max_width_px: float
    direction_deg: float
    scale: Scale | None
    superseded: bool = False  # an engineer's line says it all
    steps: Points | None = None  # (n, 2, 2): the short steps that count


def whole(trace: AnyTrace, scale: Scale | None) -> Part:
    return Part(trace.length_px, trace.mean_width_px, trace.max_width_px, trace.direction_deg, scale)


def measure(
    traces: Sequence[AnyTrace],
    region: Region,
    calibration: Calibration | None,
    *,
    yields: Flags,
    to: Sequence[AnyTrace],
) -> list[Part]:
    """The traces flagged in `yields` give way wherever they run along one of the lines in `to`."""
    flat = chain.from_iterable
    points = np.fromiter(flat(flat(trace.points for trace in traces)), float).reshape(-1, 2)
    drawn = Lines(points, np.array([len(trace.points) for trace in traces]))
    lines, taken_at = drawn.resampled(np.full(len(drawn), STEP_PX))
    starts = np.setdiff1d(np.arange(len(lines.points)), lines.last, assume_unique=True)
    steps, owner = np.stack([lines.points[starts], lines.points[starts + 1]], axis=1), lines.owner[starts]
    middles, vectors = steps.mean(axis=1), steps[:, 1] - steps[:, 0]
    widths_px = np.interp(taken_at, drawn.distance_px, np.fromiter(flat(t.widths_px for t in traces), float))[starts]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(owner, values, len(traces))

    step_px, count = (drawn.lengths_px / (lines.counts - 1))[owner], lines.counts - 1
    shared = yields[owner] & _along(middles, to)
    is_shared = total(shared * step_px) >= np.minimum(LEAST_SHARED_PX, drawn.lengths_px / 2)
    superseded = is_shared & (total(~shared * step_px) < np.maximum(LEAST_LEFT_PX, 0.1 * drawn.lengths_px)) & yields
    shapely.prepare(region)
    kept = shapely.intersects_xy(region, *middles.T) & ~(shared & is_shared[owner]) & ~superseded[owner]
    kept_count = total(kept)

    along = across = np.ones(len(steps))
    directions_deg = np.array([trace.direction_deg for trace in traces])
    if calibration and calibration.is_plain:
        along = across = along * calibration.coarsest_mm_per_px((0, 0))
    elif calibration:
        surface = np.where(kept[:, None], np.nan_to_num(np.diff(calibration.to_mm(steps), axis=1)[:, 0]), 0)
        along = norm(surface) / np.maximum(norm(vectors), 1e-9)
        across = np.nan_to_num(calibration.mm_per_px_across(middles, vectors))
        turned_deg = np.degrees(np.arctan2(total(surface[:, 0]), -total(surface[:, 1]))) % 180
        directions_deg = np.where(kept_count > 0, turned_deg, directions_deg)

    def kept_mean(values: np.ndarray) -> np.ndarray:
        return total(values * kept) / np.maximum(kept_count, 1)

    widest, widest_kept = np.zeros((2, len(traces)))
    np.maximum.at(widest, owner, widths_px)
    np.maximum.at(widest_kept, owner, widths_px * across * kept)
    mean_across = np.maximum(kept_mean(across), 1e-9)
    mean_shares = kept_mean(widths_px * across) / mean_across / np.maximum(total(widths_px) / count, 1e-9)
    max_shares, mean_along = widest_kept / mean_across / np.maximum(widest, 1e-9), kept_mean(along)
    kept_steps = np.split(steps[kept], np.cumsum(kept_count[:-1]).astype(int))
    return [
        Part(
            trace.length_px * float(kept_count[index] / count[index]),
            trace.mean_width_px * float(mean_shares[index]),
            trace.max_width_px * float(max_shares[index]),
            float(directions_deg[index]),
            Scale(float(mean_along[index]), float(mean_across[index]), calibration.uncertainty)
            if calibration
            else None,
            steps=kept_steps[index],
        )
        if kept_count[index]
        else Part(0, trace.mean_width_px, trace.max_width_px, trace.direction_deg, None, bool(superseded[index]))
        for index, trace in enumerate(traces)
    ]


def _along(points: Points, traces: Sequence[AnyTrace]) -> Flags:
    if not traces:
        return np.zeros(len(points), bool)
    reaches_px = [SAME_LINE_PX + trace.mean_width_px / 2 for trace in traces]
    bands = shapely.union_all(
        shapely.buffer([shapely.LineString(trace.points) for trace in traces], reaches_px, quad_segs=2)
    )
    shapely.prepare(bands)
    return np.asarray(shapely.intersects_xy(bands, *points.T))
