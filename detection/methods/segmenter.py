"""The default method: a small convolutional network, in 8-bit integers on ONNX Runtime.

The network takes (1, h, w, 4) bytes, RGB and one that it ignores, and gives (h, w) logits coded as bytes.
`weights/segmenter.md` is its card.
"""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from detection.methods.tiling import map_tiles
from detection.results import Pixels

LOGIT_STEP = 1 / 12  # a logit is (byte - LOGIT_ZERO) * LOGIT_STEP
LOGIT_ZERO = 128

_STRIDE_PX = 32
_TILE_PX = 1536
_MARGIN_PX = 64
_HALF_SIZE_SHARE = 0.4
_SMALL_PHOTO_PX2 = 1_000_000  # up to here, four looks take about a tenth of a second
_PROBABILITY = np.round(255 / (1 + np.exp((LOGIT_ZERO - np.arange(256)) * LOGIT_STEP))).astype(np.uint8)


class Segmenter:
    cell_px = 1
    low = 70
    high = 238

    def __init__(self, weights: Path, *, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # it would keep a plan for every shape of tile
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # tracing needs the cores next
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def probability(self, image: Pixels) -> Pixels:
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise ValueError(f"expected (h, w, 3) RGB bytes, not {image.dtype} of shape {image.shape}")
        is_small = image.shape[0] * image.shape[1] <= _SMALL_PHOTO_PX2
        logits = self._four_turns(image) if is_small else self._two_sizes(image)
        cv2.LUT(logits, _PROBABILITY, dst=logits)
        return logits

    def logits(self, image: Pixels) -> Pixels:
        """The network's own answer, from one look."""
        return map_tiles(image, self._run, tile_px=_TILE_PX, margin_px=_MARGIN_PX, stride_px=_STRIDE_PX)

    def _four_turns(self, image: Pixels) -> Pixels:
        looks = [np.rot90(self._two_sizes(np.rot90(image, turn).copy()), -turn) for turn in range(4)]
        return np.ascontiguousarray(np.mean(looks, axis=0, dtype=np.float32).round(), np.uint8)

    def _two_sizes(self, image: Pixels) -> Pixels:
        """Full size shows hairlines; half size shows wide cracks, and how straight a line is."""
        logits = self.logits(image)
        if min(image.shape[:2]) >= _STRIDE_PX:
            coarse = self._half_size_logits(image)
            cv2.addWeighted(logits, 1 - _HALF_SIZE_SHARE, coarse, _HALF_SIZE_SHARE, 0, dst=logits)
        return logits

    def _half_size_logits(self, image: Pixels) -> Pixels:
        height, width = image.shape[:2]
        even = image[: height - height % 2, : width - width % 2]  # exact halving is many times faster
        small = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        logits = cv2.copyMakeBorder(self.logits(small), 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(logits, None, fx=2, fy=2)[:height, :width], np.uint8)

    def _run(self, tile: Pixels) -> Pixels:
        return self._session.run(None, {"image": cv2.cvtColor(tile, cv2.COLOR_RGB2RGBA)[None]})[0]


def build(weights: Path, *, threads: int, device: str) -> Segmenter:
    return Segmenter(weights, threads=threads)
