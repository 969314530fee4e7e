"""How likely each traced line is to be a real crack: a logistic model, fitted by `fitting.confidence`."""

import numpy as np

from detection.measure import coefficients
from detection.measure.lines import Values
from detection.measure.tracing import Tracing
from detection.results import Pixels


def describe(tracing: Tracing, probability: Pixels) -> Values:
    """The (lines, features) that the model reads: how sure the method is, and over what length."""
    lines, group = tracing.lines, tracing.group
    sureness = lines.mean(lines.read(probability) / 255)
    lengths_px = lines.lengths_px + 1
    group_px = np.bincount(group, lengths_px)[group]
    group_sureness = np.bincount(group, sureness * lengths_px)[group] / group_px
    return np.column_stack([_logit(sureness), _logit(group_sureness), np.log(lengths_px), np.log(group_px)])


def confidences(features: Values) -> Values:
    model = coefficients.load("confidence")
    return 1 / (1 + np.exp(-(features @ model["weights"] + model["bias"])))


def _logit(share: Values) -> Values:
    return np.log((share + 0.02) / (1.02 - share))
