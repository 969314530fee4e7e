import numpy as np
import torch

from detection.training.segmenter.atlas import Atlas
from detection.training.segmenter.augment import rephotograph, superimpose
from detection.training.segmenter.labels import Drawing, Label, label

CPU = torch.device("cpu")


def black_cross(height, width):
    mask = np.zeros((height, width), bool)
    mask[20:29] = mask[:, 11:20] = True
    return np.dstack([*[np.where(mask, 0, 255).astype(np.uint8)] * 3, label(mask, Drawing(exact=True))])


def crops(atlas):
    torch.manual_seed(0)
    return atlas.crops(32, side_px=64, zoom=(0.7, 2.4))


def test_labels_stay_on_their_pixels_under_any_turn_and_zoom():
    image, cover, labels = crops(Atlas([black_cross(50, 90), black_cross(120, 40)], [1, 1], device=CPU, seed=0))
    assert torch.allclose(image[:, :1], 1 - cover, atol=1e-5)
    assert (cover[labels == Label.CENTRE] > 0.99).all()
    assert (labels[cover < 0.01] < Label.CRACK).all()


def test_a_replaced_sample_is_the_one_that_is_cut():
    atlas = Atlas([black_cross(50, 90), black_cross(60, 60)], [0, 1], device=CPU, seed=0)
    atlas.put(1, np.full((60, 60, 4), Label.SOUND, np.uint8))
    assert (crops(atlas)[2] == Label.SOUND).all()


def test_augmented_cracks_stay_darker_than_their_surface():
    atlas = Atlas([black_cross(50, 90)], [1], device=CPU, seed=0)
    image, cover, _ = superimpose(*crops(atlas), chance=0.5)
    image = rephotograph(image, strength=1)
    assert image.min() >= 0
    assert image.max() <= 1
    for grey, crack in zip(image.mean(1), cover[:, 0] > 0.5, strict=True):
        assert not crack.any() or grey[crack].mean() < grey[~crack].mean()
