"""Runs a network over tiles on a torch device, in batches and in mixed precision."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from threading import Lock

import numpy as np
import torch
from torch import Tensor, nn

from detection.results import Pixels

FIRST_BATCH = 8


class Batches:
    """Turns (h, w, 3) RGB tiles into the network's answers, which `to_levels` takes from logits to 0-255.

    When the device runs out of memory the batch is halved, for good. If one tile does not fit, the error is raised.
    """

    def __init__(self, network: nn.Module, device: str, to_levels: Callable[[Tensor], Tensor]) -> None:
        self.size = FIRST_BATCH
        self._device = torch.device(device)
        self._network = network.eval().to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._to_levels = to_levels
        self._turn = Lock()  # threads that ran at once would take each other's memory

    def __call__(self, tiles: Iterable[Pixels]) -> Iterator[Pixels]:
        for _, alike in groupby(tiles, np.shape):
            waiting: list[Pixels] = []
            while waiting := waiting + list(islice(alike, max(0, self.size - len(waiting)))):
                with self._turn:
                    answers = self._as_many_as_fit(waiting)
                del waiting[: len(answers)]
                yield from answers

    def _as_many_as_fit(self, tiles: list[Pixels]) -> Pixels:
        while True:
            batch = tiles[: self.size]
            try:
                return self._run(np.stack(batch))
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self.size = len(batch) // 2
            torch.cuda.empty_cache()  # out here, since the exception's traceback holds the failed batch's tensors

    @torch.inference_mode()
    def _run(self, batch: Pixels) -> Pixels:
        image = torch.from_numpy(batch).to(self._device).permute(0, 3, 1, 2).float()
        with torch.autocast(self._device.type):  # float16 on CUDA, bfloat16 on a CPU
            logits = self._network(image)
        return self._to_levels(logits[:, 0].float()).round().clamp(0, 255).byte().cpu().numpy()
