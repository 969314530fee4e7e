"""The default method: a small convolutional network, in 8-bit integers on ONNX Runtime.

The network takes (1, h, w, 4) bytes, RGB and one that it ignores, and gives (h, w) logits coded as bytes.
On a GPU, torch runs the float weights that lie beside that file. `weights/segmenter.md` is its card.
"""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from detection.measure.lines import Flags
from detection.methods.runtime import open_session
from detection.methods.tiling import Predictor, answers_in, stream_tiles
from detection.results import Pixels, require_rgb

LOGIT_STEP = 1 / 12  # a logit is (byte - LOGIT_ZERO) * LOGIT_STEP
LOGIT_ZERO = 128

_STRIDE_PX = 32
_TILING = {"tile_px": 1536, "margin_px": 64, "stride_px": _STRIDE_PX}
_CLEAR_LOGIT, _SUSPECT_LOGIT = -4, -1  # at half size
_HALF_SIZE_SHARES = {500_000: 0.1, 4_000_000: 0.4}  # by pixels: the more there are, the wider cracks and clutter get
_WIDE_PX = 14
_SMALL_PHOTO_PX2 = 1_000_000  # up to here, four looks take about a tenth of a second
_PROBABILITY = np.round(255 / (1 + np.exp((LOGIT_ZERO - np.arange(256)) * LOGIT_STEP))).astype(np.uint8)


class Segmenter:
    cell_px = 1
    low = 75
    high = 237

    def __init__(self, weights: Path, *, threads: int, device: str = "cpu") -> None:
        self.predict = _on_onnx_runtime(weights, threads) if device == "cpu" else _on_torch(weights, device)

    def probability(self, image: Pixels) -> Pixels:
        require_rgb(image)
        is_small = image.shape[0] * image.shape[1] <= _SMALL_PHOTO_PX2
        logits = self._four_turns(image) if is_small else self._two_sizes(image)
        cv2.LUT(logits, _PROBABILITY, dst=logits)
        return logits

    def logits(self, image: Pixels) -> Pixels:
        """The network's own answer, from one look."""
        return stream_tiles(image, self.predict, **_TILING)

    def _four_turns(self, image: Pixels) -> Pixels:
        looks = [np.rot90(self._two_sizes(np.rot90(image, turn).copy()), -turn) for turn in range(4)]
        return np.ascontiguousarray(np.mean(looks, axis=0, dtype=np.float32).round(), np.uint8)

    def _two_sizes(self, image: Pixels) -> Pixels:
        """Full size shows hairlines; half size shows wide cracks, and how straight a line is.

        In a large photo, what is plainly sound at half size gets no second look.
        """
        height, width = image.shape[:2]
        if min(height, width) < _STRIDE_PX:
            return self.logits(image)
        even = image[: height - height % 2, : width - width % 2]  # exact halving is many times faster
        coarse = self.logits(np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8))
        sizes_px2, shares = zip(*_HALF_SIZE_SHARES.items(), strict=True)
        share = float(np.interp(np.log(height * width), np.log(sizes_px2), shares))
        logits = _doubled(coarse, (height, width))
        if share == max(shares):
            for place, fine in answers_in(image, self.predict, _in_doubt(coarse), **_TILING):
                logits[place] = cv2.addWeighted(fine, 1 - share, logits[place], share, 0)
            return logits
        cv2.addWeighted(self.logits(image), 1 - share, logits, share, 0, dst=logits)
        # So small a share alone would lose the widest cracks, which matter most.
        wide = np.asarray(cv2.morphologyEx(coarse, cv2.MORPH_OPEN, np.ones((_WIDE_PX // 2,) * 2, np.uint8)), np.uint8)
        return np.asarray(cv2.max(logits, _doubled(wide, logits.shape)), np.uint8)


def _in_doubt(coarse: Pixels) -> Flags:
    """The squares of the stride that need the full-size look: the suspect ones, and the unclear ones joined to them."""
    side = _STRIDE_PX // 2
    peaks = cv2.dilate(coarse, np.ones((side, side), np.uint8), anchor=(0, 0))[::side, ::side]
    logits = (peaks.astype(float) - LOGIT_ZERO) * LOGIT_STEP
    _, groups = cv2.connectedComponents((logits > _CLEAR_LOGIT).astype(np.uint8))
    return np.isin(groups, groups[logits > _SUSPECT_LOGIT])


def _doubled(coarse: Pixels, shape: tuple[int, ...]) -> Pixels:
    padded = cv2.copyMakeBorder(coarse, 0, shape[0] % 2, 0, shape[1] % 2, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(padded, None, fx=2, fy=2)[: shape[0], : shape[1]], np.uint8)


def _on_onnx_runtime(weights: Path, threads: int) -> Predictor:
    session = open_session(weights, threads)
    return partial(map, lambda tile: session.run(None, {"image": cv2.cvtColor(tile, cv2.COLOR_RGB2RGBA)[None]})[0])


def _on_torch(weights: Path, device: str) -> Predictor:
    from safetensors.torch import load_file

    from detection.methods.networks.batches import Batches
    from detection.methods.networks.segmenter import Network

    network = Network()
    network.load_state_dict(load_file(weights.with_suffix(".safetensors")))
    return Batches(network, device, lambda logits: logits / LOGIT_STEP + LOGIT_ZERO)


def build(weights: Path, *, threads: int, device: str = "cpu") -> Segmenter:
    return Segmenter(weights, threads=threads, device=device)
