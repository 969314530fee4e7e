"""Calibrate confidence for the shipped segmenter: python -m detection.training.fitting.confidence DATA

Run it after every retraining. It reads the open photos that training held out, since the network is surer of the
ones it has seen. DATA is the folder that training reads.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression

from detection import methods
from detection.measure import coefficients, confidence
from detection.measure.coefficients import Coefficients
from detection.measure.lines import Flags, Lines
from detection.measure.selection import reported_lines
from detection.results import Pixels
from detection.training.labelled import read_mask, read_photo
from detection.training.segmenter.labels import distance_to
from detection.training.segmenter.recipes import SHIPPED

TOLERANCE_PX = 4
ZOOMS = (1.0, 1.5)  # the held-out photos are few and small, so each is also seen from closer


def is_real(lines: Lines, truth: Flags | None) -> Flags:
    """Whether most of each line lies on a labelled crack."""
    if truth is None or not truth.any():
        return np.zeros(len(lines), bool)
    return lines.mean(lines.read(distance_to(truth)) <= TOLERANCE_PX) >= 0.5


def fit(data: Path) -> Coefficients:
    finder = methods.load(threads=1)
    features, labels = [], []
    for image, truth in _held_out(data):
        probability = finder.probability(image)
        if tracing := reported_lines(probability, low=finder.low, high=finder.high):
            features.append(confidence.describe(tracing, probability))
            labels.append(is_real(tracing.lines, truth))
    model = LogisticRegression().fit(np.concatenate(features), np.concatenate(labels))
    return {"weights": model.coef_[0], "bias": model.intercept_}


def _held_out(data: Path) -> Iterator[tuple[Pixels, Flags | None]]:
    masked = [source for source in SHIPPED.sources if not (source.drawing.boxed or source.drawing.lane_only)]
    for photo in (photo for source in masked for photo in source.held_out(data)):
        image, truth = read_photo(photo), read_mask(photo)
        for zoom in ZOOMS:
            yield _zoomed(image, zoom), None if truth is None else _zoomed(truth * np.uint8(255), zoom) > 0


def _zoomed(image: Pixels, zoom: float) -> Pixels:
    return np.asarray(cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC), np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    coefficients.save("confidence", fit(parser.parse_args().data))


if __name__ == "__main__":
    main()
