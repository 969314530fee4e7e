"""Trains `bp-region` on boxes of every size and shape, drawn at random in labelled photos."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from detection.measure.lines import Flags
from detection.methods.box_features import FEATURES, box_features
from detection.methods.perceptron import Floats, Perceptron
from detection.methods.regions import BOX_PX, defect_likelihood
from detection.results import Pixels
from detection.training.backpropagation import SHIPPED, back_propagate
from detection.training.examples import READING_SHARE, Example, examples_of, gather_rows, shipped_examples
from detection.training.labelled import Mask, UnusableSetError
from detection.training.runs import Run
from detection.training.weights import choose_thresholds, write_weights

HIDDEN_UNITS = 15
DEFECT, SOUND = 0.0001, 0.9999
GROUP_ROWS = 95
MOST_PASSES = 500
MOST_STEPS = 40_000
RATES = (0.1, 0.1)  # lower than the paper's six groups need: over hundreds of groups, long steps never settle
DECAY = 1.0  # divided by the number of boxes
BOXES = 30_000
BOXES_A_PHOTO = (16, 200)
FEWEST_BOXES = 20  # of each kind
SIDES_PX = (8, 1024)
GRID_SHARE = 0.35  # of the boxes are the size that the grid uses
AIMED_SHARE = 0.65  # of a cracked photo's boxes are put on a crack
CLEARANCE_PX = 6  # between a sound box and any crack


def train(run: Run, photos: list[Path]) -> None:
    _train(run, examples_of(photos))


def train_shipped(run: Run, data: Path) -> None:
    _train(run, shipped_examples(data, run.seed))


def random_boxes(image: Pixels, mask: Mask, rng: np.random.Generator, tries: int) -> Iterator[tuple[Pixels, bool]]:
    """Grey boxes, and whether each holds a crack. Those that only graze one are left out."""
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
    on_crack, shape = np.argwhere(mask), np.array(mask.shape)
    for _ in range(tries):
        sides = np.exp(
            rng.uniform(*np.log([SIDES_PX[0], min(1.5 * shape.max() + 8, SIDES_PX[1])])) + rng.normal(0, 0.45, 2)
        )
        size = np.minimum(BOX_PX if rng.random() < GRID_SHARE else sides.clip(*SIDES_PX).astype(int), shape)
        corner = rng.integers(shape - size + 1)
        if len(on_crack) and rng.random() < AIMED_SHARE:
            corner = (rng.choice(on_crack) - size * rng.uniform(0.2, 0.8, 2)).astype(int).clip(0, shape - size)
        (top, left), (bottom, right) = corner, corner + size
        inside = mask[top:bottom, left:right]
        span_px = max(inside.any(axis=0).sum(), inside.any(axis=1).sum())
        above, before = (corner - CLEARANCE_PX).clip(min=0)
        if span_px >= min(0.6 * size.min(), 100) and inside.mean() < 0.7:
            yield grey[top:bottom, left:right], True
        elif not mask[above : bottom + CLEARANCE_PX, before : right + CLEARANCE_PX].any():
            yield grey[top:bottom, left:right], False


def start_network(features: Floats, rng: np.random.Generator) -> Perceptron:
    return Perceptron.random(features, HIDDEN_UNITS, 2, rng, within=0.5, output="sigmoid")


def targets_of(is_crack: Flags) -> Floats:
    return np.where(is_crack, DEFECT, SOUND)[:, None].repeat(2, axis=1)


def _train(run: Run, examples: list[Example]) -> None:
    tries = int(np.clip(BOXES // max(len(examples), 1), *BOXES_A_PHOTO))

    def rows_of(image: Pixels, mask: Mask, rng: np.random.Generator) -> Floats:
        rows = [[is_crack, *box_features(box)] for box, is_crack in random_boxes(image, mask, rng, tries)]
        return np.array(rows, np.float32).reshape(-1, 1 + FEATURES)

    rows = gather_rows(run, examples, rows_of)
    is_crack, features = rows[:, 0] > 0, rows[:, 1:].astype(np.float64)
    if min(is_crack.sum(), (~is_crack).sum()) < FEWEST_BOXES:
        raise UnusableSetError(
            f"The photos give {is_crack.sum()} boxes round marked cracks and {(~is_crack).sum()} on sound surface. "
            f"{run.method} needs {FEWEST_BOXES} of each."
        )
    network = _fit(run, features, is_crack)
    write_weights(
        run,
        thresholds=choose_thresholds(defect_likelihood(network, features), is_crack, recall_weight=0.1),
        **network.arrays(),
    )


def _fit(run: Run, features: Floats, is_crack: Flags) -> Perceptron:
    rng = np.random.default_rng(run.seed)
    order = rng.permutation(len(features))
    sizes = [len(group) for group in np.array_split(order, -(-len(order) // GROUP_ROWS))]
    passes = min(MOST_PASSES, MOST_STEPS // len(sizes) + 1)
    deadline = time.monotonic() + 60 * run.minutes * (1 - READING_SHARE)

    def on_pass(done: int) -> bool:
        run.report(READING_SHARE + (1 - READING_SHARE) * done / passes, f"Pass {done + 1} of {passes}")
        return done > 0 and time.monotonic() > deadline

    rule = replace(SHIPPED, rates=RATES, decay=DECAY / len(order))
    start, targets = start_network(features, rng), targets_of(is_crack[order])
    return back_propagate(start, features[order], targets, sizes, rule, most_passes=passes, on_pass=on_pass)[0]
