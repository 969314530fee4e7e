"""Trains the improved VGG16."""

import time
from pathlib import Path

import torch

from detection.methods import shipped_weights
from detection.methods.networks.vgg16 import Network, load
from detection.training.runs import Run
from detection.training.vgg16 import recipes
from detection.training.vgg16.export import export
from detection.training.vgg16.gathering import open_patches, open_photos, own_photos
from detection.training.vgg16.lessons import Lessons
from detection.training.vgg16.trainer import fit

_RENDERS_A_MINUTE = 200  # about a tenth of a short run's time


def train(run: Run, photos: list[Path]) -> None:
    """Go on from the shipped weights."""
    started, recipe = time.monotonic(), recipes.OWN_PHOTOS
    atlas = own_photos(run, photos, _renders(run, recipe))
    _finish(run, load(shipped_weights("vgg16")), Lessons(recipe, atlas.device, atlas=atlas), started)


def train_shipped(run: Run, data: Path) -> None:
    started, recipe = time.monotonic(), recipes.SHIPPED
    patches, atlas = open_patches(data), open_photos(run, data, _renders(run, recipe))
    torch.manual_seed(run.seed)
    _finish(run, Network(), Lessons(recipe, atlas.device, patches, atlas), started)


def _renders(run: Run, recipe: recipes.Recipe) -> int:
    return int(min(recipe.renders, run.minutes * _RENDERS_A_MINUTE))


def _finish(run: Run, network: Network, lessons: Lessons, started: float) -> None:
    """Preparing counts against the time limit, though never for more than half of it."""
    minutes = max(run.minutes - (time.monotonic() - started) / 60, run.minutes / 2)
    fit(network, lessons, run, minutes)
    low, high = recipes.THRESHOLDS
    export(network, run.out, low=low, high=high)
