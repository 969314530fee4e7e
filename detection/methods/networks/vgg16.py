"""VGG16, the paper's improved VGG16 and the shipped form of it, as one network with parameters.

The paper gives six blocks of 3x3 convolutions, each ending in a 2x2 pool, that turn 224 px into 3x3x512, and then three
dense layers. It says only that there are "fewer kernels" and "narrower dense layers" than in VGG16. We read that as two
convolutions a block, doubling from 16 to 512 kernels, and dense layers of 1024 and 256.

The dense layers are written as convolutions, which is the same thing on one patch and lets them slide over a photo.
"""

from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

PATCH_PX = 224
GREY = 128.0
GREY_SPREAD = 64.0


@dataclass(frozen=True)
class Form:
    blocks: tuple[tuple[int, ...], ...]  # the kernels of each convolution
    dense: tuple[int, int]
    dropout: float = 0.5
    batch_norm: bool = False
    strided: int = 0  # so many of the first blocks halve the picture by their last convolution's stride, not by a pool
    per_cell: bool = False  # judge each cell of the last block amid its neighbours, and not the patch as a whole


STANDARD = Form(((64,) * 2, (128,) * 2, (256,) * 3, (512,) * 3, (512,) * 3), (4096, 4096))
PAPER = Form(tuple((kernels,) * 2 for kernels in (16, 32, 64, 128, 256, 512)), (1024, 256))
SHIPPED = Form(
    ((16,), (32,), (32, 48), (64, 64), (96, 96), (128, 128)),
    (128, 64),
    dropout=0.1,
    batch_norm=True,
    strided=2,
    per_cell=True,
)


class Network(nn.Module):
    """(n, 3, h, w) RGB from 0 to 255 to (n, 1, rows, columns) logits of crack, one for each patch or cell."""

    def __init__(self, form: Form = SHIPPED) -> None:
        super().__init__()
        self.form = form
        self.blocks = nn.ModuleList()
        inputs = 3
        for number, widths in enumerate(form.blocks):
            block, pooled = nn.Sequential(), number >= form.strided
            for depth, width in enumerate(widths, 1):
                block += self._layer(inputs, width, 3, padding=1, stride=1 if pooled or depth < len(widths) else 2)
                inputs = width
            self.blocks.append(block.append(nn.MaxPool2d(2)) if pooled else block)
        side, (first, second) = PATCH_PX >> len(form.blocks), form.dense
        self.dense = nn.Sequential(
            *self._layer(inputs, first, side, padding=side // 2 * form.per_cell),
            nn.Dropout(form.dropout),
            *self._layer(first, second, 1),
            nn.Dropout(form.dropout),
            nn.Conv2d(second, 1, 1),  # a softmax of two is the sigmoid of one
        )

    def forward(self, image: Tensor) -> Tensor:
        return self.dense(self.features(image)[-1])

    def features(self, image: Tensor) -> list[Tensor]:
        """What each block gives."""
        levels = [(image - GREY) / GREY_SPREAD]
        for block in self.blocks:
            levels.append(block(levels[-1]))
        return levels[1:]

    def _layer(self, inputs: int, outputs: int, side: int, *, padding: int = 0, stride: int = 1) -> nn.Sequential:
        convolution = nn.Conv2d(inputs, outputs, side, stride, padding, bias=not self.form.batch_norm)
        nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
        norm = [nn.BatchNorm2d(outputs)] if self.form.batch_norm else []
        return nn.Sequential(convolution, *norm, nn.ReLU(inplace=True))


def load(weights: Path) -> Network:
    """The shipped form, from the initialisers of its ONNX file."""
    network = Network()
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(weights).graph.initializer}
    network.load_state_dict({name: torch.tensor(stored[name]) for name in learned(network)})
    return network


def learned(network: Network) -> dict[str, Tensor]:
    return {name: tensor for name, tensor in network.state_dict().items() if tensor.is_floating_point()}
