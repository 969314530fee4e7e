"""The methods that ga-nn's paper compares it with. The paper only names them, so these are the textbook forms."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.naive_bayes import GaussianNB

from detection.methods.ga_nn.features import neighbourhood
from detection.methods.perceptron import Perceptron
from detection.results import Pixels
from detection.training.backpropagation import PLAIN, back_propagate

Mapper = Callable[[Pixels], Pixels]  # from a photo to a map that is high on cracks

GROUPS = 50
GROUP_ROWS = 400


def back_propagated(
    start: Perceptron, inputs: NDArray, targets: NDArray, weights: NDArray, rng: np.random.Generator, *, passes: int
) -> tuple[Perceptron, list[float]]:
    """The same start weights under a sigmoid output, and gradient descent on small groups of samples."""
    rows = rng.choice(len(inputs), GROUPS * GROUP_ROWS, p=weights / weights.sum())
    network = replace(start, output="sigmoid")
    return back_propagate(network, inputs[rows], targets[rows, None], [GROUP_ROWS] * GROUPS, PLAIN, most_passes=passes)


def bayes(inputs: NDArray, targets: NDArray, weights: NDArray) -> Mapper:
    """Gaussian naive Bayes. The map holds log odds, since its probabilities crowd at 0 and 1."""
    model = GaussianNB().fit(inputs, targets, sample_weight=weights)

    def mapper(image: Pixels) -> Pixels:
        sound, crack = model.predict_joint_log_proba(np.array([plane.ravel() for plane in neighbourhood(image)]).T).T
        return (128 + 8 * (crack - sound)).clip(0, 255).astype(np.uint8).reshape(image.shape[:2])

    return mapper


def darkness(image: Pixels) -> Pixels:
    """For region growing: tracing seeds at the darkest pixels, and grows through those that are dark enough."""
    return np.asarray(cv2.convertScaleAbs(1 - neighbourhood(image)[4], alpha=255), np.uint8)
