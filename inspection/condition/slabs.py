"""Concrete pavement, which ASTM counts by slab. Coordinates are (station, offset to the right) in metres."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import shapely
from shapely import Geometry, Polygon

from inspection.condition.quantities import Booking
from inspection.condition.standards import Scheme

USUAL_SLAB_M = 5
LEAST_SHARE_SEEN = 0.5  # of a slab, before it can count as sound
SHORTEST_CRACK_M = 0.15  # less than this beyond a joint is the error of placing
CLOSING_M = 0.15  # a crack that ends this near a joint or another crack divides the slab
SMALLEST_PIECE_SHARE = 0.03
SHATTERED_FROM, WORSE_FROM = 4, 6  # pieces


@dataclass(frozen=True)
class Graded:
    """Lines of one distress and severity."""

    distress: str
    rank: int
    lines: Geometry


class Sighting(TypedDict):
    """One slab, as far as one photo shows it."""

    row: int
    column: int
    seen_m2: float
    cracks: list[tuple[str, int, str]]  # distress, rank, WKT


@dataclass(frozen=True)
class Grid:
    """From the section's start and its left edge. A remainder of under half a slab joins the last one."""

    start_m: float
    length_m: float
    width_m: float
    slab_length_m: float
    slab_width_m: float

    @property
    def rows(self) -> int:
        return max(1, round(self.length_m / self.slab_length_m))

    @property
    def columns(self) -> int:
        return max(1, round(self.width_m / self.slab_width_m))

    def slab(self, row: int, column: int) -> Polygon:
        near, left = row * self.slab_length_m, column * self.slab_width_m
        far = self.length_m if row == self.rows - 1 else near + self.slab_length_m
        right = self.width_m if column == self.columns - 1 else left + self.slab_width_m
        return shapely.box(self.start_m + near, left - self.width_m / 2, self.start_m + far, right - self.width_m / 2)

    def catchment(self, row: int, column: int) -> Polygon:
        """An edge slab also takes the cracks beyond the section's edge, which a photo placed there shows."""
        beyond = [row == 0, column == 0, row == self.rows - 1, column == self.columns - 1]
        return shapely.box(*np.add(self.slab(row, column).bounds, np.multiply(beyond, (-1e4, -1e4, 1e4, 1e4))))

    def under(self, region: Geometry) -> list[tuple[int, int]]:
        near, left, far, right = region.bounds
        rows = _span(near - self.start_m, far - self.start_m, self.slab_length_m, self.rows)
        columns = _span(left + self.width_m / 2, right + self.width_m / 2, self.slab_width_m, self.columns)
        return [(row, column) for row in rows for column in columns]


def usual_side_m(extent_m: float) -> float:
    return round(extent_m / max(1, round(extent_m / USUAL_SLAB_M)), 3)


def sightings(grid: Grid, seen: Geometry, graded: Sequence[Graded]) -> list[Sighting]:
    found = []
    for row, column in [] if seen.is_empty else grid.under(seen):
        if (catchment := grid.catchment(row, column)).intersects(seen):
            seen_m2 = (grid.slab(row, column) & seen).area
            parts = [(each, shapely.simplify(each.lines & catchment, 0.02)) for each in graded]
            cracks = [(each.distress, each.rank, shapely.to_wkt(part, 3)) for each, part in parts if part.length]
            found.append(Sighting(row=row, column=column, seen_m2=seen_m2, cracks=cracks))
    return found


def book(grid: Grid, seen: Iterable[Sighting], scheme: Scheme) -> dict[tuple[int, int], list[Booking]]:
    """The slabs that count as inspected, which are those that are cracked or mostly seen, each with its bookings.

    None do if most are known only from close-ups of their cracks: a sound slab would then have had no chance to count.
    """
    by_slab: defaultdict[tuple[int, int], list[Sighting]] = defaultdict(list)
    for sighting in seen:
        by_slab[sighting["row"], sighting["column"]].append(sighting)
    inspected, well_seen = {}, 0
    for place, views in by_slab.items():
        slab = grid.slab(*place)
        cracks = [Graded(name, rank, shapely.from_wkt(wkt)) for view in views for name, rank, wkt in view["cracks"]]
        ranks = _ranks(slab, cracks, scheme)
        well_seen += (is_seen := sum(view["seen_m2"] for view in views) >= LEAST_SHARE_SEEN * slab.area)
        if ranks or is_seen:
            inspected[place] = [
                Booking(distress=name, rank=rank, length_m=0, area_m2=0, slabs=1) for name, rank in ranks.items()
            ]
    return inspected if 2 * well_seen >= len(inspected) else {}


def _ranks(slab: Polygon, cracks: list[Graded], scheme: Scheme) -> dict[str, int]:
    """Each distress once, at its worst. A shattered slab carries no other."""
    ranks: dict[str, int] = {}
    for crack in cracks:
        if sum(each.lines.length for each in cracks if each.distress == crack.distress) >= SHORTEST_CRACK_M:
            ranks[crack.distress] = max(crack.rank, ranks.get(crack.distress, 0))
    if "linear" in ranks:
        through = shapely.union_all([crack.lines for crack in cracks if crack.distress == "linear"])
        parts = shapely.get_parts(slab - through.buffer(CLOSING_M, quad_segs=2))
        pieces = sum(part.area >= SMALLEST_PIECE_SHARE * slab.area for part in parts)
        if pieces >= SHATTERED_FROM and "shattered" in scheme.rules:
            ranks["shattered"] = max(ranks.get("shattered", 0), min(3, ranks["linear"] + (pieces >= WORSE_FROM)))
        for level in scheme.rules["linear"].levels:
            if level.slab_pieces and pieces >= level.slab_pieces:
                ranks["linear"] = max(ranks["linear"], level.rank)
    return {"shattered": ranks["shattered"]} if "shattered" in ranks else ranks


def _span(low: float, high: float, side: float, count: int) -> range:
    first, last = (min(max(math.floor(end / side), 0), count - 1) for end in (low, high))
    return range(first, last + 1)
