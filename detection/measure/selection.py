"""Which of the lines in a method's map are reported as cracks."""

import numpy as np

from detection.measure import linking
from detection.measure.lines import Flags
from detection.measure.regions import find_regions
from detection.measure.skeleton import skeleton_of
from detection.measure.tracing import Tracing, trace
from detection.results import Pixels

MIN_LENGTH_PX = 20.0  # of all the lines that touch or are bridged
IN_LINE_WITHIN_PX = 150.0
IN_LINE_WITHIN_DEG = 60.0


def reported_lines(probability: Pixels, *, low: int, high: int) -> Tracing | None:
    """The lines that reach `high`, and those that nearly do and carry on from one. None if there are none."""
    tracing = trace(skeleton_of(find_regions(probability, low=low, high=(low + 3 * high) // 4)))
    if tracing is None:
        return None
    regions = tracing.regions
    is_long = np.bincount(tracing.group, tracing.lines.lengths_px, regions.count) >= MIN_LENGTH_PX
    is_sure = is_long & (np.bincount(tracing.region_group, regions.peaks >= high, regions.count) > 0)
    return tracing.only(is_long & _in_line_with(is_sure, tracing)) if is_sure.any() else None


def _in_line_with(is_sure: Flags, tracing: Tracing) -> Flags:
    """A crack fades and reappears. Its stretches vouch for each other, but the unseen part adds no length."""
    lines = tracing.lines
    heading = linking.headings(lines, np.full(len(lines.ends), 8.0))
    pairs, _, turn_deg = linking.gaps(lines, tracing.is_free, heading, np.full(len(lines.ends), IN_LINE_WITHIN_PX))
    chain = linking.connected(len(is_sure), tracing.group[pairs[turn_deg <= IN_LINE_WITHIN_DEG] >> 1])
    return np.isin(chain, chain[is_sure])
