import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from detection import methods
from detection.methods import vgg16
from detection.synthetic import Line, draw_cracks, meander, photograph, straight, surface


@pytest.fixture(scope="module")
def method():
    return methods.load("vgg16", threads=1)


def cracked(material, width_px, shape=(500, 700)):
    """The photo, and the crack's area in each cell."""
    rng = np.random.default_rng(1)
    image = surface(material, *shape)
    mask = draw_cracks(image, [Line.of(meander(rng, *straight((280, 200), 35, 450), leg_px=14), width_px)])
    area_px = np.zeros([-(-side // vgg16.CELL_PX) for side in shape])
    np.add.at(area_px, tuple(places // vgg16.CELL_PX for places in np.nonzero(mask)), 1)
    return photograph(rng, image, blur_px=0.6, noise=2), area_px


@pytest.mark.parametrize(
    ("shape", "grid"), [((1, 1), (1, 1)), ((1, 300), (1, 5)), ((64, 65), (1, 2)), ((70, 4201), (2, 66))]
)
def test_any_size_of_blank_photo_gives_a_quiet_grid(method, shape, grid):
    probability = method.probability(np.full((*shape, 3), 150, np.uint8))
    assert (probability.shape, probability.dtype) == (grid, np.uint8)
    assert probability.max() < method.low


@pytest.mark.parametrize("material", ["concrete", "asphalt"])
@pytest.mark.parametrize("width_px", [1.5, 5, 15])
def test_the_cells_that_a_crack_crosses_are_hot_and_those_away_from_it_are_not(method, material, width_px):
    image, area_px = cracked(material, width_px)
    probability = method.probability(image)
    near = cv2.dilate((area_px > 0).view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    assert (probability[area_px > 30 * width_px] >= method.low).mean() > 0.85
    assert probability.max() >= method.high
    assert probability[~near].max() < method.low


def test_tiles_leave_no_seam(method, monkeypatch):
    image, _ = cracked("asphalt", 3)
    whole = method.probability(image)
    monkeypatch.setattr(vgg16, "_TILE_PX", 256)
    assert np.abs(method.probability(image).astype(int) - whole).max() <= 1


def test_threads_share_one_model_and_leave_the_photo_untouched(method):
    image, _ = cracked("concrete", 3, (384, 512))
    image.setflags(write=False)
    views = [image, image[::-1], image[:200, 50:], image.transpose(1, 0, 2)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(method.probability, views))
    for view, probability in zip(views, together, strict=True):
        assert np.array_equal(probability, method.probability(view.copy()))


def test_without_torch_there_is_no_gpu_and_the_deep_methods_still_run():
    script = """
import sys, numpy
sys.modules.update(torch=None, onnx=None, safetensors=None)
from detection.methods import cuda, load
assert cuda.device_name() is None
for name in "vgg16", "segmenter":
    load(name, threads=1).probability(numpy.zeros((9, 9, 3), numpy.uint8))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_card_describes_the_shipped_weights():
    weights = methods.shipped_weights("vgg16")
    assert methods.version_of(weights) in weights.with_suffix(".md").read_text(encoding="utf-8")
    assert weights.stat().st_size < 6e6
