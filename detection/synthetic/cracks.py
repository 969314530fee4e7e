"""Draws cracks, and anything else that is a gap in the surface, from their centre lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.layers import Colour
from detection.synthetic.lines import Line
from detection.synthetic.noise import Field, clouds, ramp, wave
from detection.synthetic.strokes import Stroke, mix, strokes

MIN_MASK_WIDTH_PX = 1.5


@dataclass(frozen=True)
class Look:
    """How a gap looks. The default is evenly dark with clean edges, so that its width is beyond dispute."""

    darkness: float = 0.8  # the share of the surface's brightness that is lost inside
    fading: float = 0.0  # how much of that darkness comes and goes along the line, 0 to 1
    ragged: float = 0.0  # roughness of the edges, 0 to 1; it leaves the mean width as it is
    lit_floor: float = 0.0  # brightness of the wall that faces the sun, 0 to 1
    rim: float = 0.0  # brightness of the lip that faces the sun, 0 to 1
    chips: float = 0.0  # shallow flakes lost from the edges, 0 to 1; they are no part of the width
    debris: float = 0.0  # grit wedged inside, 0 to 1
    filled: float = 0.0  # the share of the length that is filled, 0 to 1
    fill: Colour = (150, 138, 118)
    depth: float = 0.0  # how far a wide gap shows rubble and a black core in place of the surface, 0 to 1
    sun_deg: float = 300.0


PLAIN = Look()


def draw_cracks(image: Pixels, lines: Sequence[Line], look: Look = PLAIN, *, seed: int = 0) -> Pixels:
    """Draw lines on an RGB image, in place, each pixel in proportion to the area of it that they cover.

    Returns the (height, width) mask, 0 or 255, in which a hairline is widened to `MIN_MASK_WIDTH_PX`.
    """
    rng = np.random.default_rng(seed)
    mask = np.zeros(image.shape[:2], dtype=np.uint8)
    widest = max((line.max_width_px for line in lines), default=0)
    margin_px = max(0.1, (1.5 + 0.2 * widest) * max(look.ragged, 2 * look.chips, look.rim > 0))
    for stroke in strokes(image.shape, lines, margin_px=margin_px):
        surface = stroke.read(image)
        grain = _grain(rng, stroke, 1.8 + 0.12 * min(widest, 30))
        grow_px = look.ragged * np.minimum(0.55 * stroke.half_width, 0.55 + 0.15 * stroke.half_width) * grain
        lips = surface * _lip_gain(rng, stroke, look, grain, margin_px)[:, None]
        stroke.write(image, mix(lips, _inside(rng, stroke, look, surface, grain), stroke.coverage(grow_px)))
        inside = stroke.distance <= np.maximum(stroke.half_width + grow_px, MIN_MASK_WIDTH_PX / 2)
        mask[stroke.rows[inside], stroke.columns[inside]] = 255
    return mask


def _grain(rng: Generator, stroke: Stroke, size_px: float) -> Field:
    tile = clouds(rng, (128, 128), 2 * size_px, size_px / 2, falloff=0.8)
    return tile[stroke.rows & 127, stroke.columns & 127].clip(-2, 2)


def _inside(rng: Generator, stroke: Stroke, look: Look, surface: Field, grain: Field) -> Field:
    period = 4 + 3 * float(stroke.half_width.mean())
    darkness = look.darkness * (1 - look.fading * ramp(wave(rng, stroke.along, period, 5 * period), -0.7, 1.8))
    if look.depth:
        wide = look.depth * ramp(stroke.half_width, 0.7, 2.5)
        core = ramp(stroke.distance / stroke.half_width.clip(0.1) + 0.2 * grain, 1.1, 0.4)
        darkness += wide * (1 - darkness) * (0.75 * core - 0.15 * grain)
        surface = mix(surface, surface.mean(axis=0), 0.8 * wide)
    if look.debris:
        lumps = _grain(rng, stroke, period / 4) + 0.6 * wave(rng, stroke.along, 4 * period) + look.debris
        darkness *= 1 - 0.7 * ramp(lumps, 1.5, 2.2) * ramp(stroke.half_width, 0.5, 1.5)
    if look.lit_floor:
        lit = ramp(0.25 * grain - stroke.side(look.sun_deg) + 0.45 * wave(rng, stroke.along, 2 * period), -0.1, 0.6)
        darkness *= 1 - look.lit_floor * lit * ramp(stroke.half_width, 0.8, 3) * (0.8 + 0.12 * grain)
    colours = surface * (1 - darkness)[:, None]
    if not look.filled:
        return colours
    filled = ramp(wave(rng, stroke.along, 2 * period, 9 * period) + 0.4 * grain + 7 * (look.filled - 0.5), -0.5, 0.5)
    wall_shadow = ramp(stroke.side(look.sun_deg), 0.2, 1) * ramp(stroke.half_width, 1, 3)
    return mix(colours, np.outer(1 + 0.1 * grain - 0.45 * wall_shadow, look.fill), filled)


def _lip_gain(rng: Generator, stroke: Stroke, look: Look, grain: Field, margin_px: float) -> Field:
    gain = np.ones_like(grain)
    side = stroke.side(look.sun_deg)
    lip_px = np.minimum(margin_px, 0.4 + 1.3 * stroke.half_width)
    if look.rim:
        gain -= 0.4 * look.rim * side * stroke.coverage(np.minimum(lip_px, 1.5)) * (1 + 0.6 * grain)
    if look.chips:
        period = 2 + 1.6 * float(stroke.half_width.mean())
        flakes = wave(rng, stroke.along + 500 * (side > 0), period, 2.7 * period, 9 * period) + 0.5 * grain
        lost_px = lip_px * ramp(flakes + look.chips, 0.2, 2.4)
        slope = ramp(stroke.half_width + lost_px - stroke.distance, -0.3, 0.9) * ramp(lost_px, 0, 0.8)
        gain -= slope * (0.13 + 0.22 * side + 0.09 * _grain(rng, stroke, 2))
    return gain
