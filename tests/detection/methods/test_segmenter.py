from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from detection import methods
from detection.methods import segmenter
from detection.synthetic import Line, draw_cracks, meander, photograph, straight, surface


@pytest.fixture(scope="module")
def method():
    return methods.load("segmenter", threads=1)


def cracked(material, width_px, side_px=512):
    rng = np.random.default_rng(1)
    image = surface(material, side_px, side_px)
    ends = straight((side_px / 2, side_px / 2), 35, 0.9 * side_px)
    mask = draw_cracks(image, [Line.of(meander(rng, *ends, leg_px=max(12, width_px)), width_px)])
    return photograph(rng, image, blur_px=0.6, noise=2), mask > 0


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (31, 33), (33, 65), (70, 3201)])
def test_any_size_of_blank_photo_gives_a_quiet_map_of_that_size(method, shape):
    probability = method.probability(np.full((*shape, 3), 150, np.uint8))
    assert (probability.shape, probability.dtype) == (shape, np.uint8)
    assert probability.max() < method.low


@pytest.mark.parametrize("material", ["plain", "concrete", "asphalt"])
@pytest.mark.parametrize("width_px", [1.5, 5, 15, 40])
def test_a_crack_is_filled_and_its_surface_left_alone(method, material, width_px):
    image, mask = cracked(material, width_px)
    probability = method.probability(image)
    near = cv2.dilate(mask.view(np.uint8), np.ones((25, 25), np.uint8)) > 0
    assert (probability[mask] >= method.low).mean() > 0.9
    assert probability[mask].max() >= method.high
    assert probability[~near].max() < method.high


def test_tiles_leave_no_seam(method, monkeypatch):
    image, _ = cracked("asphalt", 3, side_px=900)
    whole = method.probability(image) >= method.low
    monkeypatch.setitem(segmenter._TILING, "tile_px", 256)
    tiled = method.probability(image) >= method.low
    assert (whole ^ tiled).sum() < 0.02 * whole.sum()


def test_threads_share_one_model_and_leave_the_photo_untouched(method):
    image, _ = cracked("concrete", 3, side_px=301)
    image.setflags(write=False)
    views = [image, image[::-1], image[:200, 50:], image.transpose(1, 0, 2)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(method.probability, views))
    for view, probability in zip(views, together, strict=True):
        assert np.array_equal(probability, method.probability(view.copy()))


def test_the_card_describes_the_shipped_weights():
    weights = methods.shipped_weights("segmenter")
    assert methods.version_of(weights) in weights.with_suffix(".md").read_text(encoding="utf-8")


def test_a_large_photo_is_searched_closely_only_round_its_hairline_and_loses_none_of_it(method, monkeypatch):
    image, predict, shown_px = surface("concrete", 2001, 2001), method.predict, []
    mask = draw_cracks(image, [Line.of(meander(np.random.default_rng(1), (40, 2000), (2000, 900), leg_px=12), 1)]) > 0

    def counting(tiles):
        return predict(shown_px.append(tile[..., 0].size) or tile for tile in tiles)

    monkeypatch.setattr(method, "predict", counting)
    sparing = method.probability(image) >= method.low
    assert sum(shown_px) < 0.6 * mask.size
    monkeypatch.setattr(segmenter, "_SUSPECT_LOGIT", -99)
    monkeypatch.setattr(segmenter, "_CLEAR_LOGIT", -99)
    everywhere = method.probability(image) >= method.low
    assert sparing[mask].mean() > max(0.9, everywhere[mask].mean() - 0.01)
