"""Crackline's own monotone fits to the US Army's PCI charts. benchmarks/fit_pci_curves.py makes them."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

CURVES = Path(__file__).parent / "tables" / "pci_curves.json"
LOWEST_DENSITY = 0.1


def bernstein_basis(position: float, terms: int) -> list[float]:
    """With rising coefficients, a sum over this basis rises too."""
    return [math.comb(terms - 1, k) * position**k * (1 - position) ** (terms - 1 - k) for k in range(terms)]


def density_position(density_pct: float, family: str) -> float:
    """Where a density lies on its chart, 0 to 1: asphalt charts are logarithmic, slab charts start at zero."""
    if family.endswith("_ac"):
        return math.log10(density_pct / LOWEST_DENSITY) / 3
    return math.sqrt(density_pct / 100)


@cache
def _curves() -> dict[str, Any]:
    curves: dict[str, Any] = json.loads(CURVES.read_text())
    return curves


def codes(family: str) -> set[int]:
    return set(map(int, _curves()["deducts"].get(family, ())))


def _read(coefficients: list[float], position: float) -> float:
    basis = bernstein_basis(position, len(coefficients))
    return min(100.0, sum(c * b for c, b in zip(coefficients, basis, strict=True)))


def deduct(family: str, code: int, rank: int, density_pct: float) -> float:
    """Below the charts' lowest density the value tapers to zero, so that one speck cannot cost ten points."""
    by_severity = _curves()["deducts"][family][str(code)]
    coefficients = by_severity.get("none") or by_severity["LMH"[rank - 1]]
    on_chart = min(max(density_pct, LOWEST_DENSITY), 100)
    return _read(coefficients, density_position(on_chart, family)) * min(1, density_pct / LOWEST_DENSITY)


def corrected_deduct(family: str, q: int, total: float) -> float:
    """Past the chart's last curve or total, its last one stands."""
    if q <= 1:
        return min(total, 100)
    chart = _curves()["corrections"][family]
    coefficients = chart["curves"][min(q - 2, len(chart["curves"]) - 1)]
    return _read(coefficients, min(total / chart["last_total"], 1))
