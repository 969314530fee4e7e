"""From one photo's measurements in pixels, its scale and a standard, to each crack's severity."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from detection.patterns import net_pattern
from inspection.condition.severity import Doubt, Severity, grade
from inspection.condition.standards import PIXELS_ACROSS, Scheme

LARGEST_BLOCK_MM = 3000
SMALLEST_NET_M2 = 0.09  # a square foot: a smaller tangle is a few cracks, and shows no spacing
LEAST_PIECES_FOR_SPACING = 3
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


def standing_nets(cracks: Sequence[Measured], nets: Sequence[Net], scale: Calibration | None) -> dict[int, Net]:
    """The nets that count, by index. Each shrinks by the share of its length that was rejected, and ends at half."""
    whole: defaultdict[int, float] = defaultdict(float)
    kept: defaultdict[int, float] = defaultdict(float)
    for crack in cracks:
        if crack.net is not None:
            whole[crack.net] += crack.length_px
            kept[crack.net] += 0 if crack.rejected else crack.length_px
    shares = {index: kept[index] / length for index, length in whole.items() if kept[index] > length / 2}
    standing = {index: replace(nets[index], area_px2=nets[index].area_px2 * share) for index, share in shares.items()}
    if scale is None:
        return standing
    return {
        index: net
        for index, net in standing.items()
        if net.piece_size_px * scale.mm_per_px <= LARGEST_BLOCK_MM
        and net.area_px2 * (scale.mm_per_px / 1000) ** 2 >= SMALLEST_NET_M2
    }


def grade_cracks(
    cracks: Sequence[Measured], nets: Sequence[Net], *, scale: Calibration | None, scheme: Scheme, sharp: bool = True
) -> list[Severity | None]:
    """Each crack's severity, or None if it is rejected or has no width in millimetres.

    The cracks of a net that the standard books by area share the net's severity, unless one is gauged as worse.
    """
    widths = [None if crack.rejected else _width(crack, scale, scheme, sharp) for crack in cracks]
    members: defaultdict[int | None, list[tuple[float, Width]]] = defaultdict(list)
    for crack, width in zip(cracks, widths, strict=True):
        if width:
            members[crack.net].append((crack.length_px, width))

    by_area: dict[int | None, Severity] = {}
    spacings_mm: dict[int | None, float] = {}
    if scale:
        for index, net in standing_nets(cracks, nets, scale).items():
            piece_mm = net.piece_size_px * scale.mm_per_px
            if (distress := net_pattern(piece_mm).value) in scheme.rules:
                by_area[index] = _grade(distress, scheme, _mean(members[index]), pieces=net.pieces)
            elif net.pieces >= LEAST_PIECES_FOR_SPACING:
                spacings_mm[index] = piece_mm

    def severity(crack: Measured, width: Width) -> Severity:
        of_net = by_area.get(crack.net)
        if crack.gauge_width_mm is None:
            unsure = crack.confidence < SURE_FROM
            return of_net or _grade("linear", scheme, width, unsure=unsure, spacing_mm=spacings_mm.get(crack.net))
        own = _grade("linear", scheme, width)
        return of_net if of_net and of_net.level.rank >= own.level.rank else own

    return [severity(crack, width) if width else None for crack, width in zip(cracks, widths, strict=True)]


def graded_width_mm(crack: Measured, scale: Calibration | None, scheme: Scheme) -> float:
    """The crack's own width, of the kind that the standard goes by, or 0 if there is none."""
    width = _width(crack, scale, scheme, sharp=True)
    return width.mm if width else 0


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
