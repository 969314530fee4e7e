import numpy as np
import pytest
import shapely

from detection.surface import plane
from detection.surface.overlap import owned_regions

FRAME = shapely.box(0, 0, 1000, 800)


def shifted(x, y=0):
    """To a photo taken that much farther on."""
    return plane.similarity(shift=(-x, -y))


def test_photos_without_links_keep_everything():
    assert owned_regions([FRAME, FRAME], {}) == [FRAME, FRAME]


def test_a_second_copy_counts_nothing():
    first, second = owned_regions([FRAME, FRAME], {(1, 0): np.eye(3).tolist()})
    assert first.area == pytest.approx(FRAME.area) and second.area < 1


def test_the_earlier_photo_has_the_overlap_except_at_its_own_edge():
    first, second = owned_regions([FRAME, FRAME], {(0, 1): shifted(500)})
    assert first.area + second.area == pytest.approx(1500 * 800, rel=1e-4)
    assert first.contains(shapely.Point(900, 400)) and not first.contains(shapely.Point(990, 400))


def test_photos_linked_only_through_others_still_share_their_overlap():
    owned = owned_regions([FRAME] * 3, {(0, 2): shifted(600), (1, 2): shifted(300)})
    chained = owned_regions([FRAME, FRAME, shapely.Polygon()], {(0, 2): shifted(600), (1, 2): shifted(300)})
    assert shapely.area(owned).sum() == pytest.approx(1600 * 800, rel=1e-4)
    assert shapely.area(chained).sum() == pytest.approx(1300 * 800, rel=1e-4)


def test_what_a_card_hides_is_counted_from_the_next_photo():
    _, second = owned_regions([FRAME - shapely.box(600, 300, 800, 500), FRAME], {(0, 1): shifted(500)})
    assert second.contains(shapely.box(100, 300, 300, 500))


def test_a_close_up_keeps_its_rim_from_a_wide_view():
    close, wide = owned_regions([FRAME, FRAME], {(0, 1): plane.similarity(0.25, 0, (300, 300))})
    assert (close.area, wide.area) == pytest.approx((FRAME.area, FRAME.area * 15 / 16), rel=1e-4)


@pytest.mark.parametrize("error_px", [-2, 2])
def test_a_straight_crack_along_the_seam_counts_once_in_spite_of_a_poor_link(error_px):
    first, second = owned_regions([FRAME, FRAME], {(0, 1): shifted(500 + error_px)})
    for x in range(920, 1000):
        here, there = (shapely.LineString([(at, 100), (at, 700)]) for at in (x, x - 500))
        assert (here & first).length + (there & second).length == pytest.approx(600, rel=0.2)


def test_a_region_that_reaches_behind_the_other_camera_is_cut_there():
    link = np.array([[1, 0, 0], [0, 1, 0], [0, -1 / 600, 1]])
    first, second = owned_regions([FRAME, FRAME], {(0, 1): link})
    assert first.area + plane.warp(np.linalg.inv(link), second).area == pytest.approx(FRAME.area, rel=1e-3)
