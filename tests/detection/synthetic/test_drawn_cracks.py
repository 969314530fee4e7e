import numpy as np
import pytest

from detection.synthetic import Line, Look, draw_cracks, meander, rounded, straight, strokes, surface, uneven

BLACK = Look(darkness=1)


def coverage(lines, shape=(300, 300), look=BLACK):
    image = np.full((*shape, 3), 255, dtype=np.uint8)
    draw_cracks(image, lines, look)
    return 1 - image[..., 0] / 255


@pytest.mark.parametrize("angle_deg", [0, 7, 30, 45, 90, 118])
@pytest.mark.parametrize("width_px", [0.3, 1, 1.5, 6.4, 40])
def test_a_straight_crack_darkens_its_true_area(width_px, angle_deg):
    line = Line.of(straight((150.3, 149.6), angle_deg, 220), width_px)
    assert coverage([line]).sum() == pytest.approx(220 * width_px + np.pi * width_px**2 / 4, rel=0.01)


def test_each_pixel_matches_a_finely_sampled_drawing():
    y, x = (np.mgrid[:1280, :1280] + 0.5) / 32 - 0.5
    inside = np.abs((x - 20.2) * np.cos(np.radians(33)) + (y - 19.7) * np.sin(np.radians(33))) < 0.8
    drawn = coverage([Line.of(straight((20.2, 19.7), 33, 200), 1.6)], (40, 40))
    assert np.abs(drawn - inside.reshape(40, 32, 40, 32).mean(axis=(1, 3))).max() < 0.01


def test_whole_coordinates_are_the_centres_of_pixels():
    assert coverage([Line.of([(10, -5), (10, 50)], 1)])[20, 9:12].tolist() == pytest.approx([0, 1, 0], abs=0.005)


def test_widths_change_evenly_between_points():
    drawn = coverage([Line.of([(50.4, 0), (50.4, 200)], [2, 10])])
    assert drawn[[50, 100, 150]].sum(axis=1) == pytest.approx([4, 6, 8], abs=0.03)


@pytest.mark.parametrize("look", [BLACK, Look(darkness=1, ragged=1)])
def test_a_winding_uneven_crack_has_its_stated_length_and_mean_width(look):
    rng = np.random.default_rng(1)
    line = uneven(rng, rounded(meander(rng, (20, 150), (880, 150))), 4)
    assert line.length_px > 860
    assert coverage([line], (300, 900), look).sum() == pytest.approx(line.length_px * line.mean_width_px, rel=0.03)


def test_a_thin_branch_leaves_a_wide_crack_whole():
    wide, branch = Line.of([(150, 0), (150, 300)], 30), Line.of([(150, 150), (290, 200)], 1)
    assert (coverage([wide, branch]) >= coverage([wide]) - 0.005).all()


def test_strips_leave_no_seams(monkeypatch):
    lines = [Line.of(meander(np.random.default_rng(2), (-20, -20), (280, 330)), 9)]
    whole = coverage(lines)
    monkeypatch.setattr(strokes, "STRIP_PIXELS", 300 * 17)
    assert np.abs(coverage(lines) - whole).max() < 0.01


def test_a_hairline_is_unbroken_in_the_mask():
    mask = draw_cracks(surface("plain", 200, 200), [Line.of([(30.5, -1), (90, 201)], 0.2)])
    assert mask.any(axis=1).all()


def test_a_crack_out_of_view_changes_nothing():
    assert not coverage([Line.of([(-50, -50), (-20, 400)], 5)]).any()


def test_a_line_needs_two_points():
    with pytest.raises(ValueError, match=r"\(1, 2\)"):
        Line.of([(3, 4)], 2)
