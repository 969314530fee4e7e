import numpy as np
import pytest

from detection.pipeline import analyse
from detection.synthetic import Line, Look, draw_cracks, meander, photograph, surface


@pytest.fixture(scope="module")
def line() -> Line:
    return Line.of(meander(np.random.default_rng(3), (40, 100), (3360, 200), leg_px=16, sway=0.01), 4)


@pytest.fixture(scope="module")
def photo(line):
    image = surface("concrete", 320, 3400)
    draw_cracks(image, [line], Look(ragged=0.4, fading=0.2))
    return photograph(np.random.default_rng(0), image, blur_px=0.6, noise=2)


def test_a_crack_across_several_tiles_is_one_crack_of_its_true_size(photo, line):
    (crack,) = analyse(photo).cracks
    assert crack.length_px == pytest.approx(line.length_px, rel=0.03)
    assert crack.mean_width_px == pytest.approx(4, rel=0.1)
    assert crack.confidence > 0.7


@pytest.mark.parametrize("move", [np.rot90, lambda image: image[5:, 11:]], ids=["turned", "shifted"])
def test_moving_the_photo_hardly_changes_the_length(photo, move):
    before, after = (sum(crack.length_px for crack in analyse(image).cracks) for image in (photo, move(photo)))
    assert after == pytest.approx(before, rel=0.02)


def test_more_threads_give_the_same_findings(photo):
    (one,), (two,) = (analyse(photo, threads=threads).cracks for threads in (1, 2))
    assert np.array_equal(one.points, two.points)
    assert np.array_equal(one.widths_px, two.widths_px)


@pytest.mark.parametrize("image", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)])
def test_what_is_not_an_rgb_photo_is_refused(image):
    with pytest.raises(ValueError, match="RGB bytes"):
        analyse(image)
