"""Quantities of distress: booked per photo, added up per section."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypedDict

import shapely

from inspection.condition.photo_grades import Measured, Net
from inspection.condition.severity import Severity
from inspection.condition.standards import Scheme


class Booking(TypedDict):
    distress: str
    rank: int
    length_m: float
    area_m2: float


def total(bookings: Iterable[Booking]) -> list[Booking]:
    """One row per distress and severity, the worst first."""
    rows: dict[tuple[int, str], Booking] = {}
    for booking in bookings:
        row = rows.setdefault((-booking["rank"], booking["distress"]), {**booking, "length_m": 0, "area_m2": 0})
        row["length_m"] += booking["length_m"]
        row["area_m2"] += booking["area_m2"]
    return [rows[key] for key in sorted(rows)]


def book(
    graded: Sequence[tuple[Measured, Severity, Sequence[Sequence[float]]]],
    nets: Sequence[Net],
    *,
    size_px: tuple[int, int],
    mm_per_px: float,
    scheme: Scheme,
) -> list[Booking]:
    """Book a photo's cracks, given with their centre lines. A net's area is booked once."""
    m_per_px = mm_per_px / 1000
    rows, booked_nets = [], set()
    for crack, severity, _ in graded:
        length_m = crack.length_px * m_per_px
        area_m2 = length_m * severity.rule.strip_m
        if severity.distress != "linear" and crack.net is not None and crack.net not in booked_nets:
            booked_nets.add(crack.net)
            area_m2 = nets[crack.net].area_px2 * m_per_px**2
        rows.append(Booking(distress=severity.distress, rank=severity.level.rank, length_m=length_m, area_m2=area_m2))

    bookings = total(rows)
    if scheme.index == "health":
        lines: defaultdict[int, list[Sequence[Sequence[float]]]] = defaultdict(list)
        for _, severity, points in graded:
            lines[severity.level.rank].append(points)
        areas_px2 = _strips_px2(lines, scheme.rules["linear"].strip_m / m_per_px, size_px)
        for booking in bookings:
            booking["area_m2"] = areas_px2[booking["rank"]] * m_per_px**2
    return bookings


def _strips_px2(
    lines: dict[int, list[Sequence[Sequence[float]]]], strip_px: float, size_px: tuple[int, int]
) -> dict[int, float]:
    """The area of the photo within each rank's strips. Each spot counts once, at its worst rank."""
    left = shapely.box(0, 0, *size_px)
    areas = {}
    for rank in sorted(lines, reverse=True):
        straightened = shapely.simplify([shapely.LineString(points) for points in lines[rank]], strip_px / 10)
        strips = shapely.union_all(shapely.buffer(straightened, strip_px / 2, cap_style="flat", quad_segs=3))
        areas[rank] = left.intersection(strips).area
        left = left.difference(strips)
    return areas
