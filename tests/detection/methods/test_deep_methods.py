import numpy as np
import pytest

from detection import methods
from detection.synthetic import Site, render_site


@pytest.fixture(scope="module", params=["segmenter", "vgg16"])
def method(request):
    return methods.load(request.param, threads=1)


@pytest.mark.parametrize("image", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)])
def test_what_is_not_rgb_bytes_is_refused(method, image):
    with pytest.raises(ValueError, match="RGB bytes"):
        method.probability(image)


@pytest.mark.parametrize("kind", ["runway_concrete", "runway_asphalt"])
def test_a_sound_runway_raises_no_alarm(method, kind):
    image = render_site(Site(kind, "none", 7, mm_per_px=2), age=1, visit=0).image
    assert method.probability(image).max() < method.high
