"""How likely each traced line is to be a real crack: a logistic model, fitted by `training.fitting.confidence`."""

import numpy as np

from detection.measure import coefficients
from detection.measure.lines import Values
from detection.measure.tracing import Tracing
from detection.results import Pixels


def describe(tracing: Tracing, probability: Pixels) -> Values:
    """The (lines, 2) features: how sure the method is along each line, and along all the lines that it touches.

    The second is there because a faint branch of a sure crack is likely real.
    """
    lines, group = tracing.lines, tracing.group
    sureness = lines.mean(lines.read(probability) / 255)
    lengths_px = lines.lengths_px + 1
    group_sureness = np.bincount(group, sureness * lengths_px)[group] / np.bincount(group, lengths_px)[group]
    shares = np.column_stack([sureness, group_sureness])
    return np.log((shares + 0.02) / (1.02 - shares))


def confidences(features: Values) -> Values:
    model = coefficients.load("confidence")
    return 1 / (1 + np.exp(-(features @ model["weights"] + model["bias"])))
