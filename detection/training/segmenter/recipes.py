"""What to train on, and how."""

from dataclasses import dataclass, replace

from detection.training.segmenter.labels import Drawing, Label
from detection.training.segmenter.sources import Source

_SOUND = Drawing(Label.SOUND)


@dataclass(frozen=True)
class Recipe:
    sources: tuple[Source, ...]
    rendered_share: float = 0.42  # beside the sources' shares
    renders_held: int = 800
    renders_per_step: float = 0.3
    steps: int = 24_000
    batch: int = 8
    side_px: int = 288
    zoom: tuple[float, float] = (0.7, 2.4)
    revisited: float = 0.12  # the share of crops that are cut where the network lately raised a false alarm
    superimposed: float = 0.15
    spliced: float = 0.12
    augmentation: float = 0.6
    learning_rate: float = 0.0015
    encoder_rate: float = 0.4  # as a share of the learning rate
    weight_decay: float = 0.05
    line_weight: float = 0.05
    alarm_weight: float = 0.3


SHIPPED = Recipe(
    sources=(
        Source("open/cracksc/train/images", 0.18, drawn_on=0.12),
        Source("open/sut/train/images", 0.035, halved=0.5, drawn_on=0.03),
        Source("open/cracknj/train/images", 0.035, halved=0.5, drawn_on=0.03),
        Source("open/walls/train/images", 0.16, Drawing(Label.DOUBTFUL, true_share=0.6), drawn_on=0.15),
        Source("open/masonry/train/images", 0.04, halved=0.5),
        Source("open/uav/train/images", 0.09, halved=0.1, drawn_on=0.08),
        Source("open/lookalikes/train/images", 0.11, _SOUND, halved=0.1, drawn_on=0.1),
        Source("open/patches/train/sound", 0.03, _SOUND, drawn_on=0.15),
        Source("open/highways/train/images", 0.02, Drawing(lane_only=True), halved=0.1),
        Source("open/patterns/train/images", 0.07, Drawing(Label.DOUBTFUL, boxed=True), halved=0.3, held_out_share=0.3),
    )
)

# For comparing with published pixel F1 only: DeepCrack's terms rule out shipping these weights.
DEEPCRACK = replace(
    SHIPPED,
    sources=(Source("research/deepcrack/train/images", 1.0, Drawing(exact=True), halved=0, held_out_share=0),),
    renders_held=0,
    steps=3000,
    batch=16,
    side_px=192,
    zoom=(0.55, 1.5),
    revisited=0,
    superimposed=0,
    spliced=0,
    learning_rate=0.003,
    encoder_rate=1,
    line_weight=0,
)

# A team's own photos, from the shipped weights. The renders keep it from forgetting what the photos do not show.
OWN_PHOTOS = replace(
    SHIPPED,
    sources=(Source("images", 0.7, drawn_on=0.5, held_out_share=0),),
    rendered_share=0.3,
    renders_held=100,
    renders_per_step=0.1,
    steps=1200,
    learning_rate=0.0003,
)
