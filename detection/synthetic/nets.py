"""Nets of cracks whose pieces have a known size."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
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
    cells = Voronoi(seeds + rng.uniform(-0.55, 0.55, seeds.shape))
    ridges = np.array(cells.ridge_vertices)
    edges = low + cells.vertices[ridges[(ridges >= 0).all(axis=1)]] * cell
    edges = edges[((edges >= low) & (edges <= high)).all(axis=(1, 2))]
    return [meander(rng, a, b, leg_px=leg_px, roughness=roughness, sway=0.04) for a, b in edges]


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


def join_through(ways: list[Points], start: ArrayLike, end: ArrayLike) -> list[Points]:
    """The shortest way through a net between the corners nearest two points, as one line; then the other edges."""
    corners, labels = np.unique([way[index] for way in ways for index in (0, -1)], axis=0, return_inverse=True)
    pairs = labels.reshape(-1, 2)
    lengths = np.linalg.norm(corners[pairs[:, 0]] - corners[pairs[:, 1]], axis=1)
    graph = csr_array((lengths, (pairs[:, 0], pairs[:, 1])), shape=(len(corners), len(corners)))
    first = np.linalg.norm(corners - np.asarray(start), axis=1).argmin()
    distances, previous = dijkstra(graph, directed=False, indices=first, return_predecessors=True)
    to_end = np.linalg.norm(corners - np.asarray(end), axis=1)
    corner = int(np.where(np.isfinite(distances), to_end, np.inf).argmin())
    edges = {(a, b): way for (a, b), way in zip(pairs.tolist(), ways, strict=True)}
    path = [corners[corner]]
    while corner != first:
        before = int(previous[corner])
        way = edges.pop((corner, before)) if (corner, before) in edges else edges.pop((before, corner))[::-1]
        path.append(way[1:])
        corner = before
    return [np.vstack(path), *edges.values()]
