import numpy as np
import pytest
from sklearn.svm import SVC

from detection import methods
from detection.methods.lookalikes import lookalike_scores
from detection.synthetic import random_sample
from detection.training import regions, runs, shapes
from detection.training.backpropagation import PAPER, PLAIN, SHIPPED, back_propagate
from detection.training.labelled import UnusableSetError, photos_in, write_labelled
from detection.training.lookalikes import Trial, fit_filter
from detection.training.runs import Run
from detection.training.shapes import classifiers

TRAINERS = {"svm": shapes, "bp-shape": shapes, "bp-region": regions}


def rendered(seed, *, cracks):
    image, mask = random_sample(np.random.default_rng(seed), 192, cracks=cracks, lookalikes=0)
    return image, mask > 0


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Three sound ones, and then seven cracked."""
    folder = tmp_path_factory.mktemp("labelled")
    for seed in range(10):
        write_labelled(folder, str(seed), *rendered(seed, cracks=seed >= 3))
    return photos_in(folder)


def two_clouds(count, apart):
    rng = np.random.default_rng(0)
    is_crack = rng.random(count) < 0.6
    return rng.normal(size=(count, 5)) + apart * is_crack[:, None], is_crack


@pytest.mark.parametrize("name", TRAINERS)
def test_a_handful_of_photos_trains_a_method(name, photos, tmp_path):
    TRAINERS[name].train(Run(name, tmp_path / "weights.npz"), photos)
    method = methods.load(name, threads=1, weights=tmp_path / "weights.npz")
    on, off = (
        [method.probability(rendered(seed, cracks=has)[0]).mean() for seed in range(20, 25)] for has in (True, False)
    )
    assert np.mean(on) > 2 * np.mean(off)
    assert 0 < method.low <= method.high < 255


def test_an_interrupted_run_resumes_to_the_same_weights(photos, tmp_path, monkeypatch):
    def interrupt(share, text):
        if text.startswith("Measured 5"):
            raise KeyboardInterrupt

    monkeypatch.setattr(runs, "SAVE_EVERY_S", 0)
    whole, resumed, texts = tmp_path / "whole.npz", tmp_path / "resumed.npz", []
    shapes.train(Run("bp-shape", whole), photos)
    with pytest.raises(KeyboardInterrupt):
        shapes.train(Run("bp-shape", resumed, report=interrupt), photos)
    shapes.train(Run("bp-shape", resumed, report=lambda share, text: texts.append(text)), photos)
    assert texts[0] == "Measured 5 of 10 photos"
    assert resumed.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("name", ["svm", "bp-region"])
def test_photos_without_a_crack_are_refused(name, photos, tmp_path):
    with pytest.raises(UnusableSetError, match=r" 0 .* marked cracks"):
        TRAINERS[name].train(Run(name, tmp_path / "weights.npz"), photos[:1])


def test_the_stored_svm_answers_as_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(classifiers, "PENALTIES", (4,))
    features, is_crack = two_clouds(200, 1)
    svm = classifiers.svm_fitter(features, is_crack)(features, is_crack)
    standard = (features - svm.mean) / svm.spread
    margins = SVC(C=4, gamma=float(svm.gamma)).fit(standard, is_crack).decision_function(standard)
    assert np.allclose(svm.likelihood(features), 1 / (1 + np.exp(-2 * margins)), atol=1e-4)


def test_improved_back_propagation_reaches_plain_bps_error_sooner():
    features, is_crack = two_clouds(160, 1)
    task = regions.start_network(features, np.random.default_rng(0)), features, regions.targets_of(is_crack), (95, 65)
    goal = back_propagate(*task, PLAIN, most_passes=300)[1][-1]
    paper, shipped = (len(back_propagate(*task, rule, most_passes=300, goal=goal)[1]) for rule in (PAPER, SHIPPED))
    assert paper < 300
    assert shipped < 150


@pytest.mark.parametrize(("count", "apart", "helps"), [(240, 3, True), (1000, 3, True), (240, 0, False)])
def test_the_filter_helps_only_where_the_reviews_can_be_told_apart(count, apart, helps, tmp_path):
    features, is_crack = two_clouds(count, apart)
    run, held_back = Run("svm", tmp_path / "filter.npz"), np.arange(count) % 3 == 0
    trial = fit_filter(run, features, is_crack, held_back)
    assert trial.helps is helps
    assert trial.cracks + trial.lookalikes == held_back.sum()
    assert lookalike_scores(run.out, features[held_back]).sum() == trial.cracks_removed + trial.lookalikes_removed


def test_held_back_reviews_do_not_shape_the_filter(tmp_path):
    (features, is_crack), held_back = two_clouds(120, 2), np.arange(120) >= 80
    for name, labels in ("true", is_crack), ("swapped", is_crack ^ held_back):
        fit_filter(Run("svm", tmp_path / name), features, labels, held_back)
    assert (tmp_path / "true").read_bytes() == (tmp_path / "swapped").read_bytes()


def test_too_few_reviews_are_refused_with_the_number_needed(tmp_path):
    with pytest.raises(UnusableSetError, match="needs 15 accepted and 15 rejected"):
        fit_filter(Run("svm", tmp_path / "filter.npz"), *two_clouds(20, 3), np.zeros(20, bool))


@pytest.mark.parametrize(
    ("counts", "helps"),
    [((100, 1, 50, 15), True), ((100, 1, 50, 14), False), ((29, 0, 50, 50), False), ((100, 3, 500, 500), False)],
)
def test_a_lost_crack_outweighs_many_lookalikes(counts, helps):
    assert Trial("svm", *counts).helps is helps
