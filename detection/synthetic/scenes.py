"""The sound surfaces of roads, runways and bridges, as a survey camera sees them. Traffic runs up the photo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic import clutter, joints, marks
from detection.synthetic.cracks import Look
from detection.synthetic.halos import Halo
from detection.synthetic.layers import Colour, grey, shade
from detection.synthetic.noise import Shape, across, clouds, random_point
from detection.synthetic.surfaces import asphalt, concrete, draw_pits

Kind = Literal["road_asphalt", "runway_asphalt", "runway_concrete", "bridge_concrete"]

SUN_DEG = 305.0
ASPHALT_CRACK = Look(
    darkness=0.74, fading=0.45, ragged=1, lit_floor=0.6, rim=0.4, chips=0.8, debris=0.6, depth=0.8, sun_deg=SUN_DEG
)
CONCRETE_CRACK = replace(ASPHALT_CRACK, darkness=0.7, fading=0.45, ragged=0.7, rim=0.12, chips=0.6, debris=0.35)
WHEEL_GAUGE_MM = 1750
GROOVE_PITCH_MM, GROOVE_WIDTH_MM = 38, 6


@dataclass(frozen=True)
class Scene:
    image: Pixels
    look: Look  # of its cracks
    stone_mm: float  # the size of what cracks go round
    roughness: float  # of their way
    halo: Halo
    track: float  # where cracks along the traffic gather, as a share of the width


def _road_asphalt(rng: Generator, shape: Shape, mm: float) -> Scene:
    tilt, track, side = rng.normal(0, 0.5), rng.uniform(0.28, 0.36), int(rng.choice([-1, 1]))
    image = asphalt(rng, shape, mm, colour=_tinted(rng, rng.uniform(118, 148), 0.008), wear=rng.uniform(0.9, 1.25))
    wheel_px = side * (0.5 - track) * shape[1]
    lateral = (across(shape, tilt) - wheel_px) * (side * mm)
    wheels = np.exp(-((lateral / 380) ** 2)) + np.exp(-(((lateral + WHEEL_GAUGE_MM) / 380) ** 2))
    runs = clouds(rng, shape, 260 / mm, 16 / mm, falloff=0.75, stretch=25, angle_deg=tilt)
    shade(image, wheels * (1 + 0.3 * runs) + 0.22 * runs, grey(rng.choice([0.88, 1.1])))
    drips = np.exp(-(((lateral + WHEEL_GAUGE_MM / 2) / 330) ** 2))
    shade(image, drips * (1 + 0.3 * runs), grey(0.92))
    marks.draw_stains(rng, image, 110 / mm, (0.68, 0.67, 0.66), rarity=3.2 - 1.7 * drips, edge=0.7)
    line_px = wheel_px + side * rng.uniform(650, 780) / mm
    _paint_line(rng, image, mm, tilt, line_px, 120, marks.WHITE_PAINT, wear=rng.uniform(0.3, 0.6))
    if rng.random() < 0.6:
        colour = marks.YELLOW_PAINT if rng.random() < 0.5 else marks.WHITE_PAINT
        _paint_line(rng, image, mm, tilt, line_px - side * 3000 / mm, 110, colour, wear=rng.uniform(0.4, 0.7))
    verge = (lateral / 500 - 1.4).clip(0, 1)
    shade(image, verge * (1 + 0.4 * clouds(rng, shape, 250 / mm, 6 / mm, falloff=0.85)), (1.12, 1.1, 1.06))
    draw_pits(rng, image, _count(shape, mm, per_m2=14), 9 / mm, sun_deg=SUN_DEG)
    clutter.draw_litter(rng, image, _count(shape, mm, per_m2=0.6), 32 / mm, (150, 122, 80), sun_deg=SUN_DEG)
    clutter.draw_litter(rng, image, _count(shape, mm, per_m2=4), 11 / mm, (185, 180, 170), sun_deg=SUN_DEG)
    return Scene(image, ASPHALT_CRACK, 9, 0.15, Halo(24 / mm, (0.83, 0.825, 0.81)), 0.5 + side * (0.5 - track))


def _runway_asphalt(rng: Generator, shape: Shape, mm: float) -> Scene:
    tilt, side = rng.normal(0, 0.5), int(rng.choice([-1, 1]))
    image = asphalt(rng, shape, mm, colour=_tinted(rng, rng.uniform(118, 138), 0), wear=rng.uniform(0.7, 0.9))
    shade(image, clouds(rng, shape, 500 / mm, 20 / mm, stretch=20, angle_deg=tilt), grey(1.04))
    if rng.random() < 0.75:
        offset_px = side * rng.uniform(0.3, 0.42) * shape[1]
        _paint_line(
            rng, image, mm, tilt, offset_px, rng.choice([450, 900]), marks.WHITE_PAINT, wear=rng.uniform(0.2, 0.4)
        )
    marks.draw_rubber(rng, image, tilt, 330 / mm, count=int(rng.integers(8, 20)), darkness=0.42)
    joints.draw_grooves(rng, image, tilt + 90, GROOVE_PITCH_MM / mm, GROOVE_WIDTH_MM / mm, darkness=0.3)
    draw_pits(rng, image, _count(shape, mm, per_m2=8), 8 / mm, sun_deg=SUN_DEG)
    return Scene(
        image, ASPHALT_CRACK, 9, 0.14, Halo(20 / mm, (0.85, 0.845, 0.835)), 0.5 - side * rng.uniform(0.05, 0.15)
    )


def _runway_concrete(rng: Generator, shape: Shape, mm: float) -> Scene:
    tilt, side = rng.normal(0, 0.5), int(rng.choice([-1, 1]))
    image = concrete(rng, shape, mm, colour=_tinted(rng, rng.uniform(162, 184), 0.02), wear=rng.uniform(1.7, 2.3))
    joints.draw_brushing(rng, image, tilt + 90, 2 / mm, strength=0.045)
    seams = [(tilt, side * rng.uniform(0.25, 0.38) * shape[1]), (tilt + 90, rng.choice([-0.33, 0.33]) * shape[0])]
    for seam in seams:
        joints.draw_step(image, *seam, _tinted(rng, 1 + rng.choice([-1, 1]) * rng.uniform(0.025, 0.06), 0))
    if rng.random() < 0.45:
        offset_px = -side * 0.47 * shape[1]
        _paint_line(rng, image, mm, tilt, offset_px, 450, marks.WHITE_PAINT, wear=rng.uniform(0.3, 0.5))
    marks.draw_rubber(rng, image, tilt, 330 / mm, count=int(rng.integers(5, 13)), darkness=0.45)
    if rng.random() < 0.4:
        joints.draw_grooves(rng, image, tilt + 90, GROOVE_PITCH_MM / mm, GROOVE_WIDTH_MM / mm, darkness=0.28)
    marks.draw_stains(rng, image, 160 / mm, (0.84, 0.82, 0.78), rarity=1.7, edge=1.2)
    sealed = Look(
        darkness=0.66, fading=0.25, ragged=0.35, lit_floor=0.3, rim=0.25, chips=0.25, depth=0.5, sun_deg=SUN_DEG
    )
    joints.draw_joints(rng, image, [joints.spanning(shape, *seam) for seam in seams], 12 / mm, sealed, dirt=0.13)
    draw_pits(rng, image, _count(shape, mm, per_m2=22), 5 / mm, sun_deg=SUN_DEG)
    return Scene(
        image, CONCRETE_CRACK, 7, 0.11, Halo(16 / mm, (0.88, 0.865, 0.84)), 0.5 - side * rng.uniform(0.02, 0.1)
    )


def _bridge_concrete(rng: Generator, shape: Shape, mm: float) -> Scene:
    tilt = rng.normal(0, 0.6)
    boards_deg = tilt + rng.choice([0, 90])
    image = concrete(rng, shape, mm, colour=_tinted(rng, rng.uniform(160, 182), 0.018), wear=rng.uniform(0.9, 1.4))
    joints.draw_brushing(rng, image, boards_deg, 1.1 / mm, strength=0.02)
    joints.draw_formwork(rng, image, boards_deg, rng.uniform(140, 260) / mm, 0.9 / mm, sun_deg=SUN_DEG)
    if rng.random() < shape[0] * shape[1] * (mm / 600) ** 2:  # ties stand about 600 mm apart
        joints.draw_tie_hole(rng, image, random_point(rng, shape), 26 / mm, sun_deg=SUN_DEG)
    marks.draw_streaks(rng, image, tilt, 22 / mm, _tinted(rng, rng.uniform(0.78, 0.88), 0.012))
    flecks = 2.15 + 0.35 * clouds(rng, shape, 120 / mm)
    marks.draw_stains(rng, image, 6 / mm, (0.84, 0.835, 0.82), rarity=flecks, edge=0.3)
    marks.draw_stains(rng, image, 2.5 / mm, grey(1.13), rarity=flecks, edge=0.6)
    marks.draw_stains(rng, image, 45 / mm, grey(1.06), rarity=0.9, edge=0.2)
    clutter.draw_scratches(rng, image, _count(shape, mm, per_m2=30), 40 / mm, darkness=-0.12)
    marks.draw_stains(rng, image, 130 / mm, (0.85, 0.845, 0.825), rarity=0.7, edge=1.6)
    draw_pits(rng, image, _count(shape, mm, per_m2=450), 1.8 / mm, sun_deg=SUN_DEG)
    draw_pits(rng, image, _count(shape, mm, per_m2=5000), 0.65 / mm, sun_deg=SUN_DEG)
    halo_gain = (1.17, 1.175, 1.19) if rng.random() < 0.4 else (0.87, 0.86, 0.84)
    return Scene(
        image, CONCRETE_CRACK, 0.8, 0.15, Halo(6 / mm, halo_gain, leached=rng.random() < 0.75), rng.uniform(0.38, 0.62)
    )


def _tinted(rng: Generator, level: float, warmth: float) -> Colour:
    warmth += rng.normal(0, 0.005)
    return (level * (1 + 0.6 * warmth), level, level * (1 - 1.4 * warmth))


def _count(shape: Shape, mm_per_px: float, *, per_m2: float) -> int:
    """Small things stop being drawn one by one when the view is wide."""
    return min(1500, round(per_m2 * shape[0] * shape[1] * mm_per_px**2 / 1e6))


def _paint_line(
    rng: Generator,
    image: Pixels,
    mm: float,
    tilt: float,
    offset_px: float,
    width_mm: float,
    colour: Colour,
    *,
    wear: float,
) -> None:
    height, width = image.shape[:2]
    middle, reach = width / 2 + offset_px, (width_mm / 2 + 40) / mm + 0.03 * height
    left, right = max(0, int(middle - reach)), min(width, int(middle + reach))
    if left < right:
        strip = image[:, left:right]
        depth = marks.band(strip.shape, tilt, middle - (left + right) / 2, width_mm / mm)
        marks.draw_paint(rng, strip, depth, colour, wear=wear, grain_px=6 / mm, angle_deg=tilt)


SCENES: dict[Kind, Callable[[Generator, Shape, float], Scene]] = {
    "road_asphalt": _road_asphalt,
    "runway_asphalt": _runway_asphalt,
    "runway_concrete": _runway_concrete,
    "bridge_concrete": _bridge_concrete,
}
