"""The road finder: its error curve, and how much lane it keeps and verge it drops on other highways."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.papers.findings import plot, table, verdict
from detection import methods
from detection.methods.road import RoadFinder
from detection.results import Pixels
from detection.training import road
from detection.training.labelled import Mask, photos_in, read_photo
from detection.training.road.frames import highway, lane_and_verge
from detection.training.runs import Run

Frame = tuple[Pixels, Mask, Mask]  # the photo, its lane and its verge

SEEDS = (0, 1, 2)
LANE_TARGET, VERGE_TARGET = 0.97, 0.90
PAPER_STEPS = 213


def frames_of(photos: list[Path]) -> list[Frame]:
    return [(read_photo(photo), *lane_and_verge(photo)) for photo in photos]


def off_centre(frames: list[Frame]) -> Iterator[Frame]:
    """The left and the right 60% of each frame, without its bottom fifth."""
    for image, lane, verge in frames:
        height, width = lane.shape
        for left in (0, width * 2 // 5):
            window = np.s_[: height * 4 // 5, left : left + width * 3 // 5]
            yield image[window], lane[window], verge[window]


def inside(finder: RoadFinder, image: Pixels) -> Mask:
    found = np.zeros(image.shape[:2], np.uint8)
    if (corners := finder.find(image)) is not None:
        cv2.fillPoly(found, [corners.round().astype(np.int32)], 1)
    return found > 0


def shares(finder: RoadFinder, frames: Iterable[Frame]) -> tuple[float, float]:
    """Of all the frames' pixels: the lane kept, and the verge dropped."""
    counts = np.zeros(4)
    for image, lane, verge in frames:
        found = inside(finder, image)
        counts += [np.count_nonzero(part) for part in (lane & found, lane, verge & ~found, verge)]
    return counts[0] / counts[1], counts[2] / counts[3]


@contextmanager
def scratch_run(seed: int) -> Iterator[Run]:
    with TemporaryDirectory() as folder:
        yield Run(methods.ROAD_FINDER, Path(folder, "road.npz"), seed)


def repeat(data: Path, plots: Path) -> str:
    test = frames_of(photos_in(data / "open/highways/test"))
    train = [highway(photo) for photo in photos_in(data / "open/highways/train")]
    form = replace(road.PAPER, steps=PAPER_STEPS)
    few, many = [], []
    for seed in SEEDS:
        with scratch_run(seed) as run:
            inputs, targets = road.labelled_blocks(run, form, train, [])
            rng = np.random.default_rng(seed)
            twelve = np.concatenate([rng.choice(np.flatnonzero(targets == kind), 6, replace=False) for kind in (0, 1)])
            few.append(road.fit(run, road.PAPER, inputs[twelve], targets[twelve]))
            many.append(road.fit(run, form, inputs, targets))
    with scratch_run(SEEDS[0]) as run:
        form = replace(road.SHIPPED, views=form.views)
        better = road.fit(run, form, *road.labelled_blocks(run, form, train, []))[1]

    with plot(plots / "road-error.png") as axes:
        axes.semilogy(few[0][1], label="paper's form, 12 blocks")
        axes.semilogy(many[0][1], label=f"paper's form, {form.views} views")
        axes.semilogy(better, label=f"shipped form, {form.views} views")
        axes.axhline(road.GOAL, color="grey", linestyle=":", label="paper's goal")
        axes.set(xlabel="Levenberg-Marquardt steps", ylabel="mean squared error")

    def figures(finders: list[RoadFinder]) -> np.ndarray:
        return np.mean([(*shares(each, test), *shares(each, off_centre(test))) for each in finders], axis=0)

    finder = RoadFinder.read(methods.shipped_weights(methods.ROAD_FINDER))
    shipped, aims = figures([finder]), (LANE_TARGET, VERGE_TARGET) * 2
    rows = [
        [f"Paper's form, {name}", *(f"{share:.1%}" for share in figures([each for each, _ in runs]))]
        for name, runs in (("12 blocks", few), (f"blocks of {form.views} views", many))
    ]
    rows.append(["Shipped", *(f"{share:.1%}" for share in shipped)])
    rows.append(["Target", *(f"{aim:.0%}, {verdict(got >= aim)}" for got, aim in zip(shipped, aims, strict=True))])
    header = ["Form", "Lane kept", "Verge dropped", "Lane kept, off-centre", "Verge dropped, off-centre"]

    close_ups = [read_photo(photo) for photo in photos_in(data / "research/cfd/test")]
    close_ups += [read_photo(photo) for photo in photos_in(data / "open/cracksc/test")]
    began = time.process_time()
    whole = sum(inside(finder, image).all() for image in close_ups)
    took_ms = 1000 * (time.process_time() - began) / len(close_ups)
    steps, error = np.mean([len(errors) - 1 for _, errors in few]), np.mean([errors[-1] for _, errors in many])
    reached = sum(errors[-1] <= road.GOAL for _, errors in few)
    return f"""## Road finder

The paper trains on 12 blocks, reaches an error of {road.GOAL} after {PAPER_STEPS} passes, and gives no test figure.
Here, on 12 blocks, {reached} of {len(SEEDS)} seeds reach that error, in a mean of {steps:.0f} steps. On the blocks of
{form.views} views of the training frames, the same network's error after {PAPER_STEPS} steps is {error:.3f}.

![Training error against steps](methods/road-error.png)

The table counts pixels of the {len(test)} frames of `highways/test`, which show other highways than the training
frames. The lane is the set's own label. Verge and vegetation are model-labelled, coarsely, and shoulders count as
neither. Off-centre frames are the left and the right 60% of each. The paper's form is the mean of {len(SEEDS)} seeds.

{table(header, rows)}

Of {len(close_ups)} close-ups of asphalt (`cfd/test` and `cracksc/test`), the shipped form keeps {whole} whole. A photo
takes {took_ms:.0f} ms of one core.
"""
