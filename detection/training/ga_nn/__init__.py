"""Trains ga-nn: the shipped weights from nothing, or a team's own from the shipped ones."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from detection import methods
from detection.methods.ga_nn import GaNn
from detection.training.ga_nn.examples import Example, Source, renders
from detection.training.ga_nn.fitting import Form, fit
from detection.training.labelled import UnusableSetError, read_mask
from detection.training.runs import Run

PAPER = Form("neighbourhood", 6, "linear", rounds=(0,), rows=20_000, steps=500)
SHIPPED = Form(
    "ridges",
    22,
    "sigmoid",
    rounds=(0, 1, 2, 3),
    rows=150_000,
    steps=28,
    within=0.3,
    decay=2e-6,
    damping=1e-3,
    low=125,
    high=225,
)
FURTHER = replace(SHIPPED, rows=30_000, steps=6, damping=0.03)

SHADED_ASPHALT = Source("open/cracksc/train/images", 131, 480, weight=1.5, held_out_share=0.15)
SOURCES = (
    SHADED_ASPHALT,
    replace(SHADED_ASPHALT, count=70, side_px=288, zoom=(0.7, 1.3), softened=True, weight=1.0),
    Source("open/sut/train/images", 30, 288, zoom=(0.25, 0.7), softened=True),
    Source("open/cracknj/train/images", 20, 288, zoom=(0.3, 0.9), weight=0.6),
    Source("open/walls/train/images", 110, 256, zoom=(0.8, 1.2), true_share=0.6, weight=0.6),
    Source("open/walls/train/images", 60, 288, zoom=(1.3, 3.0), true_share=0.7, weight=0.7),
    Source("open/sut/train/images", 20, 288, zoom=(0.8, 1.5), weight=0.6),
    Source("open/uav/train/images", 40, 320, weight=0.7),
    Source("open/lookalikes/train/images", 160, 256, weight=0.6),
    Source("open/patches/train/sound", 50, 224),
)
RENDERS = 360
TEAM_PX2 = 30_000_000  # of a team's photos, no more than this is looked at
TEAM_RENDERS = 24  # so that a few photos without joints do not make it forget them


def train(run: Run, photos: list[Path]) -> None:
    masks = map(read_mask, photos)
    if not any(mask is not None and mask.any() for mask in masks):
        raise UnusableSetError("None of the photos has a crack in its mask.")
    rng = np.random.default_rng(run.seed)
    examples = list(renders(TEAM_RENDERS, rng))
    for example in Source("", len(photos), math.isqrt(TEAM_PX2 // len(photos))).examples(photos, rng):
        run.report(0, "Reading photos")
        examples.append(example)
    fit(run, FURTHER, examples, GaNn.read(methods.shipped_weights("ga-nn")).passes).write(run.out)


def train_shipped(run: Run, data: Path) -> None:
    fit(run, SHIPPED, shipped_examples(run, data)).write(run.out)


def shipped_examples(run: Run, data: Path) -> list[Example]:
    rng, examples = np.random.default_rng(run.seed), []
    for batch in (*(source.examples(source.split(data)[1], rng) for source in SOURCES), renders(RENDERS, rng)):
        for example in batch:
            run.report(0, "Reading photos")
            examples.append(example)
    return examples
