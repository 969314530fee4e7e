import cv2
import numpy as np
import pytest

from detection.measure.cracks import measure_cracks
from detection.synthetic import Look, draw_cracks, surface


@pytest.fixture(scope="session")
def measure():
    """Draw lines on concrete and measure them, with their mask, a little too wide, standing in for a method."""
    concrete = surface("concrete", 500, 500)

    def measured(lines, look: Look | None = None):
        image = concrete.copy()
        mask = draw_cracks(image, lines, look or Look())
        probability = cv2.GaussianBlur(cv2.dilate(mask, np.ones((3, 3), np.uint8)), (0, 0), 1)
        return measure_cracks(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), probability, low=128, high=128)

    return measured
