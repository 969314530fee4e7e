"""One photo, from pixels to findings. The workers and the commands all come through here."""

from pathlib import Path

import cv2
import numpy as np

from detection import methods
from detection.measure.cracks import measure_cracks
from detection.measure.quality import judge
from detection.results import Crack, CrackedArea, Findings, Pixels, Points, require_rgb


def analyse(
    image: Pixels,
    *,
    method: str = methods.DEFAULT_METHOD,
    threads: int = 1,
    weights: Path | None = None,
    device: str = "cpu",
    within: Points | None = None,
) -> Findings:
    """Find and measure the cracks in an upright (height, width, 3) RGB photo, on up to `threads` cores.

    Only what lies `within` an outline is reported, if one is given. A poor photo is searched like any other: its
    verdict says that finding nothing proves nothing.
    """
    require_rgb(image)
    cv2.setNumThreads(threads)
    finder = methods.load(method, threads=threads, weights=weights, device=device)
    probability = finder.probability(image)
    if within is not None:
        probability = probability & filled((within + 0.5) / finder.cell_px - 0.5, probability.shape)
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
    cracks: list[Crack] = []
    areas: list[CrackedArea] = []
    patches = None
    if methods.KINDS[method].patches_only:
        from detection.measure.patches import marked_patches, mask_of  # SciPy would slow every other start

        patches = marked_patches(probability, grey.shape, cell_px=finder.cell_px, low=finder.low, high=finder.high)
        mask = mask_of(patches, grey.shape)
    else:
        cracks, areas, mask = measure_cracks(grey, probability, low=finder.low, high=finder.high, threads=threads)
    return Findings(
        width_px=image.shape[1],
        height_px=image.shape[0],
        quality=judge(grey),
        method=method,
        model_version=methods.version_of(weights or methods.shipped_weights(method)),
        cracks=cracks,
        areas=areas,
        mask=mask,
        patches=patches,
        outline=within,
    )


def pavement(image: Pixels, weights: Path | None = None) -> Points:
    """The road finder's outline, which has no points where it sees no pavement."""
    from detection.methods.road import find_road

    outline = find_road(image, weights or methods.shipped_weights(methods.ROAD_FINDER))
    return np.empty((0, 2)) if outline is None else outline


def filled(outline: Points, shape: tuple[int, ...]) -> Pixels:
    """255 inside the outline and 0 outside."""
    inside = np.zeros(shape[:2], np.uint8)
    if len(outline):
        cv2.fillPoly(inside, [np.rint(outline).astype(np.int32)], 255)
    return inside
