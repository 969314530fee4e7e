"""Nets of cracks whose pieces have a known size."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator
from scipy.spatial import Voronoi

from detection.results import Points
from detection.synthetic.lines import meander

Box = tuple[float, float, float, float]  # left, top, right, bottom


def alligator_net(
    rng: Generator, box: Box, piece_px: float, *, stretch: float = 1, leg_px: float = 8, roughness: float = 0.1
) -> list[Points]:
    """The edges of many-sided pieces inside a box. A piece's mean area is `piece_px` squared.

    Pieces are `stretch` times as tall as they are wide.
    """
    low, high = np.array(box[:2]), np.array(box[2:])
    cell = piece_px * np.array([stretch**-0.5, stretch**0.5])
    columns, rows = np.ceil((high - low) / cell).astype(int) + 2
    seeds = np.mgrid[-1:columns, -1:rows].reshape(2, -1).T.astype(np.float64)
    seeds[:, 1] += rng.random(columns + 1).repeat(rows + 1)
    cells = Voronoi(seeds + rng.uniform(-0.42, 0.42, seeds.shape))
    ridges = np.array(cells.ridge_vertices)
    edges = low + cells.vertices[ridges[(ridges >= 0).all(axis=1)]] * cell
    edges = edges[((edges >= low) & (edges <= high)).all(axis=(1, 2))]
    return [meander(rng, a, b, leg_px=leg_px, roughness=roughness, sway=0.08) for a, b in edges]


def block_net(rng: Generator, box: Box, piece_px: float, *, leg_px: float = 8, roughness: float = 0.1) -> list[Points]:
    """Upright cracks about `piece_px` apart that span a box, then the staggered cross cracks that join them."""
    left, top, right, bottom = box

    def evenly(low: float, high: float) -> Points:
        count = max(1, round((high - low) / piece_px))
        return (low + high) / 2 + (np.arange(count + 1) - count / 2) * piece_px

    def way(start: Points, end: Points, sway: float) -> Points:
        return meander(rng, start, end, leg_px=leg_px, roughness=roughness, sway=sway)

    levels = evenly(top, bottom)
    uprights = []
    for x in evenly(left, right):
        corners = np.column_stack([x + rng.uniform(-0.13, 0.13, len(levels)) * piece_px, levels])
        legs = [way(a, b, 0.05)[1:] for a, b in pairwise(corners)]
        uprights.append(np.vstack([corners[0], *legs]))
    rungs = []
    for pair in pairwise(uprights):
        for y in levels:
            y += rng.uniform(-0.16, 0.16) * piece_px
            a, b = (side[np.abs(side[:, 1] - y - rng.normal(0, 0.05) * piece_px).argmin()] for side in pair)
            rungs.append(way(a, b, 0.05))
    return uprights + rungs
