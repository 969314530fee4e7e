"""The segmenter's network: a MobileNetV4 encoder and a thin decoder that does no work finer than stride 4."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

ENCODER_REPOSITORY = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
GREY = 114.0  # the mean and spread of the photos that the encoder was pretrained on
GREY_SPREAD = 58.0
CELL_PX = 4


class ConvNorm(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, kernel: int = 1, *, stride: int = 1, groups: int = 1, relu: bool = True
    ) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
        self.bn = nn.BatchNorm2d(outputs)
        self.relu = relu

    def forward(self, x: Tensor) -> Tensor:
        x = self.bn(self._convolve(x))
        return functional.relu(x) if self.relu else x

    def _convolve(self, x: Tensor) -> Tensor:
        if self.conv.groups == 1 or x.is_cuda:
            return self.conv(x)
        # On a CPU, depthwise gradients in channels-last bfloat16 take longer than the rest of the network.
        with torch.autocast("cpu", enabled=False):
            weight = self.conv.weight.flatten().view(self.conv.weight.shape)
            y = self.conv._conv_forward(x.float().contiguous(), weight, None)
        return y.to(x.dtype, memory_format=torch.channels_last)


class Bottleneck(nn.Module):
    """MobileNetV4's inverted bottleneck. `before` and `inside` are its depthwise kernels, 0 for none."""

    def __init__(self, inputs: int, hidden: int, outputs: int, before: int, inside: int) -> None:
        super().__init__()
        self.keeps_size = inputs == outputs
        stride = 1 if self.keeps_size else 2
        self.dw_start = ConvNorm(inputs, inputs, before, groups=inputs, relu=False) if before else nn.Identity()
        self.pw_exp = ConvNorm(inputs, hidden)
        self.dw_mid = ConvNorm(hidden, hidden, inside, stride=stride, groups=hidden) if inside else nn.Identity()
        self.pw_proj = ConvNorm(hidden, outputs, relu=False)

    def forward(self, x: Tensor) -> Tensor:
        y = self.pw_proj(self.dw_mid(self.pw_exp(self.dw_start(x))))
        return x + y if self.keeps_size else y


class Encoder(nn.Module):
    """Features at strides 4, 8, 16 and 32."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvNorm(3, 32, 3, stride=2)
        self.blocks = nn.ModuleList(
            [
                nn.Sequential(ConvNorm(32, 32, 3, stride=2), ConvNorm(32, 32)),
                nn.Sequential(ConvNorm(32, 96, 3, stride=2), ConvNorm(96, 64)),
                nn.Sequential(
                    Bottleneck(64, 192, 96, 5, 5),
                    *(Bottleneck(96, 192, 96, 0, 3) for _ in range(4)),
                    Bottleneck(96, 384, 96, 3, 0),
                ),
                nn.Sequential(
                    Bottleneck(96, 576, 128, 3, 3), Bottleneck(128, 512, 128, 5, 5), Bottleneck(128, 512, 128, 0, 5)
                ),
            ]
        )

    def forward(self, x: Tensor) -> list[Tensor]:
        x = self.stem(x)
        features = []
        for stage in self.blocks:
            x = stage(x)
            features.append(x)
        return features

    def load_pretrained(self, path: Path) -> None:
        """Read the tensors of `ENCODER_REPOSITORY`, leaving out the layers that this encoder lacks."""
        stored = {
            name.replace("conv_stem", "stem.conv").replace(".bn1.", ".bn.").replace("bn1.", "stem.bn."): tensor
            for name, tensor in load_file(path).items()
        }
        self.load_state_dict({name: stored[name] for name in self.state_dict()})


class Merge(nn.Module):
    """Doubles the coarser level and adds the encoder's features of the same size."""

    def __init__(self, coarse: int, skip: int, outputs: int, *, depth: int) -> None:
        super().__init__()
        self.coarse = ConvNorm(coarse, outputs, relu=False)
        self.skip = ConvNorm(skip, outputs, relu=False)
        self.mix = nn.Sequential(*(ConvNorm(outputs, outputs, 3) for _ in range(depth)))

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        return self.mix(
            functional.relu(functional.interpolate(self.coarse(coarse), scale_factor=2.0) + self.skip(skip))
        )


class Network(nn.Module):
    """(n, 3, h, w) RGB from 0 to 255, sides a multiple of 32, to (n, 1, h, w) crack logits."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.decoder = nn.ModuleList(
            [Merge(128, 96, 96, depth=1), Merge(96, 64, 64, depth=2), Merge(64, 32, 32, depth=2)]
        )
        self.head = nn.Conv2d(32, CELL_PX**2, 3, padding=1)
        nn.init.constant_(self.head.get_parameter("bias"), -4.0)  # cracks are rare

    def forward(self, image: Tensor) -> Tensor:
        return functional.pixel_shuffle(self.cells((image - GREY) / GREY_SPREAD), CELL_PX)

    def cells(self, scaled: Tensor) -> Tensor:
        """The logits of each 4 x 4 cell as 16 channels."""
        *skips, x = self.encoder(scaled)
        for merge in self.decoder:
            x = merge(x, skips.pop())
        return self.head(x)
