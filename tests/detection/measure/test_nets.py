import numpy as np
import pytest
import shapely

from detection.measure.lines import Lines
from detection.measure.nets import find_nets
from detection.results import Pattern
from detection.synthetic import Line, alligator_net, block_net, straight


def net(make, box, piece_px):
    return [Line.of(way, 2.5) for way in make(np.random.default_rng(1), box, piece_px)]


@pytest.mark.parametrize(
    ("make", "piece_px", "pattern"),
    [(alligator_net, 30, Pattern.ALLIGATOR), (alligator_net, 70, Pattern.ALLIGATOR), (block_net, 100, Pattern.BLOCK)],
)
def test_a_net_that_fills_the_photo_is_one_area_with_its_piece_size(measure, make, piece_px, pattern):
    cracks, (area,), _ = measure(net(make, (-50, -50, 550, 550), piece_px))
    assert (area.pattern, area.piece_size_px) == (pattern, pytest.approx(piece_px, rel=0.15))
    assert area.area_px2 == pytest.approx(500**2, rel=0.1)
    assert area.area_px2 == pytest.approx(shapely.Polygon(area.outline).area)
    assert {(crack.area, crack.pattern) for crack in cracks} == {(0, pattern)}


def test_a_crack_apart_from_a_net_keeps_its_direction(measure):
    cracks, (area,), _ = measure([*net(alligator_net, (40, 40, 240, 460), 40), Line.of([(420, 20), (420, 480)], 3)])
    assert 0.6 < area.area_px2 / (200 * 420) < 1  # the net is ragged within its box
    assert [crack.pattern for crack in cracks if crack.points[0, 0] > 400] == [Pattern.LONGITUDINAL]


def test_a_narrow_net_has_the_same_area_in_a_mosaic_as_in_a_photo():
    def areas_px2(side_px, strips):
        ways = alligator_net(np.random.default_rng(1), (100, 50, 300, 950), 50)
        lines = [np.add(way, (1000 * strip, 0)) for strip in range(strips) for way in ways]
        traced, _ = Lines(np.vstack(lines), np.array([len(line) for line in lines])).resampled(np.ones(len(lines)))
        found, _ = find_nets(traced, np.ones(2 * len(lines), bool), (side_px, side_px))
        return [area.area_px2 for area in found]

    (alone,) = areas_px2(1000, 1)
    assert alone == pytest.approx(200 * 900, rel=0.3)
    assert areas_px2(9000, 9) == pytest.approx([alone] * 9, rel=0.05)


@pytest.mark.parametrize(
    "ways",
    [
        [straight((x, 250), 0, 400) for x in range(150, 350, 25)],
        [straight((250, 250), 0, 460), *([(250, y), (380, y + 40)] for y in range(40, 440, 60))],
        [straight((250, 250), angle_deg, 400) for angle_deg in (0, 60, 120)],
    ],
    ids=["parallel cracks", "a branching crack", "a star"],
)
def test_cracks_that_cut_no_pieces_are_no_net(measure, ways):
    assert measure([Line.of(way, 3) for way in ways])[1] == []
