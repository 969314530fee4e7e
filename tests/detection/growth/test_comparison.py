from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from detection import synthetic
from detection.growth import Change, Trace, Visit, compare, register_visits
from detection.pipeline import analyse
from detection.surface import plane
from detection.surface.matching import describe
from detection.synthetic import Line, Site, render_site

SIZE = (480, 360)
GROUND = synthetic.surface("concrete", *SIZE[::-1], seed=1)
WAY = synthetic.meander(np.random.default_rng(0), (60, 120), (420, 140), leg_px=3, sway=0.02)
WHOLE, START, END = (Line.of(points, 3) for points in (WAY, WAY[:100], WAY[99:]))
BRANCH = Line.of([WAY[40], WAY[40] + (20, 170)], 3)
MOVED = plane.similarity(1.1, 0.1, (0, -30))


def visit(cracks, traced=None, matrix=None):
    """The second visit is the one with a matrix. It is also darker."""
    image, is_later = GROUND.copy(), matrix is not None
    matrix = matrix if is_later else np.eye(3)
    synthetic.draw_cracks(image, cracks)
    image = cv2.convertScaleAbs(cv2.warpPerspective(image, matrix, SIZE), alpha=1 - 0.2 * is_later)
    image = synthetic.photograph(np.random.default_rng(int(is_later)), image, blur_px=0.6, noise=2)
    zoom = np.sqrt(np.linalg.det(matrix))
    lines = cracks if traced is None else traced
    traces = [Trace(plane.apply(matrix, line.points), zoom * line.widths_px, 0.5) for line in lines]
    return Visit(image, traces, plane.warp(matrix, plane.frame(SIZE)))


def changes(before, after, matrix=MOVED):
    return [(finding.change, finding.before, finding.after) for finding in compare(before, after, matrix)]


@pytest.mark.parametrize("error_px", [0, 3])
def test_a_longer_crack_has_grown_by_its_new_end(error_px):
    (finding,) = compare(visit([START]), visit([WHOLE], matrix=MOVED), plane.similarity(shift=(0, error_px)) @ MOVED)
    assert (finding.change, finding.widened_px) == (Change.GROWN, 0)
    assert 0.7 < finding.added_px / (1.1 * END.length_px) <= 1
    assert shapely.LineString(plane.apply(MOVED, END.points)).buffer(1).contains(shapely.MultiLineString(finding.added))


def test_an_end_that_the_tracer_missed_is_not_growth():
    assert changes(visit([WHOLE], [START]), visit([WHOLE], matrix=MOVED)) == [(Change.UNCHANGED, (0,), (0,))]


def test_a_crack_traced_in_only_one_photo_is_neither_new_nor_repaired():
    assert changes(visit([WHOLE], []), visit([WHOLE], matrix=MOVED)) == [(Change.UNCHANGED, (), (0,))]
    assert changes(visit([WHOLE]), visit([WHOLE], [], MOVED)) == [(Change.UNCHANGED, (0,), ())]


def test_a_crack_traced_in_two_pieces_is_one_finding():
    assert changes(visit([WHOLE], [START, END]), visit([WHOLE], matrix=MOVED)) == [(Change.UNCHANGED, (0, 1), (0,))]


def test_a_new_branch_leaves_its_parent_unchanged():
    found = changes(visit([WHOLE]), visit([WHOLE, BRANCH], matrix=MOVED))
    assert found == [(Change.UNCHANGED, (0,), (0,)), (Change.NEW, (), (1,))]


def test_a_crack_that_is_gone_is_repaired():
    assert changes(visit([WHOLE]), visit([], matrix=MOVED)) == [(Change.REPAIRED, (0,), ())]
    assert changes(visit([]), visit([], matrix=MOVED)) == []


@pytest.mark.parametrize("cover", [np.full_like(GROUND, 140), GROUND[::-1], GROUND // 40])
def test_a_hidden_crack_is_not_seen(cover):
    hidden, shown = visit([WHOLE], []), visit([WHOLE], matrix=MOVED)
    hidden.image[80:180] = cover[80:180]
    assert changes(hidden, shown) == [(Change.NOT_SEEN, (), (0,))]
    assert changes(shown, hidden, np.linalg.inv(MOVED)) == [(Change.NOT_SEEN, (0,), ())]


def test_a_hairline_that_blur_hid_is_not_new():
    hairline = [Line.of(WAY, 0.6)]
    earlier = visit(hairline, [])
    blurred = replace(earlier, image=cv2.GaussianBlur(earlier.image, (0, 0), 4))
    assert changes(blurred, visit(hairline, matrix=MOVED))[0][0] in (Change.NOT_SEEN, Change.UNCHANGED)


def test_a_crack_outside_the_earlier_region_is_not_seen():
    earlier = replace(visit([]), region=shapely.box(0, 200, *SIZE))
    assert changes(earlier, visit([WHOLE], matrix=MOVED)) == [(Change.NOT_SEEN, (), (0,))]


def test_widening_needs_the_pixels_and_not_only_the_traces():
    wide = Line.of(WAY, 5)
    (finding,) = compare(visit([WHOLE]), visit([wide], matrix=MOVED), MOVED)
    assert (finding.change, finding.added_px, finding.widened_px) == (Change.GROWN, 0, pytest.approx(2.2))
    assert changes(visit([WHOLE]), visit([WHOLE], [wide], MOVED)) == [(Change.UNCHANGED, (0,), (0,))]


def test_widening_within_the_error_is_no_growth():
    later = visit([Line.of(WAY, 5)], matrix=MOVED)
    unsure = replace(later, traces=[replace(later.traces[0], width_uncertainty_px=3)])
    assert changes(visit([WHOLE]), unsure) == [(Change.UNCHANGED, (0,), (0,))]


def test_a_rough_drawing_is_the_crack_beside_it():
    drawn = Trace(WAY[::16] + np.array([0, 7]), np.full(len(WAY[::16]), 3.0), 1, is_drawn=True)
    earlier = replace(visit([WHOLE]), traces=[drawn])
    assert changes(earlier, visit([WHOLE], matrix=MOVED)) == [(Change.UNCHANGED, (0,), (0,))]


def test_a_net_grows_crack_by_crack_and_sealant_adds_no_length():
    def taken(age, number, sealed_at=None):
        site = Site("runway_asphalt", "alligator", 5, 540, 720, 2, 14)
        image = render_site(site, age=age, visit=number, sealed_at=sealed_at).image
        traces = [Trace(crack.points, crack.widths_px, crack.width_uncertainty_px) for crack in analyse(image).cracks]
        return Visit(image, traces, plane.frame((540, 720)))

    first, older, sealed = taken(0.4, 0), taken(0.65, 1), taken(1, 2, sealed_at=0.4)
    grown, covered = (
        compare(first, later, register_visits(describe(first.image), describe(later.image)))
        for later in (older, sealed)
    )
    assert sum(finding.added_px > 0 for finding in grown) > 3
    assert sorted(index for finding in grown for index in finding.before) == list(range(len(first.traces)))
    assert sorted(index for finding in grown for index in finding.after) == list(range(len(older.traces)))
    assert any(finding.widened_px for finding in covered)
    assert not any(finding.added_px or finding.change == Change.REPAIRED for finding in covered)
