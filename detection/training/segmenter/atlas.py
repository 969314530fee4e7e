"""Holds every sample on the training device, and cuts turned and zoomed crops from them there."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from detection.results import Pixels
from detection.training.segmenter.labels import Label

_ANCHORS = 256
_NEAR_A_CRACK = 0.7
_SQUARE_TO_THE_PHOTO = 0.4  # cameras are often held square to joints, and turning blurs
_MOST_STRETCH = 1.25
_ALARMS_KEPT = 256


class Atlas:
    def __init__(self, samples: Sequence[Pixels], shares: Sequence[float], *, device: torch.device, seed: int) -> None:
        self.device = device
        self._rng = np.random.default_rng(seed)
        shapes = np.array([sample.shape[:2] for sample in samples])
        self._starts = np.concatenate([[0], np.cumsum(shapes.prod(axis=1))])
        self._places = torch.from_numpy(np.column_stack([self._starts[:-1], shapes])).to(device)
        self._odds = torch.from_numpy(np.cumsum(shares) / np.sum(shares)).to(device)
        self._pixels = torch.empty(int(self._starts[-1]), dtype=torch.int32, device=device)  # four bytes each
        self._anchors = torch.empty(len(samples), _ANCHORS, 2, device=device)
        for index, sample in enumerate(samples):
            self.put(index, sample)
        self._alarms = torch.full((_ALARMS_KEPT, 3), -1.0, device=device)  # sample, x and y; or none yet

    def __len__(self) -> int:
        return len(self._odds)

    def put(self, index: int, sample: Pixels) -> None:
        """Overwrite a sample with another of the same shape."""
        packed = torch.from_numpy(np.ascontiguousarray(sample).view(np.int32).ravel())
        self._pixels[self._starts[index] : self._starts[index + 1]].copy_(packed, non_blocking=True)
        self._anchors[index].copy_(torch.from_numpy(self._choose_anchors(sample[..., 3])), non_blocking=True)

    def crops(
        self, count: int, *, side_px: int, zoom: tuple[float, float], revisited: float = 0
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return (n, 3, s, s) RGB from 0 to 1, (n, 1, s, s) crack cover from 0 to 1 and (n, 1, s, s) `Label`s."""
        chosen = torch.searchsorted(self._odds, self._random(count).double()).clamp(max=len(self) - 1)
        anchors = self._anchors[chosen, (self._random(count) * _ANCHORS).long()]
        alarms = self._alarms[(self._random(count) * _ALARMS_KEPT).long()]
        again = (self._random(count) < revisited) & (alarms[:, 0] >= 0)
        chosen = torch.where(again, alarms[:, 0].long(), chosen)
        start, height, width = self._places[chosen].T[..., None, None]
        x, y = self._grid(torch.where(again[:, None], alarms[:, 1:], anchors), side_px, zoom)
        x, y = _reflect(x, width - 1), _reflect(y, height - 1)
        self._cut_from = torch.stack([chosen[:, None, None].expand_as(x), x, y], dim=-1).flatten(1, 2)

        def read(index: Tensor) -> Tensor:
            return self._pixels[index][..., None].view(torch.uint8)

        def values(index: Tensor) -> Tensor:
            pixels = read(index)
            pixels[..., 3] = (pixels[..., 3] >= Label.CRACK) * 255
            return pixels.float()

        left, top = torch.minimum(x.floor(), width - 2), torch.minimum(y.floor(), height - 2)
        corner = start + top.long() * width + left.long()
        across, down = (x - left)[..., None], (y - top)[..., None]
        upper = values(corner).lerp(values(corner + 1), across)
        lower = values(corner + width).lerp(values(corner + width + 1), across)
        blended = (upper.lerp(lower, down) / 255).permute(0, 3, 1, 2).contiguous()
        labels = read(start + y.round().long() * width + x.round().long())[:, None, :, :, 3]
        return blended[:, :3], blended[:, 3:], labels

    def note_alarms(self, logits: Tensor, labels: Tensor) -> None:
        """Remember where each of the last crops raised its worst false alarm, if it raised one."""
        sound = (labels == Label.SOUND) | (labels == Label.UNMARKED)
        # Beside a labelled crack an alarm is more often the label's fault.
        near = functional.max_pool2d(functional.max_pool2d((labels >= Label.FRINGE).float(), 16), 3, 1, 1)
        worst, place = (
            logits.masked_fill(~sound | (functional.interpolate(near, scale_factor=16.0) > 0), -1).flatten(1).max(1)
        )
        slots = (self._random(1) * _ALARMS_KEPT + torch.arange(len(logits), device=self.device)).long() % _ALARMS_KEPT
        spots = self._cut_from[torch.arange(len(logits), device=self.device), place]
        self._alarms[slots] = torch.where(worst[:, None] > 0, spots, self._alarms[slots])

    def _grid(self, anchors: Tensor, side_px: int, zoom: tuple[float, float]) -> tuple[Tensor, Tensor]:
        turn, square, size, stretch, flip, shift_u, shift_v = self._random(7, len(anchors), 1, 1)
        square = square < _SQUARE_TO_THE_PHOTO
        angle = torch.where(square, (turn * 4).floor() / 4, turn) * 2 * math.pi
        step = torch.exp(math.log(zoom[0] / zoom[1]) * size**1.5) / zoom[0]
        stretch = torch.exp(math.log(_MOST_STRETCH) * (stretch - 0.5))
        untouched = square & (size < 0.4)  # pixel for pixel, so that a camera's own sharpness is seen too
        step, stretch = step.masked_fill(untouched, 1), stretch.masked_fill(untouched, 1)
        along = torch.arange(side_px, device=self.device)
        u = (along - ((0.15 + 0.7 * shift_u) * side_px).round()) * step * stretch * (2 * flip.round() - 1)
        v = (along[:, None] - ((0.15 + 0.7 * shift_v) * side_px).round()) * step / stretch
        x, y = anchors.T[..., None, None]
        return x + u * angle.cos() - v * angle.sin(), y + u * angle.sin() + v * angle.cos()

    def _choose_anchors(self, labels: Pixels) -> NDArray[np.float32]:
        """(x, y) points to cut crops around: on cracks, by length, and anywhere that is labelled."""
        anywhere = self._rng.integers(labels.size, size=16 * _ANCHORS)
        spots = anywhere[np.argsort(labels.flat[anywhere] == Label.UNKNOWN, kind="stable")[:_ANCHORS]]
        line = np.flatnonzero(labels == int(Label.CENTRE))
        if line.size:
            near = round(_ANCHORS * _NEAR_A_CRACK)
            spots[:near] = self._rng.choice(line, near)
        return np.column_stack(np.divmod(spots, labels.shape[1])[::-1]).astype(np.float32)

    def _random(self, *shape: int) -> Tensor:
        return torch.rand(shape, device=self.device)


def _reflect(position: Tensor, last: Tensor) -> Tensor:
    return last - (position % (2 * last) - last).abs()
