"""Back-propagation for a tanh-sigmoid perceptron: plain, and with the improvements of the `bp-region` paper.

Our reading. A pass visits every group in turn and steps once along its mean gradient: the paper finishes one group
before it starts the next, and a network trained so forgets the earlier ones. The slope `a` of `tanh(a x)` is folded
into the hidden layer's weights, which scales them by `a` and their rate by its square.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from detection.methods.perceptron import Floats, Perceptron

RATE_GAIN = 0.5
RESET_ABOVE = 0.001  # a rise in the error
RATE_RANGE = (0.001, 0.999)


@dataclass(frozen=True)
class Rule:
    rates: tuple[float, float] = (0.5, 0.5)  # of the hidden layer and of the output layer
    adaptive: bool = False  # the rates follow the error's change
    composite: bool = False  # the paper's error function
    slopes: tuple[float, ...] = (1.0,)
    momentum: float = 0.0
    decay: float = 0.0


PLAIN = Rule()
PAPER = Rule(adaptive=True, composite=True, slopes=(0.5, 1.0, 3.0))
# The composite error pulls every answer towards sound, and on a large set it ends with no defect found at all.
SHIPPED = Rule(adaptive=True, momentum=0.8)


def back_propagate(
    start: Perceptron,
    inputs: Floats,
    targets: Floats,
    group_sizes: Sequence[int],
    rule: Rule,
    *,
    most_passes: int,
    goal: float = 0.0,
    on_pass: Callable[[int], bool | None] = lambda passes: None,
) -> tuple[Perceptron, list[float]]:
    """The network of the best slope, and its mean squared error at the start and after each pass.

    `on_pass` gets the passes done, and returns True to stop early.
    """
    rows = np.column_stack([(inputs - start.mean) / start.spread, np.ones(len(inputs))])
    cuts = np.cumsum(group_sizes)[:-1]
    groups = list(zip(np.split(rows, cuts), np.split(targets, cuts), strict=True))

    def train(slope: float) -> tuple[Perceptron, list[float]]:
        network = start.with_parameters(start.parameters.copy())
        network.layers[0][:] *= slope
        velocity, penalty = np.zeros_like(network.parameters), rule.decay * ~network.is_bias
        rates, blend = np.array(rule.rates), 1.0
        errors = [float(np.mean((network(inputs) - targets) ** 2))]
        while len(errors) <= most_passes and errors[-1] > goal and not on_pass(len(errors) - 1):
            steps = np.repeat(rates * (slope**2, 1), [layer.size for layer in network.layers])
            for group in groups:
                velocity = rule.momentum * velocity + _descent(network, *group, blend) - penalty * network.parameters
                network.parameters[:] += steps * velocity
            error = max(float(np.mean((network(inputs) - targets) ** 2)), 1e-12)
            change = error - errors[-1]
            errors.append(error)
            if rule.composite:
                blend = math.exp(-abs(change) / error**2)
            if rule.adaptive:
                rates = (
                    np.array(rule.rates)
                    if change > RESET_ABOVE
                    else (rates - RATE_GAIN * change / error).clip(*RATE_RANGE)
                )
        return network, errors

    return min(map(train, rule.slopes), key=lambda result: (max(result[1][-1], goal), len(result[1])))


def _descent(network: Perceptron, rows: Floats, targets: Floats, blend: float) -> Floats:
    """Minus the gradient of `blend * E + (1 - blend) * sum(y * e)`, for standardised rows that end in 1."""
    first, second = network.layers
    hidden = np.tanh(rows @ first)
    answers = expit(hidden @ second[:-1] + second[-1])
    delta = (targets - blend * answers) * answers * (1 - answers) / len(rows)
    back = delta @ second[:-1].T * (1 - hidden * hidden)
    return np.concatenate([(rows.T @ back).ravel(), (hidden.T @ delta).ravel(), delta.sum(axis=0)])
