"""One photo, from pixels to findings. The workers and the `detect` command both come through here."""

import cv2
import numpy as np

from detection import methods
from detection.measure.cracks import measure_cracks
from detection.measure.quality import judge
from detection.results import Findings, Pixels


def analyse(image: Pixels, *, method: str = methods.DEFAULT_METHOD, threads: int = 1) -> Findings:
    """Find and measure the cracks in an upright (height, width, 3) RGB photo, on up to `threads` cores.

    A poor photo is searched like any other: its verdict says that finding nothing proves nothing.
    """
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise ValueError(f"a photo is (height, width, 3) of uint8, not {image.shape} of {image.dtype}")
    cv2.setNumThreads(threads)
    finder = methods.load(method, threads=threads)
    probability = finder.probability(image)
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
    cracks, areas, mask = measure_cracks(grey, probability, low=finder.low, high=finder.high, threads=threads)
    return Findings(
        width_px=image.shape[1],
        height_px=image.shape[0],
        quality=judge(grey),
        method=method,
        model_version=methods.version_of(methods.shipped_weights(method)),
        cracks=cracks,
        areas=areas,
        mask=mask,
    )
