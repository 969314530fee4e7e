"""An index and a grade from quantities, with every step kept so that it can be redone by hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspection.condition import curves, pci
from inspection.condition.quantities import Booking
from inspection.condition.standards import Level, Rule, Scheme

LINEAR_DENSITY = 30.48  # the charts are in feet per 100 square feet
NO_CRACKS = "No cracks found"
BANDS_BY_RANK = ("good", "good", "fair", "poor", "poor")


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
    index: float | None = None
    worksheet: pci.Worksheet | None = None
    damage_pct: float | None = None


def rate(bookings: Sequence[Booking], seen_m2: float, scheme: Scheme, *, slabs: int = 0) -> Rating:
    """Rate one sample unit. Concrete has an ASTM PCI only with the number of `slabs` that were inspected."""
    extent = 0 if not scheme.index else slabs if scheme.by_slab else seen_m2
    lines = [_line(booking, extent, scheme) for booking in bookings]
    costs = [line.cost or 0 for line in lines]
    if not extent:
        return Rating(lines)
    if scheme.index == "pci":
        worksheet = pci.worksheet(costs, family=scheme.family)
        return Rating(lines, worksheet.pci, worksheet)
    damage_pct, (factor, power) = min(100, sum(costs)), scheme.coefficients
    return Rating(lines, max(0, 100 - factor * damage_pct**power), damage_pct=damage_pct)


def grade_and_band(index: float | None, worst_rank: int, scheme: Scheme) -> tuple[str, str]:
    """By the index, or else by the worst crack, which may be in no quantity: gauged, on an unscaled photo."""
    if index is None:
        return scheme.level_names.get(worst_rank, NO_CRACKS), BANDS_BY_RANK[worst_rank]
    grade = next(grade for grade in scheme.standard.grades if round(index) >= grade.lowest_index)
    return grade.name, grade.band


def _line(booking: Booking, extent: float, scheme: Scheme) -> Line:
    rule = scheme.rules[booking["distress"]]
    level = rule.level_of_rank(booking["rank"])
    if not extent:
        return Line(booking, rule, level)
    if scheme.index != "pci":
        density = 100 * booking["area_m2"] / extent
        return Line(booking, rule, level, density, density * level.weight)
    if scheme.by_slab:
        density = 100 * booking["slabs"] / extent
    elif rule.quantity == "length":
        density = LINEAR_DENSITY * booking["length_m"] / extent
    else:
        density = 100 * booking["area_m2"] / extent
    return Line(booking, rule, level, density, curves.deduct(scheme.family, rule.code or 0, level.rank, density))
