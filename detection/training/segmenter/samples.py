"""Fills an atlas with a recipe's photos and renders, and keeps the renders fresh, on all cores."""

import itertools
import multiprocessing
import os
import random
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import cv2
import torch

from detection.results import Pixels
from detection.training.segmenter.atlas import Atlas
from detection.training.segmenter.recipes import Recipe
from detection.training.segmenter.renders import render_sample
from detection.training.segmenter.sources import read_sample

_RENDERS_AHEAD = 64


@contextmanager
def open_atlas(
    recipe: Recipe, data: Path, *, device: torch.device, seed: int
) -> Iterator[tuple[Atlas, Callable[[], None]]]:
    """Yield the atlas, and a function to call after each step that swaps the oldest renders for new ones."""
    workers = max(1, (os.cpu_count() or 1) - 1)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        samples: list[Pixels] = []
        shares: list[float] = []
        for source in recipe.sources:
            photos = source.photos(data)
            for halved, part in (False, 1 - source.halved), (True, source.halved):
                samples += pool.map(partial(read_sample, drawing=source.drawing, halved=halved), photos, chunksize=8)
                shares += [source.share * part / len(photos)] * len(photos)

        renders = _ahead(_order_renders(pool, recipe, data, seed))
        slots = range(len(samples), len(samples) + recipe.renders_held)
        samples += [next(renders) for _ in slots]
        shares += [recipe.rendered_share / len(slots) for _ in slots]
        atlas = Atlas(samples, shares, device=device, seed=seed)
        del samples

        oldest = itertools.cycle(slots)
        due = 0.0

        def refresh() -> None:
            nonlocal due
            due += recipe.renders_per_step
            while slots and due >= 1:
                due -= 1
                atlas.put(next(oldest), next(renders))

        yield atlas, refresh


def _order_renders(pool: Executor, recipe: Recipe, data: Path, seed: int) -> Iterator[Future[Pixels]]:
    """Endless renders, in an order that depends on the seed alone."""
    rng = random.Random(seed)
    photos = {source: source.photos(data) for source in recipe.sources}
    odds = [source.drawn_on for source in recipe.sources]
    for number in itertools.count():
        if rng.random() < sum(odds):
            (source,) = rng.choices(recipe.sources, odds)
            yield pool.submit(render_sample, (seed, number), rng.choice(photos[source]), source.drawing)
        else:
            yield pool.submit(render_sample, (seed, number))


def _ahead(jobs: Iterator[Future[Pixels]]) -> Iterator[Pixels]:
    waiting = deque(itertools.islice(jobs, _RENDERS_AHEAD))
    for job in jobs:
        waiting.append(job)
        yield waiting.popleft().result()
