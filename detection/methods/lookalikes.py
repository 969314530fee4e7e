"""The look-alike filter: `svm` or `bp-shape`, fitted to a team's reviews, judges lines that are already traced."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detection.measure.lines import Flags, Lines
from detection.methods.shapes.classifiers import Classifier, read_classifier
from detection.methods.shapes.features import FEATURES, line_features
from detection.results import Pixels, Points


def describe(image: Pixels, lines: list[Points], widths_px: Sequence[float]) -> NDArray[np.float64]:
    """(lines, FEATURES) for (m, 2) polylines in an RGB photo. A line's row does not depend on the other lines."""
    if len(lines) != len(widths_px):
        raise ValueError(f"{len(lines)} lines need as many widths, not {len(widths_px)}")
    if not lines:
        return np.empty((0, FEATURES))
    lines = [np.repeat(line, 2, axis=0) if len(line) == 1 else line for line in lines]
    joined = Lines(np.concatenate(lines, dtype=np.float64), np.array([len(line) for line in lines]))
    return line_features(image, joined, np.fmax(np.asarray(widths_px, np.float64), 1)).astype(np.float64)


def lookalike_scores(weights: Path, features: NDArray[np.floating]) -> Flags:
    """For each row of `describe`, whether the filter takes the line for a look-alike."""
    if not len(features):
        return np.zeros(0, bool)
    classifier, threshold = _read(weights, weights.stat().st_mtime_ns)
    return classifier.likelihood(np.asarray(features)) < threshold


@lru_cache(maxsize=16)
def _read(weights: Path, modified_ns: int) -> tuple[Classifier, float]:
    with np.load(weights) as arrays:
        return read_classifier(arrays), float(arrays["removes_below"])
