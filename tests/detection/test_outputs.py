from dataclasses import replace

import numpy as np
import pytest

from detection.outputs import as_json, draw_overlay
from detection.results import Crack, CrackedArea, Findings, Pattern, Quality

POINTS = np.array([[3000.0, 0], [3000, 599]])
CRACK = Crack(POINTS, np.full(2, 3.0), 599, 3, 3, 0.5, 0, Pattern.ALLIGATOR, 0.9, area=0)
NET = CrackedArea(np.array([[0.0, 0], [200, 0], [200, 200], [0, 200]]), 40_000, 100, 4, Pattern.ALLIGATOR)
FINDINGS = Findings(6000, 600, Quality.OK, "segmenter", "1", [CRACK], [NET], np.zeros((600, 6000), np.uint8))


@pytest.mark.parametrize(
    ("mm_per_px", "pattern", "area_mm2"), [(None, "alligator", None), (2, "alligator", 160_000), (4, "block", 640_000)]
)
def test_the_scale_names_a_net_and_its_cracks(mm_per_px, pattern, area_mm2):
    found = as_json(FINDINGS, mm_per_px)
    assert (found["cracks"][0]["pattern"], found["areas"][0]["pattern"]) == (pattern, pattern)
    assert found["areas"][0]["area_mm2"] == area_mm2


def test_a_reduced_overlay_keeps_cracks_in_their_place():
    overlay = draw_overlay(replace(FINDINGS, areas=[]), np.zeros((600, 6000, 3), np.uint8))
    assert overlay.shape == (200, 2000, 3)
    assert np.nonzero(overlay)[1].mean() == pytest.approx(1000, abs=1)
