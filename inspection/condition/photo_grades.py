"""From one photo's measurements in pixels, its scale and a standard, to each crack's severity."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from detection.patterns import net_pattern
from inspection.condition.severity import Doubt, Severity, grade
from inspection.condition.standards import PIXELS_ACROSS, Scheme

LARGEST_BLOCK_MM = 3000
SURE_FROM = 0.5


@dataclass(frozen=True)
class Calibration:
    mm_per_px: float
    uncertainty: float  # as a share of the scale


@dataclass(frozen=True)
class Measured:
    """A crack as it was measured, with the engineer's word on it."""

    length_px: float
    mean_width_px: float
    max_width_px: float
    width_uncertainty_px: float
    net: int | None = None
    confidence: float = 1
    rejected: bool = False
    gauge_width_mm: float | None = None


@dataclass(frozen=True)
class Net:
    area_px2: float
    piece_size_px: float
    pieces: int


@dataclass(frozen=True)
class Width:
    mm: float
    uncertainty_mm: float
    doubts: tuple[Doubt, ...] = ()


def uncertainty_mm(width_px: float, uncertainty_px: float, scale: Calibration) -> float:
    return scale.mm_per_px * math.hypot(uncertainty_px, width_px * scale.uncertainty)


def standing_nets(cracks: Sequence[Measured]) -> set[int]:
    """The nets of which the engineer has rejected less than half."""
    balance: defaultdict[int, float] = defaultdict(float)
    for crack in cracks:
        if crack.net is not None:
            balance[crack.net] += -crack.length_px if crack.rejected else crack.length_px
    return {net for net, kept in balance.items() if kept > 0}


def grade_cracks(
    cracks: Sequence[Measured], nets: Sequence[Net], *, scale: Calibration | None, scheme: Scheme, sharp: bool = True
) -> list[Severity | None]:
    """Each crack's severity, or None if it is rejected or has no width in millimetres.

    The cracks of a net that the standard books by area share the net's severity.
    """
    widths = [None if crack.rejected else _width(crack, scale, scheme, sharp) for crack in cracks]
    members: defaultdict[int, list[tuple[float, Width]]] = defaultdict(list)
    for crack, width in zip(cracks, widths, strict=True):
        if width and crack.net is not None:
            members[crack.net].append((crack.length_px, width))

    spacings = {net: nets[net].piece_size_px * scale.mm_per_px for net in standing_nets(cracks)} if scale else {}
    by_area = {}
    for net, spacing_mm in spacings.items():
        distress = net_pattern(spacing_mm).value
        if distress in scheme.rules and spacing_mm <= LARGEST_BLOCK_MM:
            by_area[net] = _grade(distress, scheme, _mean(members[net]), pieces=nets[net].pieces)

    severities: list[Severity | None] = []
    for crack, width in zip(cracks, widths, strict=True):
        net = -1 if crack.net is None else crack.net
        if width is None:
            severities.append(None)
        else:
            unsure = crack.confidence < SURE_FROM and crack.gauge_width_mm is None
            linear = _grade("linear", scheme, width, unsure=unsure, spacing_mm=spacings.get(net))
            severities.append(by_area.get(net, linear))
    return severities


def _width(crack: Measured, scale: Calibration | None, scheme: Scheme, sharp: bool) -> Width | None:
    if crack.gauge_width_mm is not None:
        return Width(crack.gauge_width_mm, 0)
    if scale is None:
        return None
    width_px = crack.max_width_px if scheme.standard.width == "max" else crack.mean_width_px
    doubts = [] if sharp else [Doubt.POOR_PHOTO]
    if width_px < PIXELS_ACROSS and scale.mm_per_px > scheme.coarsest_mm_per_px:
        doubts.append(Doubt.TOO_FINE)
    return Width(width_px * scale.mm_per_px, uncertainty_mm(width_px, crack.width_uncertainty_px, scale), (*doubts,))


def _mean(members: list[tuple[float, Width]]) -> Width:
    """Weighted by length. A doubt holds for the net where it holds for most of it."""
    total = sum(length for length, _ in members)
    return Width(
        sum(length * width.mm for length, width in members) / total,
        sum(length * width.uncertainty_mm for length, width in members) / total,
        tuple(doubt for doubt in Doubt if sum(length for length, w in members if doubt in w.doubts) > total / 2),
    )


def _grade(distress: str, scheme: Scheme, width: Width, **facts: Any) -> Severity:
    rule = scheme.rules[distress]
    return grade(
        distress, rule, width_mm=width.mm, uncertainty_mm=width.uncertainty_mm, width_doubts=width.doubts, **facts
    )
