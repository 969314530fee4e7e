"""The improved VGG16: a crack probability for each 64 px cell, judged amid the eight cells round it.

The ONNX file takes (1, h, w, 3) RGB bytes and gives (h / 64, w / 64) probabilities times 255. It holds the thresholds
too, and torch runs its initialisers on a GPU. `networks/vgg16.py` has the layers, and `weights/vgg16.md` is the card.
"""

from functools import partial
from pathlib import Path

from detection.methods.runtime import open_session
from detection.methods.tiling import Predictor, stream_tiles
from detection.results import Pixels, require_rgb

CELL_PX = 64

_TILE_PX = 2048
_MARGIN_PX = 192  # all that a cell sees beyond itself, so tiles leave no seam


class Vgg16:
    cell_px = CELL_PX

    def __init__(self, weights: Path, *, threads: int, device: str = "cpu") -> None:
        session = open_session(weights, threads)
        stored = session.get_modelmeta().custom_metadata_map
        self.low, self.high = int(stored["low"]), int(stored["high"])
        on_onnx_runtime = partial(map, lambda tile: session.run(None, {"image": tile[None]})[0])
        self.predict: Predictor = on_onnx_runtime if device == "cpu" else _on_torch(weights, device)

    def probability(self, image: Pixels) -> Pixels:
        require_rgb(image)
        return stream_tiles(
            image, self.predict, tile_px=_TILE_PX, margin_px=_MARGIN_PX, stride_px=CELL_PX, cell_px=CELL_PX
        )


def _on_torch(weights: Path, device: str) -> Predictor:
    from detection.methods.networks.batches import Batches
    from detection.methods.networks.vgg16 import load

    return Batches(load(weights), device, lambda logits: 255 * logits.sigmoid())


def build(weights: Path, *, threads: int, device: str = "cpu") -> Vgg16:
    return Vgg16(weights, threads=threads, device=device)
