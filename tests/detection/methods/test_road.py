import cv2
import numpy as np
import pytest
from shapely import Polygon

from detection import methods
from detection.methods.road import find_road
from detection.methods.road.blocks import texture
from detection.methods.road.edges import EDGES, outline
from detection.synthetic import surface
from tests.detection.roads import road_scene

WEIGHTS = methods.shipped_weights(methods.ROAD_FINDER)


def overlap(found, corners):
    found, true = Polygon(found), Polygon(corners)
    assert found.is_valid
    return found.intersection(true).area / found.union(true).area


@pytest.mark.parametrize("apex", [0.2, 0.5, 0.8])
def test_the_outline_follows_the_road_wherever_it_lies(apex):
    image, _, corners = road_scene(apex)
    found = find_road(image, WEIGHTS)
    assert len(found) <= 9
    assert overlap(found, corners) > 0.88


def test_paint_a_patch_and_a_shadow_stay_inside():
    image, _, corners = road_scene(0.5)
    cv2.line(image, (320, 140), (250, 399), (230, 190, 60), 9)
    image[300:350, 330:420] //= 2
    image[210:260] = image[210:260] * (0.4, 0.43, 0.5)
    assert overlap(find_road(image, WEIGHTS), corners) > 0.88


@pytest.mark.parametrize("material", ["asphalt", "concrete"])
@pytest.mark.parametrize("shape", [(300, 400), (1500, 700)])
def test_a_close_up_is_all_pavement(material, shape):
    height, width = shape
    assert find_road(surface(material, *shape), WEIGHTS).tolist() == [[0, 0], [width, 0], [width, height], [0, height]]


def test_a_field_has_no_outline():
    assert find_road(road_scene(0.5)[0][130:200, :120], WEIGHTS) is None


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 2)])
def test_an_outline_stays_within_a_photo_of_any_shape(shape):
    found = find_road(np.full((*shape, 3), 120, np.uint8), WEIGHTS)
    assert found is None or ((found >= 0) & (found <= shape[::-1])).all()


def test_a_grey_image_is_refused():
    with pytest.raises(ValueError, match="RGB"):
        find_road(np.zeros((40, 40), np.uint8), WEIGHTS)


@pytest.mark.parametrize("edges", EDGES)
def test_edges_are_fitted_round_a_hole(edges):
    y, x = np.indices((30, 50)) + 0.5
    votes = np.where((np.abs(x - 25) < y / 2) & (y > 6), 1.0, -1.0)
    votes[18:22, 23:27] = -1
    assert overlap(outline(EDGES[edges](votes), votes.shape), [(22, 6), (28, 6), (40, 30), (10, 30)]) > 0.93


def test_the_papers_features_of_a_chequerboard():
    board = (np.indices((20, 20)).sum(axis=0) % 2 * 255).astype(np.uint8)
    assert texture(np.dstack([board] * 3))[0, 0] == pytest.approx([15**2, np.log(2), -1, 0.5, 0.5], abs=1e-4)
