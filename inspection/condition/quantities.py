"""Quantities of distress: booked per photo, added up per section."""

from collections.abc import Iterable, Mapping
from typing import Literal, NotRequired, TypedDict, get_args

from inspection.condition.photo_grades import Measured, Net
from inspection.condition.severity import Severity

LONE_STRIP_M = 0.3048  # a lone crack that is rebooked as an area distress is taken to be a foot wide


class Booking(TypedDict):
    distress: str
    rank: int
    length_m: float
    area_m2: float
    slabs: NotRequired[int]
    sealed_m: NotRequired[float]  # parts of the length: sealed,
    may_rise_m: NotRequired[float]  # and with a width whose uncertainty reaches the next level up, or down
    may_fall_m: NotRequired[float]


Part = Literal["sealed_m", "may_rise_m", "may_fall_m"]
PARTS: tuple[Part, ...] = get_args(Part)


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
        for part in PARTS:
            if part in booking:
                row[part] = row.get(part, 0) + booking[part]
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
        for part in _parts_of(severity):
            rows[-1][part] = length_m
    return total(rows)


def _parts_of(severity: Severity) -> list[Part]:
    if severity.basis != "width":
        return ["sealed_m"] * (severity.basis == "sealed")
    level_at, error_mm = severity.rule.level_for, severity.uncertainty_mm
    reaches: dict[Part, float] = {"may_rise_m": error_mm, "may_fall_m": -error_mm}
    return [part for part, change_mm in reaches.items() if level_at(severity.value + change_mm) != severity.level]
