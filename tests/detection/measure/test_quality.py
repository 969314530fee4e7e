import cv2
import numpy as np
import pytest

from detection.measure.quality import judge
from detection.results import Quality
from detection.synthetic import photograph, surface


def grey(kind="asphalt", *, blur_px=0.6, noise=1.0):
    image = photograph(np.random.default_rng(0), surface(kind, 600, 600), blur_px=blur_px, noise=noise)
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


@pytest.mark.parametrize("kind", ["plain", "concrete", "asphalt"])
def test_a_surface_in_focus_passes_however_smooth(kind):
    assert judge(grey(kind)) is Quality.OK


@pytest.mark.parametrize("kind", ["concrete", "asphalt"])
@pytest.mark.parametrize("noise", [0, 1.5])
def test_a_photo_out_of_focus_is_blurred_even_under_sensor_noise(kind, noise):
    assert judge(grey(kind, blur_px=4, noise=noise)) is Quality.BLURRED


def test_a_shaken_photo_is_blurred():
    assert judge(cv2.blur(grey(), (25, 1))) is Quality.BLURRED


def test_a_grooved_surface_is_not_shaken():
    grooved = grey("concrete")
    grooved[np.arange(600) % 19 < 3] //= 3
    assert judge(grooved) is Quality.OK


def test_a_blurred_background_is_no_fault():
    assert judge(np.vstack([grey(blur_px=6)[:420], grey("concrete")[420:]])) is Quality.OK


@pytest.mark.parametrize(("gain", "verdict"), [(0.15, "dark"), (0.6, "ok"), (1.3, "ok"), (3, "overexposed")])
def test_exposure_is_judged(gain, verdict):
    assert judge(cv2.convertScaleAbs(grey("concrete"), alpha=gain)) == verdict


def test_a_burnt_out_sky_is_no_fault():
    photo = grey("concrete")
    photo[:220] = 255
    assert judge(photo) is Quality.OK
