import numpy as np
import pytest

from detection.methods.perceptron import Perceptron
from detection.training.levenberg_marquardt import CHUNK_ROWS, levenberg_marquardt


@pytest.mark.parametrize(("hidden", "output", "outputs"), [("tanh", "linear", 1), ("sigmoid", "sigmoid", 2)])
def test_it_recovers_another_network_from_its_answers(hidden: str, output: str, outputs: int) -> None:
    rng = np.random.default_rng(0)
    inputs = rng.normal(50, 20, (CHUNK_ROWS + 100, 3))
    teacher, pupil = (Perceptron.random(inputs, units, outputs, rng, hidden=hidden, output=output) for units in (3, 6))
    trained, errors = levenberg_marquardt(pupil, inputs, teacher(inputs), most_steps=200, goal=1e-7)
    assert errors[-1] <= 1e-7 < errors[-2]
    assert errors == sorted(errors, reverse=True)
    assert np.allclose(Perceptron.from_arrays(trained.arrays())(inputs), teacher(inputs), atol=0.01)


def test_row_weights_settle_a_contradiction() -> None:
    inputs = np.ones((2, 1))
    start = Perceptron.random(inputs, 2, 1, np.random.default_rng(0))
    trained, _ = levenberg_marquardt(start, inputs, np.array([0.0, 1]), row_weights=np.array([1.0, 3]), most_steps=50)
    assert trained(inputs)[0, 0] == pytest.approx(0.75, abs=1e-3)


def test_decay_shrinks_the_weights_and_the_callback_can_stop_the_run() -> None:
    rng = np.random.default_rng(0)
    inputs, targets = rng.normal(size=(40, 2)), rng.normal(size=40)
    start = Perceptron.random(inputs, 5, 1, rng)
    free, held = (levenberg_marquardt(start, inputs, targets, most_steps=30, decay=decay)[0] for decay in (0, 0.05))
    assert np.abs(held.parameters[~held.is_bias]).sum() < np.abs(free.parameters[~free.is_bias]).sum() / 3
    assert len(levenberg_marquardt(start, inputs, targets, most_steps=30, on_step=lambda step, *_: step == 3)[1]) == 4
