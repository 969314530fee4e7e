import re
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
import shapely

from detection import synthetic
from detection.surface import plane, sheet
from detection.surface.card import find_card
from detection.surface.sheet import card_svg, draw_card
from detection.surface.sources import from_camera, scale_errors
from detection.synthetic.views import lay_card

SIZE = (1280, 960)
GROUND = synthetic.surface("concrete", *SIZE[::-1], seed=1)
SQUARE_ON = np.linalg.inv(from_camera(1000, SIZE, 600).matrix)


def photographed(image):
    return synthetic.photograph(np.random.default_rng(0), image, blur_px=1.3, noise=6)


def mm_per_px(found):
    return found.calibration.coarsest_mm_per_px(np.divide(SIZE, 2))


@pytest.mark.parametrize(("tilt_deg", "turn_deg"), [(0, 0), (15, 200), (30, 45), (40, 100)])
def test_the_scale_is_within_one_percent_over_the_whole_frame(tilt_deg, turn_deg):
    truth = from_camera(1000, SIZE, 450, tilt_deg)
    to_px = np.linalg.inv(truth.matrix)
    found = find_card(photographed(lay_card(GROUND, to_px, (30, 0), turn_deg)))
    assert scale_errors(found.calibration.matrix, truth.matrix, plane.grid(SIZE, 5)).max() < 0.01
    assert found.calibration.to_mm((900, 700)) == pytest.approx(truth.to_mm((900, 700)), abs=1)
    paper = plane.warp(to_px @ plane.similarity(1, np.radians(turn_deg), (30, 0)), shapely.box(-105, -149, 105, 149))
    assert found.outline.contains(paper & plane.frame(SIZE)) and found.outline.area < 1.5 * paper.area


def test_the_printed_card_is_true_to_size_and_fits_both_papers():
    svg = ElementTree.fromstring(card_svg())
    assert (svg.get("width"), svg.get("height"), svg.get("viewBox")) == ("180mm", "240mm", "0 0 180 240")
    boxes = [tuple(map(int, box)) for box in re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)", svg.find("{*}path").get("d"))]
    assert max(width for _, _, width, _ in boxes) == 100
    page = np.full((300, 240, 3), 255, np.uint8)
    for x, y, width, height in boxes:
        page[30 + y : 30 + y + height, 30 + x : 30 + x + width] = 0
    assert find_card(page).calibration.coarsest_mm_per_px((120, 150)) == pytest.approx(1, rel=0.002)


def test_two_markers_are_enough_but_less_certain():
    whole, cut = (find_card(photographed(lay_card(GROUND, SQUARE_ON, (0, y_mm)))) for y_mm in (0, 320))
    assert mm_per_px(cut) == pytest.approx(0.6, rel=0.01)
    assert cut.calibration.uncertainty > whole.calibration.uncertainty > 0.01


def test_spread_ink_and_a_shadow_leave_the_scale_alone():
    image = cv2.erode(lay_card(GROUND, SQUARE_ON), np.ones((3, 3), np.uint8))
    image[:, 700:] //= 2
    assert mm_per_px(find_card(photographed(image))) == pytest.approx(0.6, rel=0.003)


def test_a_second_card_does_not_mix_with_the_first():
    image = lay_card(lay_card(GROUND, SQUARE_ON, (-150, 0)), SQUARE_ON, (150, 0))
    assert mm_per_px(find_card(image)) == pytest.approx(0.6, rel=0.003)


def test_the_same_markers_in_another_layout_are_no_card():
    image = np.full((400, 600, 3), 240, np.uint8)
    for place, marker in enumerate(sheet.MARKERS_MM):
        cells = np.kron(~sheet.black_cells(marker), np.full((10, 10), 240))
        image[20 + place // 2 * 70 :, 20 + place % 2 * 70 :][:60, :60] = cells[..., None]
    assert find_card(image) is None


@pytest.mark.parametrize(
    "image",
    [
        GROUND,
        GROUND[:1, :1],
        np.zeros((3, 40_000, 3), np.uint8),
        np.kron(np.random.default_rng(0).integers(0, 2, (40, 50, 1)), np.full((14, 14, 3), 255)).astype(np.uint8),
        draw_card(2)[:, ::-1].copy(),
    ],
    ids=["concrete", "one pixel", "strip", "mosaic", "mirrored"],
)
def test_a_photo_without_the_card_has_none(image):
    assert find_card(image) is None
