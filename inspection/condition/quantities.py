"""Quantities of distress: booked per photo, added up per section."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from inspection.condition.photo_grades import Measured, Net
from inspection.condition.severity import Severity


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


def book(graded: Iterable[tuple[Measured, Severity]], nets: Mapping[int, Net], *, mm_per_px: float) -> list[Booking]:
    """Book one photo's cracks. A net's area is booked once, and its cracks are not booked as linear too."""
    m_per_px = mm_per_px / 1000
    rows, booked_nets = [], set()
    for crack, severity in graded:
        length_m = crack.length_px * m_per_px
        area_m2 = length_m * severity.rule.strip_m
        if severity.distress != "linear" and crack.net is not None and crack.net not in booked_nets:
            booked_nets.add(crack.net)
            area_m2 = nets[crack.net].area_px2 * m_per_px**2
        rows.append(Booking(distress=severity.distress, rank=severity.level.rank, length_m=length_m, area_m2=area_m2))
    return total(rows)
