"""Which of the lines in a method's map are reported as cracks."""

import numpy as np

from detection.measure import linking
from detection.measure.lines import Flags, Values, norm
from detection.measure.regions import find_regions
from detection.measure.skeleton import skeleton_of
from detection.measure.tracing import Tracing, trace
from detection.results import Pixels

MIN_LENGTH_PX = 20.0  # of all the lines that touch or are bridged
RIM_ROUNDNESS = 0.04  # the most that a rim strays from its circle, as a share of the radius
RIM_GAP = 0.4  # how far its centroid lies from the centre, in radii: 0.4 is two thirds of a turn
IN_LINE_WITHIN_PX = 150.0
IN_LINE_WITHIN_DEG = 60.0


def reported_lines(probability: Pixels, *, low: int, high: int) -> Tracing | None:
    """The lines that reach `high`, and those that nearly do and carry on from one. None if there are none."""
    tracing = trace(skeleton_of(find_regions(probability, low=low, high=(low + 3 * high) // 4)))
    if tracing is None:
        return None
    regions = tracing.regions
    may_be_crack = np.bincount(tracing.group, tracing.lines.lengths_px, regions.count) >= MIN_LENGTH_PX
    may_be_crack &= ~_is_rim(tracing)
    is_sure = may_be_crack & (np.bincount(tracing.region_group, regions.peaks >= high, regions.count) > 0)
    return tracing.only(may_be_crack & _in_line_with(is_sure, tracing)) if is_sure.any() else None


def _is_rim(tracing: Tracing) -> Flags:
    """By group: whether it follows one circle for most of a turn, as round a tie hole, a core or a cover."""
    group, count = tracing.group[tracing.lines.owner], tracing.regions.count
    sizes = np.maximum(np.bincount(group, minlength=count), 1)

    def mean(values: Values) -> Values:
        return np.bincount(group, values, count) / sizes

    x, y = (column - mean(column)[group] for column in tracing.lines.points.T)
    square = x * x + y * y
    xx, xy, yy, xs, ys = map(mean, (x * x, x * y, y * y, x * square, y * square))
    # The least-squares circle (Kåsa's), with its centre measured from the centroid.
    determinant = np.maximum(xx * yy - xy * xy, 1e-6)
    centre = np.column_stack([yy * xs - xy * ys, xx * ys - xy * xs]) / (2 * determinant[:, None])
    radius_px = np.sqrt(norm(centre) ** 2 + xx + yy)
    stray_px = np.sqrt(mean((norm(np.column_stack([x, y]) - centre[group]) - radius_px[group]) ** 2))
    return (stray_px < RIM_ROUNDNESS * radius_px) & (norm(centre) < RIM_GAP * radius_px)


def _in_line_with(is_sure: Flags, tracing: Tracing) -> Flags:
    """A crack fades and reappears. Its stretches vouch for each other, but the unseen part adds no length."""
    lines = tracing.lines
    heading = linking.headings(lines, np.full(len(lines.ends), 8.0))
    pairs, _, turn_deg = linking.gaps(lines, tracing.is_free, heading, np.full(len(lines.ends), IN_LINE_WITHIN_PX))
    chain = linking.connected(len(is_sure), tracing.group[pairs[turn_deg <= IN_LINE_WITHIN_DEG] >> 1])
    return np.isin(chain, chain[is_sure])
