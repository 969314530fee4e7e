from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from scipy.spatial import KDTree

from detection.synthetic import Distress, Kind, Site, render_site

ROAD = Site("road_asphalt", "longitudinal", seed=3, width_px=360, height_px=480, mm_per_px=2.5, worst_width_mm=10)
CRACKED = [distress for distress in get_args(Distress) if distress != "none"]


def points_of(rendered):
    return np.vstack([crack.points for crack in rendered.cracks])


@pytest.mark.parametrize("kind", get_args(Kind))
@pytest.mark.parametrize(("width_px", "height_px", "mm_per_px"), [(301, 97, 0.1), (64, 200, 12)])
def test_every_kind_renders_at_any_size_and_scale(kind, width_px, height_px, mm_per_px):
    rendered = render_site(Site(kind, "mixed", 1, width_px, height_px, mm_per_px, 3 * mm_per_px), age=1, visit=0)
    assert rendered.image.shape == (height_px, width_px, 3)
    assert rendered.mask.shape == (height_px, width_px)
    assert rendered.image[rendered.mask > 0].mean() < 0.8 * rendered.image.mean()


def test_a_photo_does_not_depend_on_what_was_rendered_before():
    first = render_site(ROAD, age=0.5, visit=1).image
    render_site(ROAD, age=1, visit=2)
    assert np.array_equal(render_site(ROAD, age=0.5, visit=1).image, first)
    render_site(replace(ROAD, seed=4), age=1, visit=2)
    assert np.array_equal(render_site(ROAD, age=0.5, visit=1).image, first)


@pytest.mark.parametrize("distress", CRACKED)
def test_the_same_cracks_lengthen_widen_and_multiply(distress):
    years = [render_site(replace(ROAD, distress=distress), age=age, visit=0) for age in (0, 0.5, 1)]
    for before, after in pairwise(years):
        assert KDTree(points_of(after)).query(points_of(before))[0].max() == 0
        assert sum(crack.length_px for crack in after.cracks) > sum(crack.length_px for crack in before.cracks)
        assert after.cracks[0].mean_width_px > before.cracks[0].mean_width_px
    assert len(years[-1].cracks) > len(years[0].cracks)
    assert years[-1].cracks[0].mean_width_px * ROAD.mm_per_px == pytest.approx(ROAD.worst_width_mm, rel=0.03)


@pytest.mark.parametrize(("distress", "angle_deg"), [("longitudinal", 0), ("diagonal", 45), ("transverse", 90)])
def test_the_main_crack_runs_the_way_that_its_name_says(distress, angle_deg):
    points = render_site(replace(ROAD, distress=distress), age=1, visit=0).cracks[0].points
    assert np.degrees(np.arctan2(*np.abs(points[-1] - points[0]))) == pytest.approx(angle_deg, abs=12)


def test_a_visit_changes_the_picture_and_hardly_moves_the_cracks():
    first, second = (render_site(ROAD, age=1, visit=visit) for visit in (0, 1))
    assert not np.array_equal(first.image, second.image)
    assert np.median(KDTree(points_of(first)).query(points_of(second))[0]) < 6


def test_the_true_centre_lines_lie_on_the_mask():
    rendered = render_site(ROAD, age=1, visit=2)
    columns, rows = np.rint(points_of(rendered)).astype(int).T
    assert rendered.mask[rows, columns].all()


def test_a_sound_site_has_no_cracks():
    rendered = render_site(replace(ROAD, kind="runway_concrete", distress="none"), age=1, visit=0)
    assert rendered.cracks == []
    assert not rendered.mask.any()


def test_an_age_out_of_range_is_refused():
    with pytest.raises(ValueError, match=r"1\.5"):
        render_site(ROAD, age=1.5, visit=0)


def test_sealant_covers_the_cracks_and_stops_them():
    bare, sealed = render_site(ROAD, age=0.5, visit=0), render_site(ROAD, age=1, visit=0, sealed_at=0.5)
    assert np.array_equal(points_of(sealed), points_of(bare))
    assert 3 < np.sum(sealed.image.max(axis=2) < 55) / np.count_nonzero(bare.mask) < 5
    assert np.array_equal(render_site(ROAD, age=0.5, visit=0, sealed_at=0.6).image, bare.image)
