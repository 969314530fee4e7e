"""Where the second opinion's patches and a photo's cracks disagree."""

from collections.abc import Sequence
from typing import Any, TypedDict

import shapely

from detection.surface.plane import Region
from inspection.grading.cracks import GradedCrack

LEAST_DOUBTED_CELLS = 2  # a shorter crack is too small for a patch to show
MOST_BOXES = 50


class Disputes(TypedDict):
    missed: list[list[float]]  # left, top, right and bottom of marked patches that no line comes near
    doubted: list[int]  # the numbers of undecided cracks that no marked patch comes near


def find(patches: dict[str, Any], cracks: Sequence[GradedCrack], region: Region) -> Disputes:
    side = patches["cell_px"]
    cells = [shapely.box(x * side, y * side, (x + 1) * side, (y + 1) * side) for x, y in patches["marked"]]
    groups = shapely.get_parts(shapely.union_all(shapely.buffer(cells, 1, join_style="mitre"))) if cells else []
    lines = [shapely.LineString(each.crack.points) for each in cracks]
    near_group, near_line = (
        shapely.STRtree(lines).query(groups, "dwithin", side / 2).tolist() if lines and len(groups) else ([], [])
    )
    explained, confirmed = set(near_group), set(near_line)
    missed = [group for i, group in enumerate(groups) if i not in explained and (group & region).area > group.area / 2]
    return Disputes(
        missed=[list(group.bounds) for group in sorted(missed, key=lambda group: -group.area)[:MOST_BOXES]],
        doubted=[
            each.crack.number
            for index, each in enumerate(cracks)
            if index not in confirmed
            and each.measured.counts
            and not each.review
            and each.measured.length_px >= LEAST_DOUBTED_CELLS * side
        ],
    )
