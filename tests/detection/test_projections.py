import cv2
import numpy as np
import pytest

from detection.projections import MOST_BINS, project
from detection.synthetic import alligator_net, meander


def mask_of(ways, shape=(480, 640)):
    return cv2.polylines(np.zeros(shape, np.uint8), [np.int32(way) for way in ways], False, 255, 3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ends", "pattern"),
    [
        ([((300, 0), (340, 479))], "longitudinal"),
        ([((100, 0), (120, 479)), ((500, 0), (480, 479))], "longitudinal"),
        ([((0, 200), (639, 260))], "transverse"),
        ([((80, 0), (560, 479))], "diagonal"),
        ([((400, 100), (300, 200))], "diagonal"),
    ],
)
def test_a_crack_is_read_by_its_direction(ends, pattern, seed):
    rng = np.random.default_rng(seed)
    assert project(mask_of(meander(rng, *pair) for pair in ends)).pattern == pattern


def test_a_net_is_read_as_one():
    assert project(mask_of(alligator_net(np.random.default_rng(0), (0, 0, 640, 480), 110))).pattern == "net"


def test_projections_are_shares_in_few_bins():
    mask = np.zeros((1000, 40), np.uint8)
    mask[:500, 10:14] = 255
    found = project(mask)
    assert found.rows == pytest.approx([0.1] * (MOST_BINS // 2) + [0] * (MOST_BINS // 2))
    assert found.columns == [0] * 10 + [0.5] * 4 + [0] * 26


def test_an_empty_mask_has_no_pattern():
    found = project(np.zeros((1, 1), np.uint8))
    assert (found.rows, found.columns, found.pattern) == ([0], [0], None)
