"""A surface's grain: the specks that tell one spot from another, as joints, grooves and paint do not."""

import cv2
import numpy as np

_BOLD = 3.5  # times the contrast around
_BLANK = 0.12  # grey levels
_PEAK = 2.5  # times the spectrum around
_WIDEST_PITCH_PX = 40


def separate(grey: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The float image without any grooves, its specks, and which of the `wanted` blocks of 4 by 4 show only those."""
    specks, contrast = _specks(grey)
    flat = _without_grooves(grey)
    flat_specks, flat_contrast = _specks(flat)
    if flat_contrast.mean() > 0.9 * contrast.mean() or not _runs_one_way(specks - flat_specks):
        return grey, specks, _unmarked(contrast, wanted)
    # Cutting the spectrum leaves ripples, which two different spots would share.
    is_calmer = cv2.blur(flat_contrast, (3, 3)) < cv2.blur(contrast, (3, 3))
    return flat, flat_specks, _unmarked(flat_contrast, wanted & is_calmer)


def _specks(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    specks = cv2.GaussianBlur(grey, (0, 0), 0.9) - cv2.GaussianBlur(grey, (0, 0), 2)
    return specks, cv2.resize(np.abs(specks), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def _runs_one_way(pattern: np.ndarray) -> bool:
    """What is left of grooves fits anywhere along them, and is rejected for that. What is left of a grid would pass."""
    slopes = np.array([cv2.Sobel(pattern, cv2.CV_32F, *order).ravel() for order in ((1, 0), (0, 1))])
    weak, strong = np.linalg.eigvalsh(slopes @ slopes.T)
    return bool(weak < 0.1 * strong)


def _unmarked(contrast: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    even = cv2.blur(contrast, (3, 3))
    textured = wanted & (even > _BLANK)
    if not textured.any():
        return textured
    around = cv2.morphologyEx(even, cv2.MORPH_OPEN, np.ones((11, 11), np.uint8))
    bold = (contrast > _BOLD * np.maximum(around, np.quantile(contrast[textured], 0.4))).astype(np.uint8)
    return textured & (cv2.dilate(bold, np.ones((3, 3), np.uint8)) == 0)


def _without_grooves(grey: np.ndarray) -> np.ndarray:
    """A regular pattern drowns the grain. It stands out of the spectrum as peaks, which are cut off."""
    height, width = grey.shape
    margins = [(16, cv2.getOptimalDFTSize(side + 32) - side - 16) for side in grey.shape]
    level = np.float32(grey.mean())
    spectrum = np.fft.rfft2(np.pad(grey - level, margins, mode="linear_ramp"))
    strength = cv2.blur(np.abs(spectrum).astype(np.float32), (3, 3)) + 1
    ceiling = _PEAK * np.exp(cv2.blur(np.log(strength), (21, 21)))
    is_peak = (strength > ceiling) & (np.hypot(*_frequencies(spectrum.shape)) > 1 / _WIDEST_PITCH_PX)
    spectrum[is_peak] *= ceiling[is_peak] / strength[is_peak] / _PEAK
    padded = np.fft.irfft2(spectrum, (height + sum(margins[0]), width + sum(margins[1])))
    return (padded[16 : 16 + height, 16 : 16 + width] + level).astype(np.float32)


def _frequencies(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    return np.fft.fftfreq(shape[0]).astype(np.float32)[:, None], np.linspace(0, 0.5, shape[1], dtype=np.float32)
