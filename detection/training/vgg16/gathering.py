"""Reads the photos and draws the renders that crops are cut from."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch

from detection.results import Pixels
from detection.training.labelled import UnusableSetError, read_labelled
from detection.training.runs import Run
from detection.training.segmenter.atlas import Atlas
from detection.training.segmenter.labels import Drawing, Label
from detection.training.segmenter.recipes import SHIPPED
from detection.training.segmenter.renders import render_sample
from detection.training.segmenter.sources import Source, read_sample
from detection.training.vgg16.lessons import Patches

Order = tuple[Callable[[], Pixels], float]  # how to make a sample, and how often to cut from it
Ground = tuple[Path, Drawing, float]  # a photo to draw on, and the share of renders that are drawn on it

PATCH_SOURCES = tuple(Source(f"open/patches/train/{kind}", 1) for kind in ("crack", "sound"))

_RENDERED_SHARE = 0.3  # beside 0.7 of photos
_SMALLEST_PX = 32


def open_patches(data: Path) -> Patches:
    return Patches.read(*(source.photos(data) for source in PATCH_SOURCES))


def open_photos(run: Run, data: Path, renders: int) -> Atlas:
    """The segmenter's training sets, in its proportions, but for the one that it labels itself: this is to check it."""
    orders: list[Order] = []
    grounds: list[Ground] = []
    for source in (source for source in SHIPPED.sources if not source.drawing.boxed):
        photos = source.photos(data)
        for photo in photos:
            orders += _both_sizes(photo, source.drawing, source.share / len(photos), source.halved)
            grounds.append((photo, source.drawing, source.drawn_on / len(photos)))
    return _fill(run, [*orders, *_renders(grounds, renders, run.seed)])


def own_photos(run: Run, photos: Sequence[Path], renders: int) -> Atlas:
    """A team's photos. Renders, half of them drawn on those, keep look-alikes from being forgotten."""
    drawings = {}
    for number, photo in enumerate(photos, 1):
        run.report(0, f"checking photo {number} of {len(photos)}")
        _, mask = read_labelled(photo)
        if min(mask.shape) >= _SMALLEST_PX:
            drawings[photo] = Drawing(Label.UNMARKED if mask.any() else Label.SOUND)
    if Drawing(Label.UNMARKED) not in drawings.values():
        raise UnusableSetError(f"No crack is marked on any photo of at least {_SMALLEST_PX} px a side.")
    share = (1 - _RENDERED_SHARE) / len(drawings)
    orders = [order for photo, drawing in drawings.items() for order in _both_sizes(photo, drawing, share, 0.2)]
    grounds = [(photo, drawing, 0.5 / len(drawings)) for photo, drawing in drawings.items()]
    return _fill(run, [*orders, *_renders(grounds, renders, run.seed)])


def _both_sizes(photo: Path, drawing: Drawing, share: float, halved: float) -> Iterator[Order]:
    yield partial(read_sample, photo, drawing), share * (1 - halved)
    yield partial(read_sample, photo, drawing, halved=True), share * halved


def _renders(grounds: Sequence[Ground], count: int, seed: int) -> Iterator[Order]:
    odds = [share for _, _, share in grounds]
    surfaces: list[tuple[Any, ...]] = [*(ground[:2] for ground in grounds), ()]  # the last is a rendered one
    for number, surface in enumerate(random.Random(seed).choices(surfaces, [*odds, max(0, 1 - sum(odds))], k=count)):
        yield partial(render_sample, (seed, number), *surface), _RENDERED_SHARE / count


def _fill(run: Run, orders: Sequence[Order]) -> Atlas:
    samples = []
    for number, (make, _) in enumerate(orders, 1):
        run.report(0, f"preparing picture {number} of {len(orders)}")
        samples.append(make())
    return Atlas(samples, [share for _, share in orders], device=torch.device(run.device), seed=run.seed)
