"""How each form of the network is trained."""

from dataclasses import dataclass, replace

from detection.methods.networks.vgg16 import PATCH_PX


@dataclass(frozen=True)
class Recipe:
    steps: int
    patches: int  # in each batch: whole patches, with one label each
    crops: int  # and crops of masked photos and renders, with a label for each cell
    side_px: int
    learning_rate: float
    weight_decay: float
    plain_descent: bool = False  # with a rate that decays exponentially; otherwise Muon and AdamW, on a cosine
    augmentation: float = 0.6  # how often light, focus, noise and compression change
    views: int = 3  # a crop costs more to make than to learn from, so each is shown at this many of its eight turns
    renders: int = 0


# 25 epochs of 5,000 images.
PAPER = Recipe(
    steps=3900,
    patches=32,
    crops=0,
    side_px=PATCH_PX,
    learning_rate=0.01,
    weight_decay=0.0005,
    plain_descent=True,
    augmentation=0,
    views=1,
)
SHIPPED = Recipe(steps=7500, patches=2, crops=10, side_px=256, learning_rate=0.003, weight_decay=0.05, renders=1800)
OWN_PHOTOS = replace(SHIPPED, steps=900, patches=0, crops=12, learning_rate=0.0006, renders=150)

# A group of cells at or above the first is flagged if it reaches the second.
THRESHOLDS = 128, 243
