"""Least-squares training of a perceptron, by Levenberg and Marquardt's damped Gauss-Newton steps."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from detection.methods.perceptron import ACTIVATIONS, Floats, Perceptron

CHUNK_ROWS = 2048
MOST_DAMPING = 1e8  # where even so short a step does not help, the error is at a minimum


def levenberg_marquardt(
    network: Perceptron,
    inputs: Floats,
    targets: Floats,
    *,
    most_steps: int,
    goal: float = 0.0,
    row_weights: Floats | None = None,
    decay: float = 0.0,
    damping: float = 0.01,
    on_step: Callable[[int, Perceptron, float], bool | None] = lambda step, network, error: None,
) -> tuple[Perceptron, list[float]]:
    """Return the trained network, and its mean squared error at the start and after each step.

    `targets` is (n,) or (n, outputs). What is minimised is that error plus `decay` times the sum of the squared
    weights, biases apart. `on_step` gets the steps done, the network and its error, and returns True to stop early.
    """
    targets = targets.reshape(len(inputs), -1)
    shares = np.ones(len(inputs)) if row_weights is None else np.asarray(row_weights, np.float64)
    shares = shares / (shares.sum() * targets.shape[1])
    penalty = decay * ~network.is_bias

    def error_and_cost(tried: Perceptron) -> tuple[float, float]:
        error = float(shares @ np.square(tried(inputs) - targets).sum(axis=1))
        return error, error + float(penalty @ tried.parameters**2)

    error, cost = error_and_cost(network)
    errors = [error]
    while len(errors) <= most_steps and errors[-1] > goal:
        curvature, gradient = _normal_equations(network, inputs, targets, shares)
        gradient += penalty * network.parameters
        while damping <= MOST_DAMPING:
            tried = network.with_parameters(
                network.parameters - _solve(curvature + np.diag(penalty + damping), gradient)
            )
            error, tried_cost = error_and_cost(tried)
            if tried_cost < cost:
                break
            damping *= 4
        else:
            break
        network, cost, damping = tried, tried_cost, max(damping / 4, 1e-10)
        errors.append(error)
        if on_step(len(errors) - 1, network, error):
            break
    return network, errors


def _solve(matrix: Floats, vector: Floats) -> Floats:
    """No step at all where rounding has left the matrix indefinite, so that the damping rises."""
    try:
        return linalg.cho_solve(linalg.cho_factor(matrix), vector)
    except linalg.LinAlgError:
        return np.zeros_like(vector)


def _normal_equations(network: Perceptron, inputs: Floats, targets: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """J'J and J'r, where r holds the weighted residuals and J their derivatives by the parameters."""
    first, second = network.layers
    count, outputs = len(network.parameters), second.shape[1]
    curvature, gradient = np.zeros((count, count)), np.zeros(count)
    for start in range(0, len(inputs), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        hidden, answers = network.activations(inputs[rows])
        root = np.sqrt(shares[rows, None]).astype(hidden.dtype)
        output_slope, hidden_slope = (
            root * ACTIVATIONS[network.output][1](answers),
            ACTIVATIONS[network.hidden][1](hidden),
        )
        ones = np.ones_like(root)
        standard = np.hstack([((inputs[rows] - network.mean) / network.spread).astype(hidden.dtype), ones])
        for unit in range(outputs):
            slope = output_slope[:, unit, None]
            back = slope * hidden_slope * second[:-1, unit].astype(hidden.dtype)
            jacobian = np.zeros((len(hidden), count), hidden.dtype)
            jacobian[:, : first.size] = (standard[:, :, None] * back[:, None, :]).reshape(len(hidden), -1)
            jacobian[:, first.size + unit :: outputs] = slope * np.hstack([hidden, ones])
            curvature += jacobian.T @ jacobian
            gradient += jacobian.T @ (root[:, 0] * (answers[:, unit] - targets[rows, unit])).astype(hidden.dtype)
    return curvature, gradient
