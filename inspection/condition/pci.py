"""The ASTM D6433 and D5340 procedure from deduct values to a pavement condition index."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from inspection.condition.curves import corrected_deduct

THRESHOLDS = {"road_ac": 2, "road_pcc": 2, "airfield_ac": 5, "airfield_pcc": 5}


@dataclass(frozen=True)
class Round:
    deducts: tuple[float, ...]
    q: int
    total: float
    corrected: float


@dataclass(frozen=True)
class Worksheet:
    threshold: int
    allowed: float | None  # m, where more than one deduct is above the threshold
    rounds: list[Round]
    pci: float


def worksheet(deducts: Iterable[float], *, family: str) -> Worksheet:
    if family not in THRESHOLDS:
        raise ValueError(f"family must be one of {', '.join(THRESHOLDS)}, not {family!r}")
    values = sorted(map(float, deducts), reverse=True)
    for value in values:
        if not 0 <= value <= 100:
            raise ValueError(f"a deduct value must be between 0 and 100, not {value}")

    threshold, allowed = THRESHOLDS[family], None
    if sum(value > threshold for value in values) > 1:
        allowed = min(10, 1 + 9 * (100 - values[0]) / (100 - threshold))
        values = [value * min(1, allowed - i) for i, value in enumerate(values[: math.ceil(allowed)])]

    rounds = []
    above = sum(value > threshold for value in values)
    for q in range(max(above, 1), 0, -1):
        lowered = tuple(value if i < q else min(value, threshold) for i, value in enumerate(values))
        rounds.append(Round(lowered, q, sum(lowered), corrected_deduct(family, q, sum(lowered))))
    return Worksheet(threshold, allowed, rounds, 100.0 - max(each.corrected for each in rounds))


def pci_from_deducts(deducts: Iterable[float], *, family: str) -> float:
    """The PCI, 0 to 100, of one sample unit. Families are road_ac, road_pcc, airfield_ac and airfield_pcc."""
    return worksheet(deducts, family=family).pci
