"""From one photo's measurements, the engineer's word and a standard, to each crack's severity."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from detection.patterns import net_pattern
from inspection.condition.severity import NO_JUDGEMENT, Doubt, Judgement, Severity, Width, grade
from inspection.condition.standards import PIXELS_ACROSS, Scheme

LARGEST_BLOCK_MM = 3000
SMALLEST_NET_M2 = 0.09  # a square foot: a smaller tangle is a few cracks, and shows no spacing
LEAST_PIECES_FOR_SPACING = 3
SURE_FROM = 0.5


class Scale(Struct, frozen=True):
    """Millimetres per pixel at one crack. In a tilted view the two differ."""

    along: float
    across: float
    uncertainty: float  # as a share


class Measured(Struct, frozen=True):
    """The part of a crack that counts in its photo, with the engineer's word on it."""

    length_px: float
    mean_width_px: float
    max_width_px: float
    width_uncertainty_px: float
    scale: Scale | None = None
    net: int | None = None
    confidence: float = 1
    rejected: bool = False
    gauge_width_mm: float | None = None
    said: Judgement = NO_JUDGEMENT

    @property
    def counts(self) -> bool:
        return not self.rejected and self.length_px > 0

    @property
    def length_mm(self) -> float | None:
        return self.length_px * self.scale.along if self.scale else None

    def width(self, width_px: float) -> Width | None:
        if self.scale is None:
            return None
        error_px = math.hypot(self.width_uncertainty_px, width_px * self.scale.uncertainty)
        return Width(width_px * self.scale.across, error_px * self.scale.across)


class Net(Struct, frozen=True):
    pieces: int
    area_m2: float | None = None  # both are None without a scale
    piece_size_mm: float | None = None


def standing_nets(cracks: Sequence[Measured], nets: Sequence[Net]) -> dict[int, Net]:
    """The nets that count, by index. Each shrinks by the share of its length that was rejected, and ends at half."""
    whole: defaultdict[int, float] = defaultdict(float)
    kept: defaultdict[int, float] = defaultdict(float)
    for crack in cracks:
        if crack.net is not None:
            whole[crack.net] += crack.length_px
            kept[crack.net] += 0 if crack.rejected else crack.length_px
    standing = {}
    for index, length in whole.items():
        net = nets[index]
        if kept[index] <= length / 2:
            continue
        if net.area_m2 is None or net.piece_size_mm is None:
            standing[index] = net
        elif net.piece_size_mm <= LARGEST_BLOCK_MM and net.area_m2 * kept[index] / length >= SMALLEST_NET_M2:
            standing[index] = replace(net, area_m2=net.area_m2 * kept[index] / length)
    return standing


def grade_cracks(
    cracks: Sequence[Measured], nets: Sequence[Net], *, scheme: Scheme, sharp: bool = True
) -> list[Severity | None]:
    """Each crack's severity, or None if it does not count, or has neither millimetres nor a judgement.

    The cracks of a net that the standard books by area share the net's severity, unless one is gauged as worse or
    judged differently from the rest.
    """
    members: defaultdict[int | None, list[Measured]] = defaultdict(list)
    for crack in cracks:
        if crack.counts:
            members[crack.net].append(crack)

    by_area: dict[int | None, tuple[Judgement, Severity]] = {}
    spacings_mm: dict[int | None, float] = {}
    for index, net in standing_nets(cracks, nets).items():
        if net.piece_size_mm is None:
            continue
        said = _prevailing(members[index])
        distress = said.distress if said.distress in scheme.rules else net_pattern(net.piece_size_mm).value
        if distress in scheme.rules and scheme.rules[distress].quantity == "area":
            if whole := grade(distress, scheme, _mean_width(members[index], scheme, sharp), said, pieces=net.pieces):
                by_area[index] = said, replace(_as_gauged(whole, members[index], scheme), net=index)
        elif net.pieces >= LEAST_PIECES_FOR_SPACING:
            spacings_mm[index] = net.piece_size_mm

    def severity(crack: Measured) -> Severity | None:
        net_said, of_net = by_area.get(crack.net, (None, None))
        is_gauged = crack.gauge_width_mm is not None
        if crack.said == net_said and not is_gauged:
            return of_net
        own = grade(
            crack.said.distress if crack.said.distress in scheme.rules and crack.said != net_said else "linear",
            scheme,
            graded_width(crack, scheme, sharp),
            crack.said,
            unsure=crack.confidence < SURE_FROM,
            spacing_mm=None if is_gauged else spacings_mm.get(crack.net),
        )
        return of_net if crack.said == net_said and of_net and own and of_net.level.rank >= own.level.rank else own

    return [severity(crack) if crack.counts else None for crack in cracks]


def graded_width(crack: Measured, scheme: Scheme, sharp: bool = True) -> Width | None:
    """The crack's own width, of the kind that the standard goes by."""
    if crack.gauge_width_mm is not None:
        return Width(crack.gauge_width_mm)
    width_px = crack.max_width_px if scheme.standard.width == "max" else crack.mean_width_px
    width = crack.width(width_px)
    if width is None or crack.scale is None:
        return None
    doubts = [] if sharp else [Doubt.POOR_PHOTO]
    if width_px < PIXELS_ACROSS and crack.scale.across > scheme.coarsest_mm_per_px:
        doubts.append(Doubt.TOO_FINE)
    return replace(width, doubts=tuple(doubts)) if doubts else width


def _as_gauged(net: Severity, members: list[Measured], scheme: Scheme) -> Severity:
    """If every crack is gauged as worse than the net, the net is that bad, and is still booked by area."""
    least = min(scheme.rules["linear"].level_for(crack.gauge_width_mm or 0).rank for crack in members)
    if least <= net.level.rank or net.basis in ("judged", "sealed"):
        return net
    return Severity(net.distress, net.rule, net.rule.level_of_rank(least), "gauged")


def _prevailing(members: list[Measured]) -> Judgement:
    lengths: Counter[Judgement] = Counter()
    for crack in members:
        lengths[crack.said] += round(crack.length_px)
    return lengths.most_common(1)[0][0]


def _mean_width(members: list[Measured], scheme: Scheme, sharp: bool) -> Width:
    """Weighted by length. A doubt holds for the net where it holds for most of it."""
    widths = [(crack.length_px, width) for crack in members if (width := graded_width(crack, scheme, sharp))]
    total = sum(length for length, _ in widths)
    return Width(
        sum(length * width.mm for length, width in widths) / total,
        sum(length * width.uncertainty_mm for length, width in widths) / total,
        tuple(doubt for doubt in Doubt if sum(length for length, w in widths if doubt in w.doubts) > total / 2),
    )
