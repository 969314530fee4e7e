import cv2
import numpy as np
import pytest

from detection import methods, pipeline
from detection.methods import ga_nn
from detection.methods.ga_nn.filters import along_lines, along_paths
from detection.scoring import score
from detection.synthetic import Look, draw_cracks, meander, surface, uneven


def cracked(material, height=320, width=400):
    rng, image = np.random.default_rng(1), surface(material, height, width)
    line = uneven(rng, meander(rng, (10, 60), (width - 10, height - 60), leg_px=6), 3)
    return image, draw_cracks(image, [line], Look(darkness=0.7)) > 0


def shadowed(image):
    light = np.ones(image.shape[:2], np.float32)
    cv2.circle(light, (200, 120), 110, 0.35, -1)
    return (image * cv2.GaussianBlur(light, (0, 0), 3)[..., None]).astype(np.uint8)


@pytest.mark.parametrize("material", ["asphalt", "concrete"])
def test_a_crack_is_followed_through_a_shadow(material):
    image, truth = cracked(material)
    assert score([(truth, pipeline.analyse(shadowed(image), method="ga-nn").mask > 0)])["line_f1"] > 0.9


@pytest.mark.parametrize("material", ["asphalt", "concrete", "plain"])
def test_a_shadow_is_no_crack(material):
    assert not pipeline.analyse(shadowed(surface(material, 320, 400)), method="ga-nn").cracks


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (37, 2), (131, 77)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_photo_of_any_shape_gives_a_blank_map(shape, level):
    method = methods.load("ga-nn", threads=1)
    found = method.probability(np.full((*shape, 3), level, np.uint8))
    assert (found.shape, found.dtype) == (shape, np.uint8)
    assert found.max() < method.low


def test_a_crack_is_whole_across_tiles():
    image, truth = cracked("asphalt", 256, 1500)
    findings = pipeline.analyse(image, method="ga-nn")
    assert score([(truth, findings.mask > 0)])["line_f1"] > 0.95
    assert findings.mask[:, 700:800].any(axis=0).all()


def test_specks_go_and_lines_keep_their_width():
    lines = cv2.line(np.zeros((100, 100), np.uint8), (5, 80), (95, 90), 200, 3)
    with_speck = cv2.circle(lines.copy(), (50, 30), 14, 255, -1)
    assert np.array_equal(ga_nn.without_specks(with_speck, 100), lines)


def test_a_path_follows_a_zigzag_that_no_straight_line_does():
    plane = np.zeros((61, 61), np.float32)
    plane[27 + np.abs(np.arange(61) % 12 - 6), np.arange(61)] = 1
    assert along_paths(plane, 12)[0][30, 27] == pytest.approx(1)
    assert along_lines(plane)[1][30, 27] < 0.5
