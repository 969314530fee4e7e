"""A crack's width from the grey profile across it.

Between its half-depth edges a wide crack is as wide as it looks. A hairline is not: the lens spreads it over two
or three pixels and it only grows paler. A network of a few hundred weights reads the valley's depth and shape, and
says what share of its apparent width is crack. `training.fitting.width` fits it and its uncertainty.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from detection.measure import coefficients
from detection.measure.coefficients import Coefficients
from detection.measure.edges import Valleys, find_valleys
from detection.measure.lines import Flags, Values

MIN_SAMPLES = 5
MAX_SHARE = 1.3  # a gauge laid on a chipped crack can read a little more than its dark part
PALE_FROM = 0.1  # brighter than the surface by this share

_SHAPE_AT = np.array([0.1, 0.3, 0.42, 0.58, 0.7, 0.9, 1.25], np.float32)  # from the centre, in apparent widths


@dataclass(frozen=True)
class Widths:
    width_px: Values
    uncertainty_px: Values  # the truth is within this 9 times in 10
    offset_px: Values  # of the crack's centre from the profile's middle


def width_from_profile(values: ArrayLike) -> float:
    """The width in pixels of the crack in one grey profile.

    `values` are grey levels on any scale that starts at black, one pixel apart on a line square to the crack, with
    the crack near the middle and some sound surface on each side. A flat profile has a width of 0.
    """
    profile = np.asarray(values, np.float32)
    if profile.ndim != 1 or len(profile) < MIN_SAMPLES:
        raise ValueError(f"a profile is one row of at least {MIN_SAMPLES} grey levels, not shape {profile.shape}")
    if not np.isfinite(profile).all() or profile.min() < 0:
        raise ValueError("a profile's grey levels must be finite and not negative")
    if profile.min() == profile.max():
        return 0.0
    return float(widths_from_profiles(profile[None], pale=is_pale(profile[None])).width_px[0])


def widths_from_profiles(profiles: Values, *, pale: Flags, model: Coefficients | None = None) -> Widths:
    """Measure (n, samples) profiles at once. `pale` flags those of cracks that are brighter than their surface."""
    valleys, features = describe(profiles, pale=pale)
    model = model or coefficients.load("width")
    width_px = valleys.width_px * true_share(features, model)
    offset_px = valleys.centre - (profiles.shape[1] - 1) / 2
    return Widths(width_px, doubts(width_px, valleys.width_px) @ model["doubt"], offset_px)


def is_pale(profiles: Values) -> Flags:
    """Whether each profile shows a bright line and no dark one: a crack full of dust or leached lime."""
    samples = profiles.shape[1]
    outer = max(samples * 3 // 10, 1)
    sides = np.sort(np.stack([profiles[:, :outer], profiles[:, -outer:]], axis=1))[:, :, outer * 2 // 3]
    middle = profiles[:, samples * 3 // 8 : samples - samples * 3 // 8]
    brighter = middle.max(axis=1) - sides.max(axis=1)
    notch = np.minimum(np.maximum.accumulate(middle, axis=1), np.maximum.accumulate(middle[:, ::-1], axis=1)[:, ::-1])
    darker = np.maximum(sides.min(axis=1) - middle.min(axis=1), (notch - middle).max(axis=1))
    return (brighter > PALE_FROM * sides.max(axis=1)) & (brighter > 3 * darker)


def describe(profiles: Values, *, pale: Flags) -> tuple[Valleys, Values]:
    """Each profile's valley, and the (n, features) that the network reads. Neither depends on the exposure."""
    profiles = profiles / np.maximum(profiles.mean(axis=1, keepdims=True), 1e-6) + np.float32(0.005)
    surface = np.sort(profiles[pale])[:, [profiles.shape[1] * 3 // 10]]
    profiles[pale] = surface**2 / profiles[pale]
    valleys = find_valleys(profiles)
    reach = valleys.width_px[:, None] * _SHAPE_AT
    left = valleys.darkness_at(profiles, valleys.centre[:, None] - reach)
    right = valleys.darkness_at(profiles, valleys.centre[:, None] + reach)
    shape = np.clip((left + right) / (2 * valleys.floor[:, None] + 0.02), -0.5, 1.5)
    fineness = 2 / np.maximum(valleys.width_px, 1)
    return valleys, np.column_stack([shape, valleys.floor, fineness, np.sqrt(fineness)])


def true_share(features: Values, model: Coefficients) -> Values:
    """The true width over the apparent one."""
    hidden = np.tanh(((features - model["mean"]) / model["spread"]) @ model["hidden"] + model["hidden_bias"])
    return MAX_SHARE / (1 + np.exp(-(hidden @ model["output"] + model["output_bias"])))


def doubts(width_px: Values, apparent_px: Values) -> Values:
    """The (n, 3) terms of the uncertainty: it grows with the width, and with the blur that had to be discounted."""
    return np.column_stack([np.ones_like(width_px), np.sqrt(width_px), np.abs(apparent_px - width_px)])
