import subprocess
import sys

import cv2
import numpy as np
import pytest

from detection import methods
from detection.methods.lookalikes import describe
from detection.methods.regions import score_box
from detection.methods.shapes.candidates import find_candidates
from detection.pipeline import analyse
from detection.synthetic import draw_cracks, meander, surface, uneven

NAMES = ("svm", "bp-shape", "bp-region")
REGION_WEIGHTS = methods.shipped_weights("bp-region")


def cracked(height_px, width_px, seed=0):
    """Concrete with a crack from left to right, and the crack's mask."""
    image, rng = surface("concrete", height_px, width_px, seed=seed), np.random.default_rng(seed)
    course = meander(rng, (0, height_px / 2), (width_px, height_px / 2))
    return image, draw_cracks(image, [uneven(rng, course, 3)], seed=seed) > 0


@pytest.mark.parametrize("name", ["svm", "bp-shape"])
def test_a_crack_is_measured_across_tiles_and_a_joint_is_passed_over(name):
    image, mask = cracked(400, 1700)
    cv2.line(image, (0, 20), (1700, 30), (70, 70, 70), 3, cv2.LINE_AA)
    findings = analyse(image, method=name)
    assert findings.mask[mask].mean() > 0.8 * 255
    assert max(crack.length_px for crack in findings.cracks) > 1000
    assert not findings.mask[:40].any()


def test_the_grid_flags_the_cells_that_a_crack_runs_through():
    image, mask = cracked(512, 384)
    method = methods.load("bp-region", threads=1)
    cells, length_px = method.probability(image), mask.reshape(8, 64, 6, 64).any(axis=1).sum(axis=2)
    assert cells[length_px > 32].min() >= method.low
    assert cells.max() >= method.high > cells[[0, -1]].max()


@pytest.mark.parametrize("name", NAMES)
def test_sound_concrete_has_no_crack(name):
    method = methods.load(name, threads=1)
    assert method.probability(surface("concrete", 300, 400, seed=1)).max() < method.high


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shape", [(1, 1), (1, 200), (201, 2), (97, 131)])
def test_noise_of_any_size_gives_the_same_map_twice(name, shape):
    method, image = methods.load(name, threads=1), np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    probability = method.probability(image)
    assert probability.dtype == np.uint8
    assert probability.shape == tuple(-(-side // method.cell_px) for side in shape)
    assert np.array_equal(probability, method.probability(image))


def test_the_papers_form_gives_six_features_that_tell_a_line_from_a_blob():
    image = np.full((128, 128, 3), 180, np.uint8)
    cv2.line(image, (10, 20), (118, 30), (60, 60, 60), 3)
    cv2.ellipse(image, (64, 90), (26, 14), 0, 0, 360, (60, 60, 60), -1)
    (found,) = find_candidates(image, paper=True)
    line, blob = found.features[np.argsort(found.lines.mean(found.lines.points[:, 1]))]
    assert len(line) == 6
    assert np.exp(line[1]) > 10 > 3 > np.exp(blob[1])


@pytest.mark.parametrize("side_px", [16, 48, 200, 1000])
def test_a_box_scores_high_round_a_crack_and_low_without_it(side_px):
    image, mask = cracked(1024, 1024)
    top = max(int(np.flatnonzero(mask[:, 512]).mean()) - side_px // 2, 0)
    box = np.s_[top : top + side_px, 512 - side_px // 2 : 512 + side_px // 2, 1]
    assert score_box(REGION_WEIGHTS, image[box]) > 0.8
    assert score_box(REGION_WEIGHTS, surface("concrete", 1024, 1024)[box]) < 0.5


@pytest.mark.parametrize("box", [np.zeros((0, 9), np.uint8), np.zeros((9, 9, 3), np.uint8), np.zeros((9, 9))])
def test_a_box_that_is_not_grey_bytes_is_refused(box):
    with pytest.raises(ValueError, match="a box is"):
        score_box(REGION_WEIGHTS, box)


def test_a_line_is_described_alike_whatever_else_is_there_and_however_odd():
    image, _ = cracked(200, 400)
    image = np.tile(image, (1, 100, 1))
    lines = [
        np.array(line, float) for line in ([[5, 9], [90, 60]], [[0, 0], [39_999, 199]], [[7, 7]], [[-50, -9], [-9, -9]])
    ]
    together = describe(image, lines, [3, 80, 0, np.nan])
    assert np.isfinite(together).all()
    assert np.allclose(together[0], describe(image, lines[:1], [3])[0], atol=0.05)
    assert describe(image, [], []).shape == (0, together.shape[1])


def test_using_these_methods_loads_no_heavy_library():
    script = (
        "import sys, detection.methods.regions, detection.methods.lookalikes;"
        "assert not {'onnxruntime', 'torch', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
