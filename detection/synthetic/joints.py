"""Straight lines that were built into a surface: joints, grooves, formwork marks and mortar."""

import math

import numpy as np
from numpy.random import Generator

from detection.results import Pixels, Points
from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.halos import Halo, draw_halo
from detection.synthetic.layers import Colour, coat, grey, mean_colour, shade
from detection.synthetic.lines import Line, meander, straight, uneven
from detection.synthetic.noise import Field, Shape, across, centre_of, clouds, heading, ramp


def spanning(shape: Shape, angle_deg: float, offset_px: float) -> Points:
    """The ends of a line that crosses the whole image, `offset_px` beside its centre."""
    centre = centre_of(shape) + heading(angle_deg + 90) * offset_px
    return straight(centre, angle_deg, math.hypot(shape[0], shape[1]) + 8)


def draw_joints(
    rng: Generator, image: Pixels, ends: list[Points], width_px: float, look: Look, *, dirt: float = 0.1
) -> None:
    """Sawn or formed joints: dead straight, and nearly even in width."""
    ways = [meander(rng, a, b, leg_px=8 + width_px, roughness=0.012 * look.ragged, sway=0) for a, b in ends]
    lines = [uneven(rng, way, width_px, variation=0.04 + 0.18 * look.ragged) for way in ways]
    if dirt:
        draw_halo(rng, image, lines, Halo(4 + 2 * width_px, (1 - 0.9 * dirt, 1 - dirt, 1 - 1.15 * dirt)))
    draw_cracks(image, lines, look, seed=int(rng.integers(2**31)))


def draw_step(image: Pixels, angle_deg: float, offset_px: float, gain: Colour) -> None:
    """Give one side of a straight line another tone, as a different pour or a patch has."""
    shade(image, ramp(across(image.shape, angle_deg), offset_px - 0.6, offset_px + 0.6), gain)


def stripes(position: Field, pitch_px: float, width_px: float) -> Field:
    """The share of each pixel that repeating stripes cover."""
    phase = position * float(1 / pitch_px)
    distance = np.abs(phase - np.rint(phase)) * float(pitch_px)
    return ramp(distance, width_px / 2 + 0.6, width_px / 2 - 0.6) * float(min(1, width_px))


def draw_grooves(
    rng: Generator, image: Pixels, angle_deg: float, pitch_px: float, width_px: float, *, darkness: float = 0.45
) -> None:
    """Sawn drainage grooves, each with a lit lip."""
    position = across(image.shape, angle_deg) + rng.uniform(0, pitch_px)
    position += min(0.25, 0.05 * width_px) * clouds(rng, image.shape, 3)
    depth = 1 + 0.22 * clouds(rng, image.shape, 5 * pitch_px, pitch_px / 2, falloff=1, stretch=9, angle_deg=angle_deg)
    amount = stripes(position, pitch_px, width_px) - 0.22 * stripes(position + 0.7 * width_px, pitch_px, width_px / 2)
    shade(image, amount * depth, grey(1 - darkness))


def draw_brushing(rng: Generator, image: Pixels, angle_deg: float, size_px: float, *, strength: float = 0.06) -> None:
    """The fine ridges left by a broom or by tines, or the grain of a form's boards."""
    ridges = clouds(rng, image.shape, 3 * size_px, size_px, falloff=1.3, stretch=35, angle_deg=angle_deg)
    shade(image, ridges * ramp(clouds(rng, image.shape, 90 * size_px, 12 * size_px), -2.5, 1), grey(1 + strength))


def draw_formwork(
    rng: Generator, image: Pixels, angle_deg: float, board_px: float, seam_px: float, *, sun_deg: float
) -> None:
    """Boards of slightly different tones, with a thin seam between each two."""
    reach = math.hypot(*image.shape[:2]) / 2
    offsets = np.arange(-reach - rng.uniform(0, board_px), reach, board_px)
    board = ((across(image.shape, angle_deg) - float(offsets[0])) / float(board_px)).astype(np.intp)
    shade(image, rng.standard_normal(len(offsets) + 1, dtype=np.float32)[board], grey(1.035))
    look = Look(darkness=rng.uniform(0.25, 0.6), fading=0.75, ragged=0.6, rim=rng.uniform(0.1, 0.5), sun_deg=sun_deg)
    ends = [spanning(image.shape, angle_deg, offset) for offset in offsets[1:]]
    draw_joints(rng, image, ends, seam_px, look, dirt=rng.uniform(0.02, 0.1))


def draw_weathered_seam(
    rng: Generator, image: Pixels, angle_deg: float, offset_px: float, width_px: float, gain: Colour
) -> None:
    """Where grout leaked between two forms: straight on the whole, but broken and blotchy from close by."""
    beside = across(image.shape, angle_deg) - float(offset_px)
    beside += rng.uniform(0.1, 0.55) * width_px * clouds(rng, image.shape, 5 * width_px, 1.5, falloff=0.8)
    blots = clouds(rng, image.shape, 14 * width_px, 2, falloff=0.9, stretch=2, angle_deg=angle_deg)
    half_width = width_px * (0.5 + rng.uniform(0.15, 0.5) * blots)
    shade(image, ramp(half_width - np.abs(beside), -0.8, 0.8 + 0.2 * width_px) * ramp(blots, -2, 0.5), gain)
    lip = ramp(half_width - np.abs(beside - rng.choice([-1.2, 1.2]) * width_px), -1, 1)
    shade(image, lip, grey(rng.uniform(0.9, 1.25)))


def draw_tie_hole(rng: Generator, image: Pixels, centre: Points, size_px: float, *, sun_deg: float) -> None:
    """The round mortar plug where a tie held the forms together."""
    turns = np.linspace(0, 2 * np.pi, 41)
    ring = centre + size_px / 2 * np.column_stack([np.cos(turns), np.sin(turns)])
    seed = int(rng.integers(2**31))
    mortar = mean_colour(image) * rng.uniform(0.75, 0.92) * (1.02, 1, 0.97)
    plug = Look(darkness=0.2, ragged=0.35, chips=0.3, filled=1, fill=mortar.tolist(), sun_deg=sun_deg)
    draw_cracks(image, [Line.of([centre, centre + 0.1], size_px)], plug, seed=seed)
    edge = Look(darkness=0.45, fading=0.9, ragged=0.8, rim=0.4, sun_deg=sun_deg)
    draw_cracks(image, [uneven(rng, ring, 0.6 + 0.025 * size_px, variation=0.4)], edge, seed=seed)


def draw_masonry(
    rng: Generator, image: Pixels, angle_deg: float, course_px: float, joint_px: float, mortar: Colour, *, bond: bool
) -> None:
    """Bricks laid in a running `bond`, or else square tiles."""
    length_px = course_px * (rng.uniform(2, 3.2) if bond else 1)
    wobble = rng.uniform(0, 0.13) * joint_px * clouds(rng, image.shape, 4 * joint_px, joint_px)
    up = across(image.shape, angle_deg) + rng.uniform(0, course_px) + wobble
    course = np.floor(up / course_px)
    along = across(image.shape, angle_deg + 90) + rng.uniform(0, length_px) + bond * course * length_px / 2 - wobble
    unit = (course * 17 + np.floor(along / length_px)).astype(np.intp) & 255
    shade(image, rng.standard_normal(256, dtype=np.float32)[unit], grey(1 + rng.uniform(0.01, 0.13)))
    shade(image, stripes(up + joint_px / 2, course_px, joint_px / 2), grey(rng.uniform(0.4, 1)))
    coat(image, np.maximum(stripes(up, course_px, joint_px), stripes(along, length_px, joint_px)), mortar, texture=0.6)
