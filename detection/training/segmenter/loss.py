"""What the network is asked for: the labelled pixels, every centre line whole, and no alarm on sound surfaces."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from detection.training.segmenter.labels import Label

_BELIEF = {Label.UNKNOWN: 0.0, Label.DOUBTFUL: 0.4, Label.FRINGE: 0.7}
_ALARM_CELL_PX = 16
_ALARMS_PER_CROP = 3


class Loss(nn.Module):
    belief: Tensor

    def __init__(self, *, line_weight: float, alarm_weight: float) -> None:
        super().__init__()
        self.line_weight = line_weight
        self.alarm_weight = alarm_weight
        self.register_buffer("belief", torch.tensor([_BELIEF.get(label, 1.0) for label in Label]))

    def forward(self, logits: Tensor, cover: Tensor, labels: Tensor) -> Tensor:
        """All arguments are (n, 1, h, w)."""
        belief = self.belief[labels.long()]
        entropy = functional.binary_cross_entropy_with_logits(logits, cover, reduction="none")
        found = logits.sigmoid() * belief
        dice = 1 - (2 * (found * cover).sum() + 1) / (found.sum() + (cover * belief).sum() + 1)
        # Counting by length, not area, keeps a hairline as important as a wide crack.
        centre = labels == Label.CENTRE
        line = (entropy * centre).sum() / (centre.sum() + 1)
        # One bright spot is a false alarm, however clean the rest of the crop is.
        worst = functional.max_pool2d(entropy * (labels == Label.SOUND), _ALARM_CELL_PX).flatten(1)
        alarms = worst.topk(_ALARMS_PER_CROP).values.mean()
        return 4 * (entropy * belief).mean() + dice + self.line_weight * line + self.alarm_weight * alarms
