"""A section's index and grade from its quantities, with every step kept so that it can be redone by hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspection.condition import curves, pci
from inspection.condition.quantities import Booking
from inspection.condition.standards import Level, Rule, Scheme

LINEAR_DENSITY = 30.48  # the charts are in feet per 100 square feet
NO_CRACKS = "No cracks found"
BANDS_BY_RANK = ("good", "good", "fair", "poor")


@dataclass(frozen=True)
class Line:
    booking: Booking
    rule: Rule
    level: Level
    density_pct: float | None = None
    cost: float | None = None  # the deduct value, or the weighted density


@dataclass(frozen=True)
class Rating:
    lines: list[Line]
    index: float | None
    grade: str
    band: str
    worksheet: pci.Worksheet | None = None
    damage_pct: float | None = None


def rate(bookings: Sequence[Booking], seen_m2: float, scheme: Scheme, *, worst_rank: int) -> Rating:
    """The area seen is treated as one sample unit. The worst crack may be unbooked: gauged, on an unscaled photo."""
    lines = [_line(booking, seen_m2, scheme) for booking in bookings]
    costs = [line.cost or 0 for line in lines]
    index, worksheet, damage_pct = None, None, None
    if seen_m2 and scheme.index == "pci":
        worksheet = pci.worksheet(costs, family=scheme.family)
        index = worksheet.pci
    elif seen_m2 and scheme.index == "damage_ratio":
        damage_pct, (factor, power) = min(100, sum(costs)), scheme.coefficients
        index = max(0, 100 - factor * damage_pct**power)

    if index is not None:
        grade = next(grade for grade in scheme.standard.grades if round(index) >= grade.lowest_index)
        return Rating(lines, index, grade.name, grade.band, worksheet, damage_pct)
    return Rating(lines, index, scheme.level_names.get(worst_rank, NO_CRACKS), BANDS_BY_RANK[worst_rank])


def _line(booking: Booking, seen_m2: float, scheme: Scheme) -> Line:
    rule = scheme.rules[booking["distress"]]
    level = rule.level_of_rank(booking["rank"])
    if not seen_m2 or not scheme.index:
        return Line(booking, rule, level)
    density = 100 * booking["area_m2"] / seen_m2
    if scheme.index != "pci":
        return Line(booking, rule, level, density, density * level.weight)
    if booking["distress"] == "linear":
        density = LINEAR_DENSITY * booking["length_m"] / seen_m2
    return Line(booking, rule, level, density, curves.deduct(scheme.family, rule.code or 0, level.rank, density))
