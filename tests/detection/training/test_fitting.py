import numpy as np
import pytest

from detection.measure import width
from detection.measure.lines import Lines
from detection.training.fitting import width as fitting
from detection.training.fitting.confidence import is_real


def test_a_refit_follows_the_gauge_and_its_uncertainty_covers_nine_in_ten(monkeypatch):
    monkeypatch.setattr(fitting, "SIMULATED", 20)
    monkeypatch.setattr(fitting, "SIMULATED_WEIGHT", 0.01)
    monkeypatch.setattr(fitting, "FOLDS", 2)
    rng = np.random.default_rng(0)
    drawn_px = rng.integers(2, 6, 200)
    profiles = [np.where(np.isin(np.arange(31) - 14, range(size)), 20, 150).astype(np.float32) for size in drawn_px]
    gauge_px = 0.7 * drawn_px + rng.normal(0, 0.1, 200)
    model = fitting.fit(fitting.Gauged(profiles, gauge_px, np.ones(200), np.arange(200) // 10))

    measured = width.widths_from_profiles(np.array(profiles), pale=np.zeros(200, bool), model=model)
    assert measured.width_px == pytest.approx(0.7 * drawn_px, abs=0.1)
    assert np.mean(np.abs(measured.width_px - gauge_px) <= measured.uncertainty_px) == pytest.approx(0.9, abs=0.05)


def test_a_line_is_real_if_most_of_it_lies_on_the_label():
    truth = np.zeros((40, 40), bool)
    truth[10, :] = True
    lines = Lines(np.array([(0, 12), (20, 13), (39, 30), (0, 10), (20, 25), (39, 30)], float), np.array([3, 3]))
    assert is_real(lines, truth).tolist() == [True, False]
    assert not is_real(lines, None).any()
