"""Shares a surface among the photos that show it, so that each spot is counted once."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Polygon

from detection.surface import plane
from detection.surface.plane import Matrix, Region

LONGEST_CHAIN = 3
_RIM = 0.03  # of a region's size
_WAVES = 18
_MUCH_COARSER = 1.5


def owned_regions(regions: Sequence[Region], links: Mapping[tuple[int, int], ArrayLike]) -> list[Region]:
    """What each photo counts, in its own pixels. `links[i, j]` maps i's pixels to j's; one direction is enough.

    A spot belongs to the earliest photo that has it away from its rim, where cracks are found less well, and failing
    that to the earliest that has it at all. A photo with no links keeps its whole region.
    """
    whole = [plane.polygonal(region) for region in regions]
    graph: list[dict[int, Matrix]] = [{} for _ in whole]
    for (i, j), link in links.items():
        matrix = np.asarray(link, float).reshape(3, 3)
        graph[i][j] = matrix / np.cbrt(np.linalg.det(matrix))
        graph[j][i] = np.linalg.inv(graph[i][j])
    later = [{j: matrix for j, matrix in _overlapping(i, whole, graph) if j > i} for i in range(len(whole))]
    cores = [
        region if not graph[i] or any(_is_much_coarser(region, m) for m in later[i].values()) else _core(region)
        for i, region in enumerate(whole)
    ]
    inner, rims = list(cores), [region - core for region, core in zip(whole, cores, strict=True)]
    for i, others in enumerate(later):
        for j, matrix in others.items():
            if not rims[i].is_empty:
                rims[i] -= plane.warp_ahead(np.linalg.inv(matrix), cores[j])
            if not inner[j].is_empty:
                inner[j] -= plane.warp_ahead(matrix, cores[i])
            if not rims[j].is_empty:
                rims[j] -= plane.warp_ahead(matrix, whole[i])
    return [_joined(*parts) if graph[i] else whole[i] for i, parts in enumerate(zip(inner, rims, strict=True))]


def _overlapping(start: int, regions: list[Region], graph: list[dict[int, Matrix]]) -> Iterator[tuple[int, Matrix]]:
    """The photos that overlap one, each with the mapping to it by the fewest links.

    A chain passes only through photos that overlap its start, since a mapping is poor far from where it was fitted.
    """
    queue, met = deque([(start, np.eye(3), 0)]), {start}
    while queue:
        photo, so_far, length = queue.popleft()
        for other in sorted(graph[photo].keys() - met):
            met.add(other)
            matrix = graph[photo][other] @ so_far
            overlaps = plane.warp_ahead(matrix, regions[start]).intersects(regions[other])
            if overlaps:
                yield other, matrix
            if (overlaps or photo == start) and length + 1 < LONGEST_CHAIN:
                queue.append((other, matrix, length + 1))


def _is_much_coarser(region: Region, matrix: Matrix) -> bool:
    """A close-up keeps its rim from a wide view."""
    return bool(plane.stretches(plane.jacobians(matrix, region.centroid.coords[0]))[1] < 1 / _MUCH_COARSER)


def _core(region: Region) -> Region:
    """Without its rim. The edge waves, so that a straight crack crosses a seam and cannot run along it.

    Along a seam, a pixel of error in the registration would count the whole crack twice, or not at all.
    """
    if region.is_empty:
        return region
    core = region.buffer(-_RIM * math.sqrt(region.area), join_style="mitre")
    if core.is_empty:
        return core
    edge = core.convex_hull.exterior
    points = shapely.get_coordinates(edge.interpolate(np.arange(2 * _WAVES) / (2 * _WAVES), normalized=True))
    points[::2] += 2 * _RIM * (np.array(edge.centroid.coords[0]) - points[::2])
    return plane.polygonal(core & plane.polygonal(Polygon(points)))


def _joined(inner: Region, rim: Region) -> Region:
    """Without the slivers that rounding leaves."""
    return plane.polygonal(shapely.union_all([plane.polygonal(inner), plane.polygonal(rim)], grid_size=1 / 64))
