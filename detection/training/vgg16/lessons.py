"""What the network is shown: patches labelled as a whole, and crops whose pixels are labelled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from detection.training.labelled import read_photo
from detection.training.segmenter.atlas import Atlas
from detection.training.segmenter.augment import exaggerate, rephotograph, splice, superimpose
from detection.training.segmenter.labels import Label
from detection.training.vgg16.recipes import Recipe

FINEST_CELL_PX = 8

_CROPS_A_ROUND = 96
_ZOOM = (0.7, 2.4)
_SUPERIMPOSED = 0.12
_SPLICED = 0.12
_MOST_TRIMMED = 0.1  # of a patch's side; more could cut its crack away
_BELIEF = {Label.UNKNOWN: 0.0, Label.SOUND: 1.5, Label.DOUBTFUL: 0.5}  # that there is no crack


class Batch(NamedTuple):
    images: Tensor  # (patches + crops, 3, s, s) RGB from 0 to 255
    cracked: Tensor  # (patches,) 0 or 1
    cells: Tensor  # (crops, 2, s / 8, s / 8): the share of a cell that is crack, and the belief in its labels


@dataclass(frozen=True)
class Patches:
    images: Tensor  # (n, 3, s, s) bytes
    cracked: Tensor

    @classmethod
    def read(cls, cracked: Sequence[Path], sound: Sequence[Path]) -> "Patches":
        images = torch.from_numpy(np.stack([read_photo(path) for path in (*cracked, *sound)]))
        return cls(images.permute(0, 3, 1, 2), (torch.arange(len(images)) < len(cracked)).float())

    def draw(self, count: int, side_px: int) -> tuple[Tensor, Tensor]:
        """Cropped and scaled, from 0 to 1."""
        chosen = torch.randint(len(self.images), (count,))
        trims = torch.randint(round(self.images.shape[-1] * _MOST_TRIMMED / 2), (count, 4)).tolist()
        images = [
            functional.interpolate(image[None, :, top : -1 - bottom, left : -1 - right] / 255, side_px, mode="bilinear")
            for image, (top, bottom, left, right) in zip(self.images[chosen], trims, strict=True)
        ]
        return torch.cat(images), self.cracked[chosen]


@dataclass(frozen=True)
class Lessons:
    recipe: Recipe
    device: torch.device
    patches: Patches | None = None
    atlas: Atlas | None = None

    def round(self) -> Iterator[Batch]:
        """A few batches' worth of fresh pictures, each shown `views` times."""
        recipe = self.recipe
        fresh = [self._draw() for _ in range(max(1, _CROPS_A_ROUND // recipe.crops) if recipe.crops else 1)]
        for view in torch.randperm(8)[: recipe.views].tolist():
            for images, cracked, cells in fresh:
                yield Batch(_turn(images, view), cracked, _turn(cells, view))

    def _draw(self) -> Batch:
        recipe, parts = self.recipe, []
        cracked, cells = torch.empty(0), torch.empty(0, 2, 1, 1)
        if self.patches is not None:
            images, cracked = self.patches.draw(recipe.patches, recipe.side_px)
            parts.append(images.to(self.device))
        if self.atlas is not None:
            images, cover, labels = self.atlas.crops(recipe.crops, side_px=recipe.side_px, zoom=_ZOOM)
            crops = superimpose(exaggerate(images, labels), cover, labels, chance=_SUPERIMPOSED)
            images, cover, labels = splice(*crops, chance=_SPLICED)
            parts.append(images)
            belief = torch.tensor([_BELIEF.get(label, 1.0) for label in Label], device=self.device)[labels.long()]
            cells = functional.avg_pool2d(torch.cat([cover, belief], 1), FINEST_CELL_PX)
        images = torch.cat(parts)
        if recipe.augmentation:
            images = rephotograph(images, strength=recipe.augmentation)
        return Batch(images * 255, cracked.to(self.device), cells)


def _turn(pictures: Tensor, view: int) -> Tensor:
    return (pictures.mT if view >= 4 else pictures).rot90(view % 4, (2, 3))
