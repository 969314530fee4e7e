"""The dark lines in a picture, whatever they are, each with the features that a classifier judges it by."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from detection.measure.lines import Lines, Values
from detection.measure.regions import find_regions
from detection.measure.skeleton import skeleton_of
from detection.measure.tracing import trace
from detection.methods.shapes.features import FEATURES, PAPER_FEATURES, line_features
from detection.methods.valleys import pyramid, salience
from detection.results import Pixels

CANDIDATE_FEATURES = FEATURES + 4
LEVELS = 4
SHORTEST_PX = 16  # at the line's own level
FEWEST_PIXELS = 30
_UNIT = 32  # grey levels to one of salience
LOW, HIGH = 1.1, 1.7


@dataclass(frozen=True)
class Candidates:
    """The lines found at one size of the picture. Geometry is in the pixels of the full picture."""

    lines: Lines
    scale: int  # pixels of the picture to one of the level
    prominence: Values  # how much of the picture's attention each line draws
    features: Values


def find_candidates(image: Pixels, *, paper: bool = False) -> Iterator[Candidates]:
    """The paper thresholds the median-filtered grey. We follow valleys at four sizes, and measure more."""
    for level, picture in enumerate(pyramid(image, 1 if paper else LEVELS)):
        grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
        scaled = cv2.convertScaleAbs(_darkness(grey) if paper else salience(grey), alpha=_UNIT)
        strength = _without_specks(np.asarray(scaled, np.uint8))
        tracing = trace(skeleton_of(find_regions(strength, low=round(LOW * _UNIT), high=round(HIGH * _UNIT))))
        if tracing is None or not (kept := tracing.lines.lengths_px >= (0 if paper else SHORTEST_PX)).any():
            continue
        lines, scale = tracing.lines.only(kept[tracing.lines.owner]), 2**level
        features = line_features(picture, lines, 2 * tracing.lines.mean(tracing.radius_px)[kept])
        standing = lines.mean(lines.read(strength)) / _UNIT
        prominence = standing * lines.lengths_px
        joined_px = np.bincount(tracing.group, tracing.lines.lengths_px)[tracing.group[kept]]
        clutter = lines.mean(lines.read(cv2.blur(np.minimum(strength, 1) * np.uint8(255), (65, 65))))
        context = [np.full(len(lines), level), np.log(standing + 0.5), np.log(joined_px.clip(8, 600)), np.sqrt(clutter)]
        features = features[:, :PAPER_FEATURES] if paper else np.column_stack([features, *context])
        yield Candidates(
            Lines((lines.points + 0.5) * scale - 0.5, lines.counts), scale, prominence * scale**0.5, features
        )


def _darkness(grey: Pixels) -> Values:
    """How many standard deviations each pixel lies below the mean of the 128 px round it."""
    smooth = cv2.medianBlur(grey, 3).astype(np.float32)
    below = cv2.blur(smooth, (129, 129)) - smooth
    return np.maximum(below, 0) / np.sqrt(cv2.blur(below * below, (129, 129)).clip(min=4))


def _without_specks(strength: Pixels) -> Pixels:
    """Tracing takes the time, so it is not given what is too small to be a line."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((strength >= round(LOW * _UNIT)).view(np.uint8))
    kept = stats[:, cv2.CC_STAT_AREA] >= FEWEST_PIXELS
    kept[0] = False
    return strength * kept[np.asarray(labels, np.int32)]
