import numpy as np
import pytest

from detection import synthetic
from detection.growth import register_visits
from detection.surface import plane
from detection.surface.matching import describe, register
from detection.surface.retrieval import likely_pairs_between
from detection.synthetic.noise import clouds


def ground(seed, width_px=320, height_px=240):
    return synthetic.surface("concrete", height_px, width_px, seed=seed)


def test_a_half_patched_spot_registers_across_visits_but_not_within_one():
    earlier = ground(1, 660, 480)
    later = earlier[:, 20:].copy()
    later[:, :300] = ground(2, 300, 480)
    pair = describe(earlier), describe(later)
    assert plane.apply(register_visits(*pair), (500, 200)) == pytest.approx((480, 200), abs=0.5)
    assert register(*pair) is None


def test_a_stamped_surface_does_not_match_another_spot():
    def stained(seed):
        stains = clouds(np.random.default_rng(seed), (480, 640), 60, 30)[..., None]
        return describe(np.clip(synthetic.surface("asphalt", 480, 640) + 12 * stains, 0, 255).astype(np.uint8))

    assert register_visits(stained(1), stained(2)) is None


def test_earlier_photos_are_found_in_any_order_without_trying_every_pair():
    grounds = [ground(seed) for seed in range(20)]
    before, after = [describe(image) for image in grounds], [describe(image[8:, 12:]) for image in grounds[::-1]]
    pairs = likely_pairs_between(before, after)
    assert {(index, 19 - index) for index in range(20)} <= set(pairs) and len(pairs) < 200
    assert likely_pairs_between(before, []) == likely_pairs_between([], after) == []
