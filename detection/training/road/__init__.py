"""Trains the road finder: the shipped weights from nothing, or a team's own from the shipped ones."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detection import methods
from detection.methods.perceptron import Perceptron
from detection.methods.road import RoadFinder
from detection.methods.road.blocks import FEATURES, at_working_size, block_means
from detection.results import Pixels
from detection.synthetic import random_sample
from detection.training.labelled import UnusableSetError, files_in, label_path, read_labelled, read_photo
from detection.training.levenberg_marquardt import levenberg_marquardt
from detection.training.road.frames import OTHER, PAVEMENT, highway, model_labels, street, with_label
from detection.training.road.views import view
from detection.training.runs import Run

GOAL = 0.001
_STREETS = ("udac_straight_lines1_1", "udac_test2_1", "udac_test3_1", "udac_test4_1", "udac_test6_1")
_BLOCKS_A_VIEW = 40  # of each kind


@dataclass(frozen=True)
class Form:
    features: str
    edges: str
    hidden_units: int
    views: int
    steps: int
    threshold: float = 0.5
    decay: float = 0.0
    damping: float = 0.01


PAPER = Form("texture", "regression", 12, views=200, steps=8000)
SHIPPED = Form("colour", "cuts", 18, views=1600, steps=30, threshold=0.62, decay=3e-5)
FURTHER = replace(SHIPPED, views=300, steps=10, damping=0.1)


def train(run: Run, photos: list[Path]) -> None:
    frames = []
    for index in np.random.default_rng(run.seed).permutation(len(photos))[: FURTHER.views]:
        run.report(0, "Reading photos")
        if label_path(photos[index], "road"):
            image, road = read_labelled(photos[index], "road")
            frames.append(at_working_size(np.dstack([image, road * np.uint8(PAVEMENT)])))
    if not frames:
        raise UnusableSetError("None of the photos has a mask in the folder road.")
    start = RoadFinder.read(methods.shipped_weights(methods.ROAD_FINDER)).network
    fit(run, FURTHER, *labelled_blocks(run, FURTHER, frames, []), start)[0].write(run.out)


def train_shipped(run: Run, data: Path) -> None:
    frames, scenery = shipped_frames(run, data, files_in(data / "open/highways/train/images"))
    fit(run, SHIPPED, *labelled_blocks(run, SHIPPED, frames, scenery))[0].write(run.out)


def shipped_frames(run: Run, data: Path, highways: list[Path]) -> tuple[list[Pixels], list[Pixels]]:
    """Frames to learn from, and scenery to set them in."""

    def some(folder: str, count: int) -> list[Path]:
        run.report(0, "Reading photos")
        photos = files_in(data / "open" / folder)
        return photos[:: max(1, len(photos) // count)][:count]

    close_ups = some("cracksc/train/images", 36) + some("sut/train/images", 5) + some("cracknj/train/images", 5)
    close_ups += some("patches/train/crack", 24) + some("uav/train/images", 4)
    frames = [with_label(read_photo(photo), PAVEMENT) for photo in close_ups]
    rng = np.random.default_rng(run.seed)
    frames += [with_label(random_sample(rng, 384)[0], PAVEMENT) for _ in range(24)]
    frames += [*map(street, some("patterns/train/images", 26)), *map(highway, highways), *map(highway, highways)]
    lookalikes = data / "open/lookalikes/train/images"
    frames += [street(lookalikes / f"{stem}.jpg") for stem in _STREETS]
    scenery = [with_label(read_photo(lookalikes / f"{stem}.jpg"), OTHER) for (stem,) in model_labels("scenery.txt")]
    return frames + scenery[::3], scenery


def labelled_blocks(run: Run, form: Form, frames: list[Pixels], scenery: list[Pixels]) -> tuple[NDArray, NDArray]:
    """The features of blocks that lie wholly on one label, and 1 for those that are pavement."""
    if kept := run.resume():
        return kept["inputs"], kept["targets"]
    rng, inputs, targets = np.random.default_rng(run.seed), [], []
    ends_at = time.monotonic() + 40 * run.minutes
    for number, index in enumerate(np.resize(rng.permutation(len(frames)), form.views)):
        run.report(0.7 * number / form.views, "Describing blocks")
        frame = view(frames[index], rng, scenery)
        blocks, labels = FEATURES[form.features](frame[..., :3].copy()), block_means(frame[..., 3])
        for label in (OTHER, PAVEMENT):
            inputs.append(rng.permutation(blocks[np.abs(labels - label) < 20])[:_BLOCKS_A_VIEW])
            targets.append(np.full(len(inputs[-1]), label == PAVEMENT, np.float32))
        if number >= 20 and time.monotonic() > ends_at:
            break
    return np.vstack(inputs), np.concatenate(targets)


def fit(
    run: Run, form: Form, inputs: NDArray, targets: NDArray, start: Perceptron | None = None
) -> tuple[RoadFinder, list[float]]:
    """The finder, and its error after each step."""
    if len(np.unique(targets)) < 2:
        raise UnusableSetError("The road masks must show both pavement, in white, and something else, in black.")
    rng, ends_at = np.random.default_rng(run.seed), time.monotonic() + 20 * run.minutes

    def on_step(step: int, _network: Perceptron, error: float) -> bool:
        run.report(0.7 + 0.3 * step / form.steps, f"Error {error:.4f}")
        run.keep(lambda: {"inputs": inputs, "targets": targets})
        return time.monotonic() > ends_at

    network, errors = levenberg_marquardt(
        start or Perceptron.random(inputs, form.hidden_units, 1, rng, within=0.5, hidden="sigmoid", output="sigmoid"),
        inputs,
        targets,
        most_steps=form.steps,
        goal=GOAL,
        decay=form.decay,
        damping=form.damping,
        on_step=on_step,
    )
    return RoadFinder(network, form.features, form.edges, form.threshold), errors
