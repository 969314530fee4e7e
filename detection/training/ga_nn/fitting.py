"""Trains the passes one after another, each in one or more rounds of sampling and Levenberg-Marquardt."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detection.methods.ga_nn import GaNn, logits, packed, unpacked
from detection.methods.ga_nn.features import FEATURES, context
from detection.methods.ga_nn.filters import Plane
from detection.methods.perceptron import Perceptron
from detection.training.ga_nn.evolution import evolved
from detection.training.ga_nn.examples import Example
from detection.training.ga_nn.sampling import Sample
from detection.training.levenberg_marquardt import levenberg_marquardt
from detection.training.runs import Run

_FITNESS_ROWS = 1000
_GOAL = 1e-5
_PX2_A_MINUTE = 40_000_000  # looking through this much in every round takes about half a minute


@dataclass(frozen=True)
class Form:
    features: str
    hidden_units: int
    output: str
    rounds: tuple[int, ...]  # the pass that each round trains; a repeat learns from the mistakes of the round before
    rows: int
    steps: int  # in each round
    within: float = 1.0
    generations: int = 100
    decay: float = 0.0
    damping: float = 0.01
    low: int = 128
    high: int = 128


def fit(run: Run, form: Form, examples: list[Example], start: tuple[Perceptron, ...] = ()) -> GaNn:
    """Train from the passes in `start`, or else from what the genetic algorithm picks."""
    began = time.monotonic()
    area_px2 = sum(example.labels.size for example in examples)
    examples = examples[:: 1 + int(area_px2 / max(run.minutes * _PX2_A_MINUTE, _PX2_A_MINUTE / 10))]
    finished = list(unpacked(run.resume() or {}))
    passes = dict(enumerate(start))
    before: list[Plane | None] = [None] * len(examples)  # each example's map from the pass before this one
    for number, index in enumerate(form.rounds):
        rng = np.random.default_rng([run.seed, number])
        stage = f"Round {number + 1} of {len(form.rounds)}"
        sample = Sample(form.rows, len(examples), rng)
        for at, example in enumerate(examples):
            run.report((number + 0.4 * at / len(examples)) / len(form.rounds), f"{stage}: choosing pixels")
            planes = FEATURES[form.features](example.image)
            if index and index != form.rounds[number - 1]:
                before[at] = logits(passes[index - 1], _with_context(planes, before[at]))
            planes = _with_context(planes, before[at])
            sample.add(example, planes, logits(passes[index], planes) if index in passes else before[at])
            run.keep(lambda: packed(tuple(finished)))

        def on_step(step: int, _network: Perceptron, error: float, number: int = number, stage: str = stage) -> bool:
            run.report((number + 0.4 + 0.6 * step / form.steps) / len(form.rounds), f"{stage}: error {error:.5f}")
            run.keep(lambda: packed(tuple(finished)))
            return time.monotonic() - began > 60 * run.minutes * (number + 1) / len(form.rounds)

        if number == len(finished):
            inputs, targets, weights = sample.rows()
            network = passes.get(index) or first_network(form, inputs, targets, rng)
            finished.append(refined(network, form, inputs, targets, weights, on_step)[0])
        passes[index] = finished[number]
    return GaNn(form.features, tuple(passes.values()), form.low, form.high)


def first_network(form: Form, inputs: NDArray, targets: NDArray, rng: Generator) -> Perceptron:
    network = Perceptron.random(inputs, form.hidden_units, 1, rng, within=form.within, output=form.output)
    if not form.generations:
        return network
    rows = rng.choice(len(inputs), _FITNESS_ROWS)
    return evolved(network, inputs[rows], targets[rows], rng, generations=form.generations, within=form.within)


def refined(
    network: Perceptron,
    form: Form,
    inputs: NDArray,
    targets: NDArray,
    weights: NDArray,
    on_step: Callable[[int, Perceptron, float], bool] = lambda step, network, error: False,
) -> tuple[Perceptron, list[float]]:
    return levenberg_marquardt(
        network,
        inputs,
        targets,
        row_weights=weights,
        most_steps=form.steps,
        goal=_GOAL,
        decay=form.decay,
        damping=form.damping,
        on_step=on_step,
    )


def _with_context(planes: list[Plane], before: Plane | None) -> list[Plane]:
    return planes if before is None else planes + context(before)
