"""Picks the cells to train on: mostly those that the last map got wrong, weighted so that they stand for all."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detection.methods.ga_nn.filters import Plane
from detection.training.ga_nn.examples import Example

_EASY = 0.012  # how often a cell with no error is drawn, beside a wholly wrong one
_MOST_SHARES = 5  # a photo gives at most this many times its even share of the rows


class Sample:
    """Priority sampling (Duffield, Lund and Thorup): each cell draws a key, and the smallest keys are kept."""

    def __init__(self, rows: int, photos: int, rng: Generator) -> None:
        self._rows, self._most, self._rng = rows, _MOST_SHARES * rows // photos + 1, rng
        self._inputs: list[NDArray] = []
        self._facts: list[NDArray] = []

    def add(self, example: Example, planes: list[Plane], logits: Plane | None) -> None:
        is_crack, cost = (part.ravel() for part in example.truth(planes[0].shape))
        chance = np.float32(0.02) if logits is None else 1 / (1 + np.exp(-logits.ravel()))
        priority = cost * (np.abs(chance - is_crack) + _EASY + 0.15 * is_crack)
        cells = np.flatnonzero(priority)
        keys, limit = self._rng.random(len(cells)) / priority[cells], np.inf
        if len(cells) > self._most:
            limit = np.partition(keys, self._most)[self._most]
            cells, keys = cells[keys < limit], keys[keys < limit]
        self._inputs.append(np.column_stack([plane.ravel()[cells] for plane in planes]))
        self._facts.append(np.array([keys, np.full(len(keys), limit), priority[cells], cost[cells], is_crack[cells]]))

    def rows(self) -> tuple[NDArray, NDArray, NDArray]:
        """Inputs, targets and row weights."""
        facts = np.hstack(self._facts)
        last = np.sort(facts[0])[: self._rows][-1]
        kept = facts[0] <= last
        _, limit, priority, cost, is_crack = facts[:, kept]
        weights = cost / np.minimum(1, priority * np.minimum(limit, last))
        return np.vstack(self._inputs)[kept], is_crack.astype(np.float32), weights
