"""Trains the segmenter. Torch loads only with `run`, since other methods share this package's samples."""

from pathlib import Path

from detection import methods
from detection.training.runs import Run
from detection.training.segmenter.recipes import OWN_PHOTOS, SHIPPED, Recipe


def train(run: Run, photos: list[Path]) -> None:
    _train_further(OWN_PHOTOS, photos[0].parents[1], run)


def train_shipped(run: Run, data: Path) -> None:
    _train_further(SHIPPED, data, run)


def _train_further(recipe: Recipe, data: Path, run: Run) -> None:
    from detection.training.segmenter.run import follow

    follow(recipe, data, run, start_from=methods.shipped_weights("segmenter").with_suffix(".safetensors"))
