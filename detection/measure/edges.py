"""Where a crack begins and ends in grey profiles taken across it. Each row of an array is one profile.

Positions are in samples, counted from the first. Darkness is the share of the surface's light that is missing.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from detection.measure.lines import Flags, Indices, Values

HAIRLINE_TO_PX = 3.5
LIT_FLOOR_FROM_PX = 7.0
LIT_FLOOR_DARKNESS = 0.2  # of the darkest point's: the palest floor that still counts as crack
FAINTEST_WIDE_CRACK = 0.18  # darkness
FAINTEST_LIT_FLOOR = 0.25
STEEP_EDGE = 0.6  # of the floor's darkness, gained within a few samples: a stain fades in more slowly


@dataclass(frozen=True)
class Valleys:
    left: Values  # where the darkness is half the floor's
    right: Values
    floor: Values  # darkness of the middle half
    left_level: Values  # grey of the surface on each side
    right_level: Values

    @property
    def width_px(self) -> Values:
        return self.right - self.left

    @property
    def centre(self) -> Values:
        return (self.left + self.right) / 2

    def darkness_at(self, profiles: Values, positions: Values) -> Values:
        surface = _ramp(self.left_level, self.right_level, self.left - 1, self.right + 1, positions)
        return 1 - read_at(profiles, positions) / surface

    def adopt(self, rows: Indices, others: "Valleys", *, where: Flags) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows[where]] = getattr(others, field.name)[where]


def find_valleys(profiles: Values) -> Valleys:
    """The dark valley nearest the middle of each profile, with its edges at half its depth."""
    darkness = 1 - profiles / _rough_surface(profiles)
    deepest = _deepest_near_middle(darkness)
    peak = np.maximum(_pick(darkness, deepest), 1e-3)
    valleys = _settled(profiles, deepest, *_span(darkness, deepest, peak / 2))

    # A hairline often lies in a damp stain, which is as deep but has no sharp edges.
    rows = np.flatnonzero(valleys.width_px > HAIRLINE_TO_PX)
    line = _hairline(profiles[rows], deepest[rows])
    sharpness = _sharpness(profiles[rows], line.left, line.right)
    is_sharper = sharpness > _sharpness(profiles[rows], valleys.left[rows], valleys.right[rows])
    is_stain = is_sharper | (valleys.floor[rows] < FAINTEST_WIDE_CRACK)
    valleys.adopt(rows, line, where=is_stain & (line.width_px < 0.6 * valleys.width_px[rows]))

    # Sun lights the floor of a wide crack, and the darkest part is then only the shadow of one wall.
    left, right = _span(darkness, deepest, peak * LIT_FLOOR_DARKNESS)
    rows = np.flatnonzero(right - left > np.maximum(LIT_FLOOR_FROM_PX, 1.3 * valleys.width_px + 3))
    whole = _settled(profiles[rows], deepest[rows], left[rows], right[rows])
    is_wider = whole.width_px > np.maximum(LIT_FLOOR_FROM_PX, valleys.width_px[rows] + 2)
    valleys.adopt(rows, whole, where=is_wider & _has_walls(whole, profiles[rows]))
    return valleys


def read_at(rows: Values, positions: Values) -> Values:
    """Each row, interpolated at its own (profiles, k) positions and held level beyond its ends."""
    samples = rows.shape[1]
    positions = np.clip(positions, 0, samples - 1)
    whole = np.minimum(np.floor(positions), samples - 2)
    index = whole.astype(np.intp) + np.arange(len(rows))[:, None] * samples
    before = rows.take(index)
    return before + (rows.take(index + 1) - before) * (positions - whole)


def _pick(rows: Values, columns: Indices) -> Values:
    return rows.take(np.arange(len(rows)) * rows.shape[1] + columns)


def _deepest_near_middle(darkness: Values) -> Indices:
    score = darkness.copy()
    score[:, 2:-2] += np.maximum(darkness[:, 2:-2] - np.maximum(darkness[:, :-4], darkness[:, 4:]), 0)
    offsets = np.linspace(-1, 1, darkness.shape[1], dtype=np.float32)
    return np.argmax(score * (0.1 + 0.9 / (1 + (4 * offsets) ** 4)), axis=1)


def _rough_surface(profiles: Values) -> Values:
    """The brightness on each side, before the crack's extent is known. The sides differ at a shadow's edge."""
    samples = profiles.shape[1]
    half = samples // 2
    rank = int(0.7 * half)
    left, right = np.sort(profiles[:, :half])[:, rank], np.sort(profiles[:, -half:])[:, rank]
    lowest = 0.5 * np.maximum(left, right)  # a side darker than this is more likely all crack
    middle = np.full(len(profiles), (samples - 1) / 2, np.float32)
    return _ramp(np.maximum(left, lowest), np.maximum(right, lowest), middle - 2, middle + 2, _columns(profiles))


def _columns(rows: Values) -> Values:
    return np.arange(rows.shape[1], dtype=np.float32)


def _ramp(left_level: Values, right_level: Values, left: Values, right: Values, positions: Values) -> Values:
    share = (positions - left[:, None]) / (right - left)[:, None]
    return left_level[:, None] + np.clip(share, 0, 1, out=share) * (right_level - left_level)[:, None]


def _totals(rows: Values) -> Values:
    """Column k is the sum of each row's first k samples. As a product it is far quicker than `cumsum` on short rows."""
    samples = rows.shape[1]
    if samples > 256:
        return np.pad(np.cumsum(rows, axis=1), ((0, 0), (1, 0)))
    return rows @ np.triu(np.ones((samples, samples + 1), np.float32), 1)


