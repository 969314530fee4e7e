"""What the network is asked for: each patch's label, and whether a crack runs through each cell of a crop."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from detection.methods.networks.vgg16 import Network
from detection.training.vgg16.lessons import FINEST_CELL_PX, Batch

_TUTORED_BLOCKS = (2, 3, 4)
_TUTORS_WEIGHT = 0.7
_CRACKED_PX2_PER_PX = 0.5  # a cell is cracked from this many crack pixels for each pixel of its side
_DOUBT_NEAR_A_CRACK = 0.8
_ALARM_WEIGHT = 0.12


class Loss(nn.Module):
    """Sixteen answers a crop teach slowly. So the middle blocks, too, must say which of their finer cells are cracked.

    The tutors that read them serve only in training. They start at zero, so as not to upset trained weights.
    """

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.tutors = nn.ModuleList(nn.Conv2d(network.form.blocks[block][-1], 1, 1) for block in _TUTORED_BLOCKS)
        for name, weights in self.tutors.named_parameters():
            nn.init.constant_(weights, 0 if name.endswith("weight") else -2)

    def forward(self, batch: Batch) -> Tensor:
        patches, crops = len(batch.cracked), len(batch.cells)
        features = self.network.features(batch.images.contiguous(memory_format=torch.channels_last))
        logits = self.network.dense(features[-1]).float()
        likeliest = logits[:patches].amax((1, 2, 3))
        total = functional.binary_cross_entropy_with_logits(likeliest, batch.cracked, reduction="sum")
        if crops:
            total = total + crops * _cell_loss(logits[patches:], batch.cells, _ALARM_WEIGHT)
            for block, tutor in zip(_TUTORED_BLOCKS, self.tutors, strict=True):
                total = total + crops * _TUTORS_WEIGHT * _cell_loss(tutor(features[block])[patches:], batch.cells)
        return total / (patches + crops)


def _cell_loss(logits: Tensor, cells: Tensor, alarm_weight: float = 0) -> Tensor:
    """A cell that a crack only grazes counts for nothing, and one that it passes close by for little."""
    side = cells.shape[-1] // logits.shape[-1]
    cover, belief = functional.avg_pool2d(cells, side).split(1, 1)
    cracked = cover * side * FINEST_CELL_PX >= _CRACKED_PX2_PER_PX
    near = functional.max_pool2d(functional.pad(cells[:, :1], (1, 1, 1, 1)), side + 2, side) > 0
    weight = torch.where(cracked, 1, belief * (cover == 0) * (1 - _DOUBT_NEAR_A_CRACK * near))
    entropy = functional.binary_cross_entropy_with_logits(logits.float(), cracked.float(), weight, reduction="none")
    # One bright cell on a surface known to be sound flags the photo, however clean the rest of it is.
    alarms = (entropy * ((belief > 1) & ~near)).amax((1, 2, 3))
    return entropy.mean() + alarm_weight * alarms.mean()
