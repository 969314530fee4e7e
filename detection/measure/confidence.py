"""How likely each traced line is to be a real crack: a logistic model, fitted by `fitting.confidence`."""

import numpy as np

from detection.measure import coefficients
from detection.measure.lines import Lines, Values, unit
from detection.measure.tracing import Tracing
from detection.results import Pixels

CHORD_REACH = 20  # traced points


def describe(tracing: Tracing, probability: Pixels) -> Values:
    """The (lines, features) that the model reads: how sure the method is, and how crooked the crack.

    A line borrows from its group, the lines that it touches: a faint branch of a sure crack is likely real.
    """
    lines, group = tracing.lines, tracing.group
    sureness = lines.mean(lines.read(probability) / 255)
    lengths_px = lines.lengths_px + 1
    group_px = np.bincount(group, lengths_px)[group]
    group_sureness, wander_px = (
        np.bincount(group, values * lengths_px)[group] / group_px for values in (sureness, _wander_px(lines))
    )
    return np.column_stack([_logit(sureness), _logit(group_sureness), np.log(wander_px + 0.1)])


def confidences(features: Values) -> Values:
    model = coefficients.load("confidence")
    return 1 / (1 + np.exp(-(features @ model["weights"] + model["bias"])))


def _wander_px(lines: Lines) -> Values:
    """How far each line strays from its own chords, on average. Joints and cables hardly do."""
    before, after = (lines.points.take(index, axis=0) for index in lines.neighbours(CHORD_REACH))
    chord, offset = unit(after - before), lines.points - before
    return lines.mean(np.abs(chord[:, 0] * offset[:, 1] - chord[:, 1] * offset[:, 0]))


def _logit(share: Values) -> Values:
    return np.log((share + 0.02) / (1.02 - share))
