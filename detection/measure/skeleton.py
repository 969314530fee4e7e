"""Regions thinned to lines one pixel wide, and those cut into branches at their junctions.

The thinning is Guo and Hall's (1989), as in scikit-image. That one scans the whole photo once per layer peeled,
which on a survey photo takes longer than finding the cracks. This one visits only the pixels at the peeling front.
"""

from dataclasses import dataclass

import numpy as np

from detection.measure.lines import Flags, Indices, Lines, Values
from detection.measure.regions import Regions
from detection.results import Pixels, Points

# (row, column) steps anticlockwise from the east. Bit k of a pixel's code is set if neighbour k is.
_COMPASS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])
_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(bool)
_BATCH = 1 << 14  # pixels whose neighbourhoods stay in the cache for all eight looks
_IDLE, _QUEUED = 1, 3  # both odd: the lowest bit says that the pixel is set


def _removable(turn: int) -> Flags:
    """By code, whether a pixel goes in the pass that peels from this side (0 or 4)."""
    ring = np.roll(_BITS, -turn, axis=1)
    sides, corners = ring[:, 0::2], ring[:, 1::2]
    next_sides = np.roll(sides, -1, axis=1)
    crossings = (~sides & (corners | next_sides)).sum(axis=1)
    neighbours = np.minimum((sides | corners).sum(axis=1), (corners | next_sides).sum(axis=1))
    sheltered = (ring[:, 1] | ring[:, 2] | ~ring[:, 7]) & ring[:, 0]
    return (crossings == 1) & (neighbours >= 2) & (neighbours <= 3) & ~sheltered


_PASSES = (_removable(0), _removable(4))
# A diagonal neighbour is a link only where no side neighbour leads to it, so that a bend is not a junction.
_LINKS = _BITS & ~((np.arange(8) % 2 == 1) & (np.roll(_BITS, 1, axis=1) | np.roll(_BITS, -1, axis=1)))


@dataclass(frozen=True)
class Skeleton:
    regions: Regions
    branches: Lines  # branches that meet share their end pixel
    depths: Pixels  # flat and framed: the layers peeled before each pixel lay bare

    def radius_px(self, points: Points) -> Values:
        """Roughly half the region's width at points on a branch."""
        return self.depths[self.regions.pixels_at(points)] + 1.0


def skeleton_of(regions: Regions) -> Skeleton:
    steps = _COMPASS @ (regions.stride, 1)
    state = regions.framed.ravel().copy()
    depths = _thin(state, regions.pixels, steps)
    pixels = regions.pixels[state[regions.pixels] > 0]
    order, counts = _walk(pixels, _codes(state, pixels, steps), steps)
    return Skeleton(regions, Lines(regions.points_of(pixels[order]), counts), depths)


def _codes(state: Pixels, pixels: Indices, steps: Indices) -> Pixels:
    corner = steps.min()
    codes = np.zeros(len(pixels), np.uint8)
    for start in range(0, len(pixels), _BATCH):
        from_corner, batch = pixels[start : start + _BATCH] + corner, codes[start : start + _BATCH]
        for step in steps[::-1]:
            batch += batch
            batch |= state[step - corner :].take(from_corner) & 1
    return codes


def _thin(state: Pixels, pixels: Indices, steps: Indices) -> Pixels:
    """Thin in place, and return the depth of every pixel."""
    depths = np.zeros(len(state), np.uint8)
    buried = _codes(state, pixels, steps) == 255
    depths[pixels[buried]] = 255
    front, layer = pixels[~buried], 0
    while len(front):
        layer = min(layer + 1, 254)
        removed = []
        for removable in _PASSES:
            goes = removable.take(_codes(state, front, steps))
            removed.append(front.compress(goes))
            state[removed[-1]] = 0
            front = front.compress(~goes)
        state[front] = _IDLE
        front = _idle_neighbours(state, np.concatenate(removed), steps)
        depths[front] = np.minimum(depths[front], layer)
    return depths


def _idle_neighbours(state: Pixels, pixels: Indices, steps: Indices) -> Indices:
    found = [pixels[:0]]
    for start in range(0, len(pixels), _BATCH):
        for step in steps:
            beside = pixels[start : start + _BATCH] + step
            found.append(beside.compress(state.take(beside) == _IDLE))
            state[found[-1]] = _QUEUED
    return np.sort(np.concatenate(found))


def _walk(pixels: Indices, codes: Pixels, steps: Indices) -> tuple[Indices, Indices]:
    """Positions in `pixels` along each branch in turn, and the number in each branch."""
    source, direction = np.divmod(np.flatnonzero(_LINKS.take(codes, axis=0)), 8)
    target = np.searchsorted(pixels, pixels[source] + steps[direction])
    is_node = np.bincount(source, minlength=len(pixels)) != 2
    # Between nodes, the next pixel is the sum of the two neighbours less the one we came from.
    sums = np.where(is_node, -1, np.bincount(source, target, len(pixels))).astype(np.intp).tolist()
    order: list[int] = []
    stops = [0]

    def follow(previous: int, current: int) -> None:
        order.append(previous)
        while (total := sums[current]) >= 0:
            order.append(current)
            sums[current] = -2  # walked
            previous, current = current, total - previous
        order.append(current)
        stops.append(len(order))

    leaves_node = is_node[source]
    for node, neighbour in zip(source[leaves_node].tolist(), target[leaves_node].tolist(), strict=True):
        if sums[neighbour] >= 0 or (sums[neighbour] == -1 and node < neighbour):
            follow(node, neighbour)
    unwalked = ~is_node
    unwalked[np.array(order, np.intp)] = False
    on_ring = unwalked[source]
    for start, neighbour in zip(source[on_ring].tolist(), target[on_ring].tolist(), strict=True):
        if sums[start] >= 0:
            sums[start] = -2
            follow(start, neighbour)
    return np.array(order, np.intp), np.diff(stops)
