"""Random labelled pictures to train on."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.growth import Fracture, grown
from detection.synthetic.halos import Halo, draw_halo
from detection.synthetic.layers import mean_colour
from detection.synthetic.light import expose, photograph
from detection.synthetic.lines import Line, meander, rounded, straight, uneven
from detection.synthetic.lookalikes import IN_THE_SURFACE, OVER_THE_SURFACE, draw_some, random_tint
from detection.synthetic.nets import alligator_net, block_net
from detection.synthetic.noise import heading, log_uniform
from detection.synthetic.surfaces import asphalt, concrete

CRACKED_SHARE = 0.7
CLEAN_SHARE = 0.14  # of cracked samples
FEATURELESS_SHARE = 0.07  # of rendered surfaces


def random_sample(
    rng: Generator,
    size_px: int,
    *,
    background: Pixels | None = None,
    cracks: bool | None = None,
    lookalikes: float = 1,
    camera: bool = True,
) -> tuple[Pixels, Pixels]:
    """A square RGB picture and the mask, 0 or 255, of the cracks that were drawn in it.

    `background` is an RGB crop of that size to draw on; it is left unchanged. `cracks` forces or forbids them.
    `lookalikes` scales the number of things that are not cracks, about two at 1. `camera` adds uneven light,
    blur and noise.
    """
    if background is not None and background.shape != (size_px, size_px, 3):
        raise ValueError(f"The background's shape is {background.shape}, not {(size_px, size_px, 3)}")
    image = _random_surface(rng, size_px) if background is None else background.copy()
    draw_some(rng, image, IN_THE_SURFACE, lookalikes)
    mask = np.zeros((size_px, size_px), dtype=np.uint8)
    if rng.random() < CRACKED_SHARE if cracks is None else cracks:
        mask = _draw_clean_crack(rng, image) if rng.random() < CLEAN_SHARE else _draw_random_cracks(rng, image)
    draw_some(rng, image, OVER_THE_SURFACE, lookalikes)
    if camera:
        expose(rng, image, random_tint(rng, rng.uniform(0.8, 1.15), 0.03), uneven=rng.uniform(0, 0.12))
        blur_px = 0.3 + rng.random() ** 2 * (0.8 if background is None else 0.4)
        image = photograph(rng, image, blur_px=blur_px, noise=log_uniform(rng, 0.7, 4), sharpen=rng.choice([0, 0.7]))
    return image, mask


def _random_surface(rng: Generator, size_px: int) -> Pixels:
    shape = (size_px, size_px)
    if rng.random() < FEATURELESS_SHARE:
        return np.full((*shape, 3), random_tint(rng, rng.uniform(100, 210), 0.04), dtype=np.uint8)
    if rng.random() < 0.45:
        colour = random_tint(rng, rng.uniform(65, 165), 0.08)
        return asphalt(rng, shape, log_uniform(rng, 0.5, 4), colour=colour, wear=log_uniform(rng, 0.45, 2))
    colour = random_tint(rng, rng.uniform(105, 215), rng.choice([0.05, 0.05, 0.2]))
    return concrete(rng, shape, log_uniform(rng, 0.12, 2.5), colour=colour, wear=log_uniform(rng, 0.35, 3))


def _roughness(image: Pixels) -> float:
    """The contrast of the texture that a thin crack has to stand out from, as a share of the brightness."""
    green = image[..., 1].astype(np.float32)
    detail = cv2.GaussianBlur(green, (0, 0), 0.8) - cv2.GaussianBlur(green, (0, 0), 4)
    return float((np.abs(detail).mean() + 1) / (green.mean() + 5))


def _draw_clean_crack(rng: Generator, image: Pixels) -> Pixels:
    """An evenly dark crack of nearly one width, as in plaster or fine concrete. It is never as straight as a joint."""
    size_px, width_px = len(image), log_uniform(rng, 1.5, 44)
    length_px = max(size_px * rng.uniform(0.7, 2.2), 10 * width_px)
    start, end = straight(rng.uniform(0.25, 0.75, 2) * size_px, rng.uniform(0, 180), length_px)
    leg_px = max(log_uniform(rng, 8, 60), width_px)
    way = meander(rng, start, end, leg_px=leg_px, roughness=rng.uniform(0.05, 0.14), sway=rng.uniform(0.03, 0.08))
    line = uneven(rng, rounded(way, rng.choice([0, 2])), width_px, variation=rng.choice([0, 0.1, 0.3]))
    return draw_cracks(image, [line], Look(darkness=rng.uniform(0.55, 0.92)))


def _draw_random_cracks(rng: Generator, image: Pixels) -> Pixels:
    look = _random_look(rng, image)
    faintest_px = float(np.clip((rng.uniform(0.06, 0.14) + 4.5 * _roughness(image)) / look.darkness, 0.35, 2.5))
    if look.filled:
        faintest_px = max(faintest_px, 1.8)
    width_px = log_uniform(rng, 7, 40) if rng.random() < 0.15 else faintest_px * (1 + 6 * rng.random() ** 2.5)
    look = replace(look, darkness=max(look.darkness, min(0.7, 0.35 + 0.03 * width_px)))
    leg_px = max(log_uniform(rng, 2.5, 8), 0.4 * width_px)
    fracture = Fracture(leg_px, rng.uniform(0.06, 0.2), rng.uniform(0.15, 0.45) / (1 + width_px / 30))
    layout = _random_net if width_px < 7 and rng.random() < 0.2 else _random_branching
    lines = layout(rng, len(image), width_px, fracture)
    lines = [Line(line.points, np.maximum(line.widths_px, 0.7 * faintest_px)) for line in lines]
    if rng.random() < 0.35:
        gain = random_tint(rng, rng.choice([0.65, 0.8, 0.88, 1.15, 1.35]), 0.05)
        draw_halo(rng, image, lines, Halo(log_uniform(rng, 3, 22), gain, leached=rng.random() < 0.25))
    return draw_cracks(image, lines, look, seed=int(rng.integers(2**31)))


def _random_look(rng: Generator, image: Pixels) -> Look:
    level = float(mean_colour(image).mean())
    pale = level < 150 and rng.random() < 0.6
    return Look(
        darkness=rng.uniform(0.4, 0.95),
        fading=rng.uniform(0, 0.6),
        ragged=rng.uniform(0.2, 1),
        lit_floor=rng.choice([0, rng.uniform(0.3, 0.95)]),
        rim=rng.choice([0, rng.uniform(0, 0.8)]),
        chips=rng.choice([0, rng.random()]),
        debris=rng.choice([0, rng.random()]),
        filled=rng.uniform(0.2, 0.9) if rng.random() < 0.17 else 0,
        fill=random_tint(rng, level * (rng.uniform(1.35, 1.65) if pale else rng.uniform(0.5, 0.68)), 0.2),
        depth=rng.uniform(0.4, 1),
        sun_deg=rng.uniform(0, 360),
    )


def _random_branching(rng: Generator, size_px: int, width_px: float, fracture: Fracture) -> list[Line]:
    cracks, angle = [], rng.uniform(0, 180)
    for index in range(rng.choice([1, 1, 1, 2, 2, 3])):
        length = size_px * (rng.uniform(0.3, 0.9) if rng.random() < 0.25 else rng.uniform(1.2, 1.9))
        start, end = straight(rng.uniform(0.22, 0.78, 2) * size_px, angle, max(length, 25 * width_px))
        way = fracture.way(rng, start, end, sway=rng.uniform(0.015, 0.09))
        main = fracture.crack(rng, way, width_px * (rng.uniform(0.3, 1) if index else 1), opens=(0, 0))
        cracks += [main, *fracture.branches(rng, main, rng.choice([0, 0, 1, 2, 4]), 0.3 * size_px)]
        angle += rng.choice([8, 60]) * rng.standard_normal()
    return grown(cracks, 1)


def _random_net(rng: Generator, size_px: int, width_px: float, fracture: Fracture) -> list[Line]:
    half_width, half_height = size_px * rng.uniform(0.35, 0.7), size_px * 0.7
    box = (-half_width, -half_height, half_width, half_height)
    if rng.random() < 0.7:
        piece_px, stretch = size_px * log_uniform(rng, 0.13, 0.33), rng.uniform(1, 2)
        ways = alligator_net(rng, box, piece_px, stretch=stretch, leg_px=fracture.leg_px, roughness=fracture.roughness)
    else:
        ways = block_net(
            rng, box, size_px * rng.uniform(0.3, 0.6), leg_px=fracture.leg_px, roughness=fracture.roughness
        )
    angle, kept = rng.uniform(0, 360), rng.uniform(0.7, 1)
    turn = np.array([heading(angle), heading(angle + 90)])
    return [
        uneven(rng, way @ turn + size_px / 2, width_px * rng.uniform(0.5, 1.1), variation=fracture.variation)
        for way in ways
        if rng.random() < kept
    ]