def _mean_between(totals: Values, start: Values, stop: Values) -> Values:
    samples = totals.shape[1] - 1
    start = np.clip(start + 0.5, 0, samples - 1)
    stop = np.clip(stop + 0.5, start + 1, samples)
    return np.diff(read_at(totals, np.column_stack([start, stop])))[:, 0] / (stop - start)


def _span(darkness: Values, seed: Indices, level: Values, right_level: Values | None = None) -> tuple[Values, Values]:
    """The stretch round the seed that is darker than the level on balance, so a bright grain does not end it."""
    samples = darkness.shape[1]
    is_before = np.arange(samples + 1) <= seed[:, None]
    if right_level is None:
        excess: Values = darkness - level[:, None]
    else:
        excess = darkness - np.where(is_before[:, :-1], level[:, None], right_level[:, None])
    totals = _totals(excess)
    first = np.argmin(np.where(is_before, totals, np.inf), axis=1)
    last = np.argmax(np.where(is_before, -np.inf, totals), axis=1) - 1

    def overhang(inside: Indices, step: int) -> Values:
        inner = np.maximum(_pick(excess, inside), 1e-6)
        outer = np.minimum(_pick(excess, np.clip(inside + step, 0, samples - 1)), 0)
        return inner / (inner - outer)

    return first.astype(np.float32) - overhang(first, -1), last.astype(np.float32) + overhang(last, 1)


def _settled(profiles: Values, seed: Indices, left: Values, right: Values) -> Valleys:
    """From a first guess at the edges: the surface just outside them, the floor between, and so better edges."""
    totals = _totals(profiles)
    gap, flank = 1.5 + (right - left) / 10, 5 + (right - left) / 3
    left_level = _mean_between(totals, left - gap - flank, left - gap)
    right_level = _mean_between(totals, right + gap, right + gap + flank)
    darkness = 1 - profiles / _ramp(left_level, right_level, left - 1, right + 1, _columns(profiles))
    totals = _totals(darkness)
    for _ in range(2):
        quarter = np.maximum((right - left) / 4, 0.5)
        floor = np.maximum(_mean_between(totals, (left + right) / 2 - quarter, (left + right) / 2 + quarter), 1e-3)
        left, right = _span(darkness, seed, floor / 2)

    # One wall of a wide crack is often lit and the other in shade, so each edge gets its own level.
    rows = np.flatnonzero(right - left > LIT_FLOOR_FROM_PX)
    inset, wall = 1.5, 0.3 * (right - left)[rows]
    left_wall = _mean_between(totals[rows], left[rows] + inset, left[rows] + inset + wall)
    right_wall = _mean_between(totals[rows], right[rows] - inset - wall, right[rows] - inset)
    levels = (np.clip(side, floor[rows] / 2, 1) / 2 for side in (left_wall, right_wall))
    left[rows], right[rows] = _span(darkness[rows], seed[rows], *levels)
    return Valleys(left, right, floor, left_level, right_level)


def _hairline(profiles: Values, seed: Indices) -> Valleys:
    """The valley as it looks from within a few samples of the seed."""
    reach = 4
    start = (seed - reach).astype(np.float32)
    window = read_at(profiles, start[:, None] + np.arange(2 * reach + 1, dtype=np.float32))
    middle = np.full(len(seed), reach, np.float32)
    line = _settled(window, middle.astype(np.intp), middle - 1, middle + 1)
    return replace(line, left=line.left + start, right=line.right + start)


def _sharpness(profiles: Values, left: Values, right: Values) -> Values:
    """The grey levels lost across the softer of the two edges."""
    levels = read_at(profiles, np.column_stack([left - 1, left + 1, right + 1, right - 1]))
    return np.minimum(levels[:, 0] - levels[:, 1], levels[:, 2] - levels[:, 3])


def _has_walls(valleys: Valleys, profiles: Values) -> Flags:
    """Whether both edges are steep and the surface beyond them is quiet, as at a real wall."""
    reach = 1.5 + valleys.width_px[:, None] / 30
    outward = np.array([-1, 1, 2, 3, 4], np.float32) * reach
    left = valleys.darkness_at(profiles, valleys.left[:, None] - outward)
    right = valleys.darkness_at(profiles, valleys.right[:, None] + outward)
    rise = np.minimum(left[:, 0] - left[:, 1], right[:, 0] - right[:, 1])
    roughness = np.hstack([left[:, 1:], right[:, 1:]]).std(axis=1)
    return (rise > STEEP_EDGE * valleys.floor) & (valleys.floor > np.maximum(3 * roughness, FAINTEST_LIT_FLOOR))
