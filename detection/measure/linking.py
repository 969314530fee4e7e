"""Which ends of which lines belong together: straight on through a junction, or across a gap."""

import numpy as np
import shapely

from detection.measure.lines import Flags, Indices, Lines, Values, norm, runs, unit
from detection.results import Points

MAX_TURN_AT_JUNCTION_DEG = 70.0
MAX_TURN_INTO_GAP_DEG = 45.0
GAP_PX = 20.0
GAP_RADII = 3.0  # a wider crack may have a longer gap
TOUCHING_PX = 6.0  # across so short a gap, the direction from tip to tip is noise


def connected(count: int, pairs: Indices) -> Indices:
    """For each of `count` items, the lowest item that the (n, 2) pairs connect it to."""
    root = np.arange(count)
    while (apart := root[pairs[:, 0]] != root[pairs[:, 1]]).any():
        roots = root[pairs[apart]]
        np.minimum.at(root, roots.max(axis=1), roots.min(axis=1))
        while (root != root[root]).any():
            root = root[root]
    return root


def headings(lines: Lines, radius_px: Values) -> Points:
    """The direction in which each end points, taken from clear of the bend that thinning leaves there."""
    skipped_px = np.minimum(radius_px, np.repeat(lines.lengths_px, 2) / 3)
    return unit(lines.at(lines.inward(skipped_px)) - lines.at(lines.inward(4 * radius_px + 10)))


def mates_at_nodes(node: Indices, heading: Points | None = None) -> Indices:
    """Pair the ends that meet: always where there are two, and given headings, the straightest at a junction."""
    order = np.argsort(node, kind="stable")
    later_at_node = np.searchsorted(node[order], node[order], side="right") - np.arange(len(node)) - 1
    one, place = runs(later_at_node)
    pairs = order[np.column_stack([one, one + place + 1])]
    cost = np.where(np.bincount(node)[node[pairs[:, 0]]] == 2, 0.0, np.inf)
    if heading is not None:
        turn_deg = _angle_deg(heading[pairs[:, 0]], -heading[pairs[:, 1]])
        cost = np.minimum(cost, np.where(turn_deg <= MAX_TURN_AT_JUNCTION_DEG, turn_deg, np.inf))
    return _cheapest_mates(len(node), pairs, cost)


def mates_across_gaps(lines: Lines, free: Flags, heading: Points, radius_px: Values) -> Indices:
    """Pair free ends that face each other across a gap that is short, also beside the lines that it would join."""
    reach_px = GAP_PX + GAP_RADII * radius_px
    pairs, gap_px, facing_deg = gaps(lines, free, heading, reach_px)
    one, other = pairs.T
    turn_deg = np.where(
        gap_px <= TOUCHING_PX + radius_px[one] + radius_px[other],
        _angle_deg(heading[one], -heading[other]) / 2,
        facing_deg,
    )
    is_short = (gap_px <= reach_px[other]) & (gap_px <= lines.lengths_px[pairs >> 1].sum(axis=1) / 2)
    cost = np.where(is_short & (turn_deg <= MAX_TURN_INTO_GAP_DEG), gap_px * (1 + turn_deg / 45), np.inf)
    return _cheapest_mates(len(free), pairs, cost)


def gaps(lines: Lines, free: Flags, heading: Points, reach_px: Values) -> tuple[Indices, Values, Values]:
    """The (n, 2) pairs of free ends within reach, how far apart each is, and the sharper of its two turns."""
    ends, tips = np.flatnonzero(free), lines.points[lines.ends]
    shapes = shapely.points(tips[ends])
    pairs = ends[shapely.STRtree(shapes).query(shapes, predicate="dwithin", distance=reach_px[ends]).T]
    pairs = pairs[pairs[:, 0] >> 1 < pairs[:, 1] >> 1]
    one, other = pairs.T
    gap = tips[other] - tips[one]
    return pairs, norm(gap), np.maximum(_angle_deg(heading[one], unit(gap)), _angle_deg(-heading[other], unit(gap)))


def _angle_deg(one: Points, other: Points) -> Values:
    return np.degrees(np.arccos(np.clip((one * other).sum(axis=1), -1, 1)))


def _cheapest_mates(count: int, pairs: Indices, cost: Values) -> Indices:
    mate = [-1] * count
    for one, other in pairs[np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()]].tolist():
        if mate[one] < 0 and mate[other] < 0:
            mate[one], mate[other] = other, one
    return np.array(mate, np.intp)
