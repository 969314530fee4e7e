from functools import partial

import cv2
import numpy as np
import pytest

from detection.methods.tiling import answers_in, map_tiles


def blur(tile):
    return cv2.blur(tile[..., 0], (9, 9))


@pytest.mark.parametrize("shape", [(1, 1), (1, 200), (200, 3), (64, 64), (65, 129), (203, 317)])
def test_tiles_join_without_a_seam(shape):
    image = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    joined = map_tiles(image, blur, tile_px=64, margin_px=16, stride_px=16)
    whole = map_tiles(image, blur, tile_px=512, margin_px=16, stride_px=16)
    assert joined.shape == shape
    assert np.array_equal(joined, whole)


def test_tiles_are_bounded_and_fit_the_stride():
    sides = []

    def record(tile):
        sides.extend(tile.shape[:2])
        return tile[..., 0]

    map_tiles(np.zeros((333, 1001, 3), np.uint8), record, tile_px=64, margin_px=16, stride_px=16)
    assert max(sides) <= 64 + 2 * 16
    assert all(side % 16 == 0 for side in sides)


@pytest.mark.parametrize("share", [0, 0.003, 0.05, 1])
def test_the_wanted_squares_are_answered_once_and_as_in_the_whole(share):
    rng = np.random.default_rng(0)
    image, wanted = rng.integers(256, size=(803, 1201, 3), dtype=np.uint8), rng.random((51, 76)) < share
    whole, times = map_tiles(image, blur, tile_px=2048, margin_px=16, stride_px=16), np.zeros(image.shape[:2], int)
    for place, answer in answers_in(image, partial(map, blur), wanted, tile_px=256, margin_px=16, stride_px=16):
        assert np.array_equal(answer, whole[place])
        assert max(answer.shape) <= 256
        times[place] += 1
    assert times.max() <= 1
    assert times[::16, ::16][wanted].all()
    assert times.mean() <= 15 * share
