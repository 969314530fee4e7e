"""A rendered view along a road."""

import cv2
import numpy as np

from detection.synthetic import surface

WIDTH, HEIGHT, HORIZON = 640, 400, 120


def road_scene(apex, *, verge=(80, 112, 55), roughness=0.25, seed=0):
    """The photo, its pavement as a mask, and the pavement's corners. `apex` is a share of the width."""
    rng = np.random.default_rng(seed)
    tufts = cv2.resize(rng.normal(1, roughness, (HEIGHT // 3, WIDTH // 3)), (WIDTH, HEIGHT))
    image = (tufts[..., None] * verge).clip(0, 255).astype(np.uint8)
    image[:HORIZON] = (150, 185, 230)
    corners = [(apex * WIDTH - 40, HORIZON), (apex * WIDTH + 40, HORIZON), (WIDTH, HEIGHT), (0, HEIGHT)]
    paved = cv2.fillPoly(np.zeros((HEIGHT, WIDTH), np.uint8), [np.int32(corners)], 1) > 0
    image[paved] = surface("asphalt", HEIGHT, WIDTH, mm_per_px=4, seed=seed)[paved]
    return image, paved, corners
