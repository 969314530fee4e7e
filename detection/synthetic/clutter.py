"""Thin things that lie on a surface or mark it, and are easily taken for cracks."""

import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.layers import Colour
from detection.synthetic.light import SHADE_COLOUR
from detection.synthetic.lines import Line, meander, rounded, straight, uneven
from detection.synthetic.noise import Shape, clouds, heading, log_uniform, ramp, random_point
from detection.synthetic.strokes import mix, strokes


def draw_cast_shadows(image: Pixels, lines: list[Line], *, darkness: float, soft_px: float) -> None:
    """The shadows of thin things; those thinner than their penumbra are fainter."""
    for stroke in strokes(image.shape, lines, margin_px=soft_px):
        near, far = (ramp(side * stroke.half_width - stroke.distance, -soft_px, soft_px) for side in (1, -1))
        stroke.write(image, stroke.read(image) * (1 - darkness * np.outer(near - far, SHADE_COLOUR)))


def draw_rods(image: Pixels, lines: list[Line], colour: Colour, *, lift_px: float, sun_deg: float) -> None:
    """Round things with a highlight, and a shadow that falls `lift_px` away from them."""
    shadows = [line.moved(-lift_px * heading(sun_deg)) for line in lines]
    draw_cast_shadows(image, shadows, darkness=0.5, soft_px=0.8 + 0.15 * lift_px)
    for stroke in strokes(image.shape, lines):
        side = stroke.side(sun_deg)
        lit = np.outer(0.85 + 0.3 * side, colour) + 35 * np.exp(-12 * (side - 0.35) ** 2)[:, None]
        stroke.write(image, mix(stroke.read(image), lit, stroke.coverage()))


def cable(rng: Generator, shape: Shape, width_px: float) -> Line:
    """A smooth curve of one width that crosses the whole image."""
    length = 2.4 * max(shape[:2])
    start, end = straight(random_point(rng, shape), rng.uniform(0, 180), length)
    sag = rng.uniform(0, 0.12)
    return Line.of(rounded(meander(rng, start, end, leg_px=length / 4, roughness=sag, sway=sag), 4), width_px)


def twig(rng: Generator, shape: Shape, length_px: float, width_px: float) -> list[Line]:
    """A tapering stem with a few shoots."""

    def shoot(start: np.ndarray, angle_deg: float, share: float) -> Line:
        end = start + heading(angle_deg) * length_px * share
        points = rounded(meander(rng, start, end, leg_px=length_px * share / 4, roughness=0.06), 2)
        return Line(points, np.linspace(1, 0.5, len(points)) * width_px * share**0.5)

    angle = rng.uniform(0, 360)
    stem = shoot(random_point(rng, shape), angle, 1)
    forks = stem.points[rng.integers(len(stem.points), size=rng.integers(4))]
    return [stem, *(shoot(fork, angle + rng.choice([-35, 35]), rng.uniform(0.2, 0.5)) for fork in forks)]


def draw_scratches(rng: Generator, image: Pixels, count: int, length_px: float, *, darkness: float) -> None:
    """Shallow smooth scores that mostly run one way. They are pale where `darkness` is negative."""
    angle, spread, lines = rng.uniform(0, 180), rng.choice([4, 50]), []
    for _ in range(count):
        length = length_px * log_uniform(rng, 0.3, 1.5)
        start, end = straight(random_point(rng, image.shape), rng.normal(angle, spread), length)
        way = rounded(meander(rng, start, end, leg_px=length / 2, roughness=0.04, sway=0.04))
        lines.append(uneven(rng, way, log_uniform(rng, 0.7, 2.5), variation=0.15))
    draw_cracks(image, lines, Look(darkness=darkness, fading=0.7), seed=int(rng.integers(2**31)))


def draw_litter(rng: Generator, image: Pixels, count: int, size_px: float, colour: Colour, *, sun_deg: float) -> None:
    """Leaves, needles and loose grit."""
    bits = []
    for _ in range(count):
        size = size_px * log_uniform(rng, 0.4, 1.5)
        start, end = straight(random_point(rng, image.shape), rng.uniform(0, 180), size)
        points = np.linspace(start, end, 5) + rng.normal(0, 0.04 * size, (5, 2))
        bits.append(Line(points, np.array([0.2, 0.85, 1, 0.7, 0.1]) * size * log_uniform(rng, 0.12, 0.6)))
    draw_rods(image, bits, colour, lift_px=0.5 + 0.07 * size_px, sun_deg=sun_deg)


def handwriting(rng: Generator, shape: Shape, letter_px: float, pen_px: float) -> list[Line]:
    """A row of loops, hooks and bars, like an inspector's note or a graffiti tag."""
    origin, angle, lines = random_point(rng, shape), rng.uniform(0, 360), []
    turn = np.array([heading(angle + 90), heading(angle)]) * letter_px
    for place in range(-int(rng.integers(4)), int(rng.integers(1, 5))):
        for _ in range(rng.integers(1, 3)):
            knots = rng.uniform(-0.6, 0.6, (rng.integers(2, 8), 2)) * (0.75, 1.2) + (0.8 * place, 0)
            lines.append(Line.of(origin + rounded(knots, rng.choice([1, 3, 3])) @ turn, pen_px))
    return lines


def draw_ink(image: Pixels, lines: list[Line], colour: Colour, *, opacity: float) -> None:
    """Pencil, marker or spray paint, through which the surface's texture shows."""
    for stroke in strokes(image.shape, lines):
        stroke.write(image, mix(stroke.read(image), colour, opacity * stroke.coverage()))


def draw_spray(rng: Generator, image: Pixels, lines: list[Line], colour: Colour, *, opacity: float) -> None:
    """Weathered spray paint: soft at its edges, and left only in the surface's hollows."""
    grain = clouds(rng, image.shape, log_uniform(rng, 2, 12), 1.5) + 0.7 * clouds(rng, image.shape, 90, 20)
    left = ramp(grain, rng.uniform(-4, -0.5), rng.uniform(0, 1))
    for stroke in strokes(image.shape, lines, margin_px=float(max(line.widths_px.max() for line in lines))):
        mist = np.exp(-((stroke.distance / (1.2 * stroke.half_width)) ** 2.5))
        stroke.write(image, mix(stroke.read(image), colour, opacity * mist * left[stroke.rows, stroke.columns]))
