"""Quantities of distress: booked per photo, added up per section."""

from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

from inspection.condition.photo_grades import Measured, Net
from inspection.condition.severity import Severity

LONE_STRIP_M = 0.3048  # a lone crack that is rebooked as an area distress is taken to be a foot wide


class Booking(TypedDict):
    distress: str
    rank: int
    length_m: float
    area_m2: float
    slabs: NotRequired[int]


def total(bookings: Iterable[Booking]) -> list[Booking]:
    """One row per distress and severity, the worst first."""
    rows: dict[tuple[int, str], Booking] = {}
    for booking in bookings:
        if (row := rows.get(key := (-booking["rank"], booking["distress"]))) is None:
            rows[key] = booking.copy()
            continue
        row["length_m"] += booking["length_m"]
        row["area_m2"] += booking["area_m2"]
        if "slabs" in row:
            row["slabs"] += booking["slabs"]
    return [rows[key] for key in sorted(rows)]


def book(graded: Iterable[tuple[Measured, Severity]], nets: Mapping[int, Net]) -> list[Booking]:
    """Book one scaled photo's cracks. A net's area is booked once, and its cracks are not booked as linear too."""
    rows, unbooked = [], dict(nets)
    for crack, severity in graded:
        length_m, rule = (crack.length_mm or 0) / 1000, severity.rule
        if severity.net is None:
            area_m2 = length_m * (rule.strip_m or (LONE_STRIP_M if rule.quantity == "area" else 0))
        else:
            net = unbooked.pop(severity.net, None)
            area_m2 = (net and net.area_m2) or 0
        rows.append(Booking(distress=severity.distress, rank=severity.level.rank, length_m=length_m, area_m2=area_m2))
    return total(rows)
