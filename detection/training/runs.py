"""What every trainer is given: where to write, a seed, a time limit, and ways to show and keep its progress."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

State = dict[str, NDArray]

SAVE_EVERY_S = 20


@dataclass
class Run:
    method: str
    out: Path  # the weights file
    seed: int = 0
    minutes: float = math.inf  # a trainer that would take longer takes fewer steps
    device: str = "cpu"
    report: Callable[[float, str], None] = lambda share, text: None  # the share done, and what is going on
    identity: str = field(default="run", init=False)  # of what is being learnt
    _saved_at: float = field(default_factory=time.monotonic, init=False)

    @property
    def checkpoint(self) -> Path:
        return self.out.with_name(f"{self.out.name}.{self.identity}.checkpoint")

    def resume(self) -> State | None:
        """What an interrupted run last kept."""
        if not self.checkpoint.exists():
            return None
        with np.load(self.checkpoint) as stored:
            return dict(stored)

    def keep(self, state: Callable[[], State]) -> None:
        """Call after each step. Now and then it writes `state()`, whole or not at all."""
        if time.monotonic() - self._saved_at < SAVE_EVERY_S:
            return
        part = self.checkpoint.with_suffix(".part")
        with part.open("wb") as file:
            np.savez(file, allow_pickle=False, **state())
        part.replace(self.checkpoint)
        self._saved_at = time.monotonic()


def rate_share(progress: float, *, warm_up: float) -> float:
    """Of the full learning rate: it rises over the share `warm_up` of the run, and falls along a cosine."""
    return min(progress / warm_up + 0.01, 1) * (1 + math.cos(math.pi * progress)) / 2
