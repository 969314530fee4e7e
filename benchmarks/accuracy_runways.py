"""Rendered runways: joints, grooves, paint, rubber and shadows must give no crack, and hide none.

No labelled runway photos exist. These come from the same renderer as the training samples, though from other
scenes and seeds, so they are easier than real runways will be.
"""

from pathlib import Path

import cv2
import numpy as np

from detection.synthetic import Distress, Kind, Site, render_site
from detection.synthetic.light import draw_shadow, foliage

SITES = 8  # of each kind, sound and cracked
KINDS: dict[Kind, float] = {"runway_concrete": 1.5, "runway_asphalt": 2.0}  # with their mm per pixel
CRACKS: tuple[Distress, ...] = ("longitudinal", "transverse", "diagonal")


def write_runways(folder: Path, *, first_seed: int) -> None:
    """Write a labelled set, half of it in dappled shade."""
    for part in "images", "masks":
        (folder / part).mkdir(parents=True)
    for kind, mm_per_px in KINDS.items():
        for number in range(2 * SITES):
            distress = CRACKS[number % len(CRACKS)] if number < SITES else "none"
            site = Site(kind, distress, first_seed + number, mm_per_px=mm_per_px, worst_width_mm=4 + number)
            rendered = render_site(site, age=1, visit=0)
            if number % 2:
                shade = foliage(np.random.default_rng(site.seed), rendered.mask.shape, 30, 0, softness=0.3)
                draw_shadow(rendered.image, shade, 0.5)
            cv2.imwrite(str(folder / f"images/{kind}_{number}.jpg"), rendered.image[..., ::-1])
            cv2.imwrite(str(folder / f"masks/{kind}_{number}.png"), rendered.mask)


def found_whole(folder: Path, out: Path) -> float:
    """The share of cracked photos in which one connected finding covers nine tenths of the largest crack."""
    whole = []
    for path in (folder / "masks").iterdir():
        truth, found = _pieces(path), _pieces(out / f"{path.stem}.mask.png")
        if truth.any():
            largest = truth == np.bincount(truth[truth > 0]).argmax()
            near = cv2.dilate(found, np.ones((9, 9), np.uint8))[largest]
            whole.append(np.bincount(near, minlength=2)[1:].max() >= 0.9 * largest.sum())
    return float(np.mean(whole))


def _pieces(mask: Path) -> np.ndarray:
    found = np.asarray(cv2.imread(str(mask), cv2.IMREAD_GRAYSCALE))
    return cv2.connectedComponents(found, ltype=cv2.CV_16U)[1]
