"""Random things that are not cracks, over ranges wide enough to train on."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic import clutter, joints, light, marks
from detection.synthetic.cracks import Look
from detection.synthetic.layers import Colour, coat, mean_colour
from detection.synthetic.noise import across, clouds, log_uniform, ramp, random_point
from detection.synthetic.surfaces import draw_pits

Drawer = Callable[[Generator, Pixels, float], None]  # the last is the angle that the structure is built at
INKS = ((20, 20, 24), (20, 20, 24), (70, 70, 74), (170, 35, 35), (30, 50, 140), (235, 235, 228), (225, 120, 30))


def random_tint(rng: Generator, level: float, warmth: float) -> Colour:
    """A grey that is made browner by up to a share `warmth`."""
    warm = rng.uniform(-0.25, 1) * warmth
    return (level * (1 + warm), level * (1 + rng.normal(0, 0.12 * warmth)), level * (1 - 1.2 * warm))


def _offset(rng: Generator, image: Pixels) -> float:
    return rng.uniform(-0.45, 0.45) * min(image.shape[:2])


def _sun(rng: Generator) -> float:
    return rng.uniform(0, 360)


def _shadow_darkness(rng: Generator, image: Pixels) -> float:
    """Never so dark that a crack under it could not be seen."""
    return rng.uniform(0.45, 1) * float(np.clip(1 - 38 / (mean_colour(image).mean() + 1), 0.25, 0.75))


def _joints(rng: Generator, image: Pixels, angle_deg: float) -> None:
    lines = [(angle_deg, _offset(rng, image))]
    lines += [(angle_deg + turn, _offset(rng, image)) for turn in (90, 0, 90) if rng.random() < 0.35]
    if rng.random() < 0.5:
        joints.draw_step(image, *lines[0], random_tint(rng, rng.uniform(0.8, 1.15), 0.03))
    look = Look(
        darkness=rng.uniform(0.35, 0.92),
        fading=rng.uniform(0, 0.6),
        ragged=rng.random() ** 2,
        lit_floor=rng.random(),
        rim=rng.uniform(0, 0.6),
        chips=rng.choice([0, 0, 0.5]),
        filled=rng.choice([0, 0, 0.4, 1]),
        fill=random_tint(rng, log_uniform(rng, 25, 190), 0.1),
        depth=rng.random(),
        sun_deg=_sun(rng),
    )
    ends = [joints.spanning(image.shape, *line) for line in lines]
    joints.draw_joints(rng, image, ends, log_uniform(rng, 1, 16), look, dirt=rng.choice([0, 0.1, 0.25]))


def _grooves(rng: Generator, image: Pixels, angle_deg: float) -> None:
    pitch_px = log_uniform(rng, 7, 70)
    joints.draw_grooves(
        rng, image, angle_deg, pitch_px, pitch_px * rng.uniform(0.1, 0.25), darkness=rng.uniform(0.2, 0.7)
    )


def _brushing(rng: Generator, image: Pixels, angle_deg: float) -> None:
    joints.draw_brushing(rng, image, angle_deg, log_uniform(rng, 1, 4), strength=rng.uniform(0.04, 0.18))


def _formwork(rng: Generator, image: Pixels, angle_deg: float) -> None:
    sun_deg = _sun(rng)
    joints.draw_formwork(rng, image, angle_deg, log_uniform(rng, 60, 350), log_uniform(rng, 0.9, 4), sun_deg=sun_deg)
    if rng.random() < 0.5:
        joints.draw_tie_hole(rng, image, random_point(rng, image.shape), log_uniform(rng, 14, 70), sun_deg=sun_deg)


def _weathered_seams(rng: Generator, image: Pixels, angle_deg: float) -> None:
    for _ in range(rng.integers(1, 3)):
        gain = random_tint(rng, rng.uniform(0.25, 0.75), 0.12)
        joints.draw_weathered_seam(rng, image, angle_deg, _offset(rng, image), log_uniform(rng, 1.5, 12), gain)


def _masonry(rng: Generator, image: Pixels, angle_deg: float) -> None:
    course_px = log_uniform(rng, 16, 150)
    mortar = random_tint(rng, float(mean_colour(image).mean()) * rng.choice([0.3, 0.5, 0.7, 1.35]), 0.08)
    joint_px = max(1, course_px * log_uniform(rng, 0.025, 0.16))
    joints.draw_masonry(rng, image, angle_deg, course_px, joint_px, mortar, bond=rng.random() < 0.65)


def _paint(rng: Generator, image: Pixels, angle_deg: float) -> None:
    offset_px, width_px = _offset(rng, image), log_uniform(rng, 8, 150)
    depth = marks.band(image.shape, angle_deg, offset_px, width_px)
    if rng.random() < 0.3:
        beside = offset_px + width_px * rng.uniform(1.1, 2)
        depth = np.maximum(depth, marks.band(image.shape, angle_deg, beside, width_px))
    if rng.random() < 0.3:
        depth = np.minimum(depth, across(image.shape, angle_deg + 90) - _offset(rng, image))
    colours = [marks.WHITE_PAINT, marks.WHITE_PAINT, marks.YELLOW_PAINT, (45, 45, 46)]
    colour = colours[rng.integers(4 if width_px > 30 else 3)]  # a thin worn black line could as well be a crack
    marks.draw_paint(
        rng, image, depth, colour, wear=rng.random(), grain_px=log_uniform(rng, 1.5, 6), angle_deg=angle_deg
    )


def _rubber(rng: Generator, image: Pixels, angle_deg: float) -> None:
    count, darkness = int(rng.integers(1, 6)), rng.uniform(0.4, 0.8)
    marks.draw_rubber(rng, image, angle_deg + 90, log_uniform(rng, 20, 200), count=count, darkness=darkness)


def _stains(rng: Generator, image: Pixels, angle_deg: float) -> None:
    gain = random_tint(rng, rng.choice([0.45, 0.6, 0.8, 1.25]), 0.1)
    marks.draw_stains(
        rng, image, log_uniform(rng, 8, 160), gain, rarity=rng.uniform(0.5, 2), edge=log_uniform(rng, 0.08, 1)
    )


def _streaks(rng: Generator, image: Pixels, angle_deg: float) -> None:
    gain = random_tint(rng, rng.choice([0.45, 0.6, 0.75, 1.3]), 0.15)
    marks.draw_streaks(rng, image, angle_deg, log_uniform(rng, 3, 30), gain)


def _scratches(rng: Generator, image: Pixels, angle_deg: float) -> None:
    darkness = rng.choice([-0.5, -0.3, -0.2, 0.2])
    clutter.draw_scratches(rng, image, int(rng.integers(1, 12)), log_uniform(rng, 50, 300), darkness=darkness)


def _pits(rng: Generator, image: Pixels, angle_deg: float) -> None:
    size_px = log_uniform(rng, 2, 9)
    draw_pits(rng, image, int(rng.uniform(30, 300) / size_px), size_px, sun_deg=_sun(rng))


def _other_surface(rng: Generator, image: Pixels, angle_deg: float) -> None:
    offset_px = _offset(rng, image)
    colour = random_tint(rng, log_uniform(rng, 45, 220), 0.15)
    coat(
        image, ramp(across(image.shape, angle_deg), offset_px - 1, offset_px + 1), colour, texture=rng.uniform(0.1, 1.3)
    )
    if rng.random() < 0.6:
        look = Look(darkness=rng.uniform(0.3, 0.85), fading=0.4, ragged=rng.random())
        ends = [joints.spanning(image.shape, angle_deg, offset_px)]
        joints.draw_joints(rng, image, ends, log_uniform(rng, 1, 7), look, dirt=0)


def _cables(rng: Generator, image: Pixels, angle_deg: float) -> None:
    width_px = log_uniform(rng, 1.5, 14)
    lines = [clutter.cable(rng, image.shape, width_px) for _ in range(rng.integers(1, 3))]
    colour = random_tint(rng, rng.choice([20, 35, 70, 190]), 0.2)
    clutter.draw_rods(image, lines, colour, lift_px=width_px * log_uniform(rng, 0.5, 4), sun_deg=_sun(rng))


def _twigs(rng: Generator, image: Pixels, angle_deg: float) -> None:
    width_px, colour, sun_deg = log_uniform(rng, 2, 7), random_tint(rng, rng.uniform(55, 170), 0.35), _sun(rng)
    lines = clutter.twig(rng, image.shape, log_uniform(rng, 50, 220), width_px)
    clutter.draw_rods(image, lines, colour, lift_px=width_px * rng.uniform(0.5, 1.5), sun_deg=sun_deg)
    clutter.draw_litter(rng, image, int(rng.integers(12)), log_uniform(rng, 6, 30), colour, sun_deg=sun_deg)


def _writing(rng: Generator, image: Pixels, angle_deg: float) -> None:
    letter_px = log_uniform(rng, 16, 170)
    lines = clutter.handwriting(rng, image.shape, letter_px, max(1, letter_px * log_uniform(rng, 0.025, 0.12)))
    clutter.draw_ink(image, lines, INKS[rng.integers(len(INKS))], opacity=rng.uniform(0.5, 0.95))


def _graffiti(rng: Generator, image: Pixels, angle_deg: float) -> None:
    lines = clutter.handwriting(rng, image.shape, log_uniform(rng, 120, 600), log_uniform(rng, 4, 30))
    clutter.draw_spray(rng, image, lines, INKS[rng.integers(len(INKS))], opacity=rng.uniform(0.5, 1))


def _branch_shadows(rng: Generator, image: Pixels, angle_deg: float) -> None:
    width_px = log_uniform(rng, 3, 18)
    boughs = [clutter.twig(rng, image.shape, rng.uniform(150, 600), width_px) for _ in range(rng.integers(1, 5))]
    lines, soft_px = [line for bough in boughs for line in bough], 2 + width_px * rng.uniform(0.1, 0.5)
    clutter.draw_cast_shadows(image, lines, darkness=_shadow_darkness(rng, image), soft_px=soft_px)


def _hard_shadow(rng: Generator, image: Pixels, angle_deg: float) -> None:
    angle_deg, soft_px = rng.uniform(0, 180), log_uniform(rng, 0.7, 9)
    depth = marks.band(image.shape, angle_deg, _offset(rng, image), log_uniform(rng, 4, 600))
    if rng.random() < 0.35:
        depth = np.minimum(np.abs(depth) - 10, across(image.shape, angle_deg + rng.uniform(50, 130)))
        depth += rng.uniform(0, 8) * clouds(rng, image.shape, 60, 6)
    light.draw_shadow(image, ramp(depth, -soft_px, soft_px), _shadow_darkness(rng, image))


def _dappled_shadow(rng: Generator, image: Pixels, angle_deg: float) -> None:
    amount = light.foliage(
        rng, image.shape, log_uniform(rng, 5, 30), rng.normal(0, 0.6), softness=rng.uniform(0.15, 0.8)
    )
    light.draw_shadow(image, amount, _shadow_darkness(rng, image))


# Each with its chance of being drawn. Cracks run through the first group, and lie under the second.
IN_THE_SURFACE: tuple[tuple[Drawer, float], ...] = (
    (_brushing, 0.1),
    (_masonry, 0.08),
    (_formwork, 0.13),
    (_weathered_seams, 0.16),
    (_grooves, 0.12),
    (_other_surface, 0.1),
    (_pits, 0.2),
    (_paint, 0.17),
    (_joints, 0.3),
    (_rubber, 0.1),
    (_stains, 0.22),
    (_streaks, 0.13),
    (_scratches, 0.1),
    (_writing, 0.1),
    (_graffiti, 0.1),
)
OVER_THE_SURFACE: tuple[tuple[Drawer, float], ...] = (
    (_cables, 0.09),
    (_twigs, 0.08),
    (_branch_shadows, 0.07),
    (_hard_shadow, 0.18),
    (_dappled_shadow, 0.1),
)


def draw_some(rng: Generator, image: Pixels, drawers: tuple[tuple[Drawer, float], ...], amount: float) -> None:
    """Draw each look-alike with `amount` times its own chance."""
    angle_deg = rng.uniform(0, 180) if rng.random() < 0.6 else rng.choice([0, 90]) + rng.normal(0, 2)
    for draw, chance in drawers:
        if rng.random() < chance * amount:
            draw(rng, image, float(angle_deg))
