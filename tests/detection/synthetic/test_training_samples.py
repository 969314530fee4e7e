import cv2
import numpy as np
import pytest

from detection.synthetic import random_sample, surface
from detection.synthetic.lookalikes import IN_THE_SURFACE, OVER_THE_SURFACE


def sample(seed, **options):
    return random_sample(np.random.default_rng(seed), 128, **options)


def test_the_seed_decides_the_sample():
    assert all(np.array_equal(first, second) for first, second in zip(sample(5), sample(5), strict=True))
    assert not np.array_equal(sample(5)[0], sample(6)[0])


def test_cracks_can_be_forced():
    assert all(sample(seed, cracks=True)[1].any() for seed in range(40))


def test_lookalikes_are_never_in_the_mask():
    assert not any(sample(seed, cracks=False, lookalikes=4)[1].any() for seed in range(15))


@pytest.mark.parametrize("draw", [draw for draw, _ in IN_THE_SURFACE + OVER_THE_SURFACE])
def test_every_lookalike_shows(draw):
    image = surface("concrete", 256, 256)
    before = image.astype(int)
    for seed in range(3):
        draw(np.random.default_rng(seed), image, 20.0)
    assert (np.abs(image - before) > 15).sum() > 100


def test_the_mask_marks_pixels_that_stand_out_from_their_surroundings():
    background = surface("plain", 128, 128)
    for seed in range(30):
        image, mask = sample(seed, background=background, cracks=True, lookalikes=0, camera=False)
        beside = cv2.dilate(mask, np.ones((5, 5))) > mask
        contrast = np.abs(image[mask > 0] - image[beside].mean(axis=0)).mean()
        assert contrast > 6


def test_the_background_is_left_unchanged():
    background = surface("asphalt", 128, 128)
    sample(0, background=background, cracks=True)
    assert np.array_equal(background, surface("asphalt", 128, 128))


def test_a_background_of_another_size_is_refused():
    with pytest.raises(ValueError, match="64, 128"):
        sample(0, background=surface("plain", 64, 128))
