"""The last steps of training a small classifier: its two thresholds, and its file."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_curve

from detection.measure.lines import Flags
from detection.methods.perceptron import Floats
from detection.training.runs import Run


def choose_thresholds(likelihoods: Floats, is_crack: Flags, *, recall_weight: float) -> Floats:
    """`low` and `high`, of 255: at the best F1, and at the best F where recall has this weight beside precision."""
    precision, recall, cuts = precision_recall_curve(is_crack, likelihoods)
    best = [(precision * recall / (weight * precision + recall + 1e-9))[:-1].argmax() for weight in (1, recall_weight)]
    # Midway to the next likelihood down, which matters where the two kinds lie far apart.
    midway = (cuts + np.append(0, cuts[:-1])) / 2
    return np.sort(np.floor(255 * midway[best]).clip(1, 254))


def write_weights(run: Run, **arrays: NDArray) -> None:
    with run.out.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
