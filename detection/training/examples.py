"""Labelled pictures for the trainers that learn from rows of features, and a resumable walk through them."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detection.results import Pixels
from detection.synthetic import random_sample
from detection.training.labelled import Mask, UnusableSetError, read_labelled, split_files
from detection.training.runs import Run

Example = Callable[[], tuple[Pixels, Mask]]

# Under DATA/open, each with n: every nth photo is read.
OPEN_FOLDERS = {
    "cracksc/train/images": 1,
    "sut/train/images": 1,
    "cracknj/train/images": 1,
    "uav/train/images": 1,
    "walls/train/images": 2,
    "masonry/train/images": 2,
    "lookalikes/train/images": 1,
    "patches/train/sound": 3,
}
RENDERS = 160
RENDER_PX = 320
READING_SHARE = 0.6  # of a run's time


def examples_of(photos: Sequence[Path]) -> list[Example]:
    return [partial(read_labelled, photo) for photo in photos]


def shipped_examples(data: Path, seed: int) -> list[Example]:
    def render(number: int) -> tuple[Pixels, Mask]:
        image, mask = random_sample(np.random.default_rng([seed, number]), RENDER_PX)
        return image, mask > 0

    examples: list[Example] = [partial(render, number) for number in range(RENDERS)]
    for folder, every in OPEN_FOLDERS.items():
        examples += examples_of(split_files(data / "open" / folder)[1][::every])
    return examples


def gather_rows(
    run: Run, examples: Sequence[Example], rows_of: Callable[[Pixels, Mask, np.random.Generator], NDArray]
) -> NDArray:
    """Every example's rows, with the examples in a seeded order. When time runs short, the rest are left unread."""
    if not examples:
        raise UnusableSetError("There are no photos to train on.")
    order = np.random.default_rng(run.seed).permutation(len(examples))
    kept = run.resume()
    done, rows = (int(kept["done"]), [kept["rows"]]) if kept else (0, [])
    deadline = time.monotonic() + 60 * run.minutes * READING_SHARE
    while done < len(order) and (not rows or time.monotonic() < deadline):
        image, mask = examples[order[done]]()
        rows.append(rows_of(image, mask, np.random.default_rng([run.seed, done])))
        done += 1
        run.report(READING_SHARE * done / len(order), f"Measured {done} of {len(order)} photos")
        run.keep(lambda: {"done": np.array(done), "rows": np.concatenate(rows)})  # noqa: B023
    return np.concatenate(rows)
