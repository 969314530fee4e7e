from dataclasses import replace

import cv2
import numpy as np
import pytest

from detection import methods, pipeline
from detection.methods.perceptron import Perceptron
from detection.scoring import score
from detection.synthetic import Look, draw_cracks, meander, surface, uneven
from detection.training import ga_nn, runs
from detection.training.ga_nn.evolution import evolved
from detection.training.ga_nn.examples import Example
from detection.training.ga_nn.fitting import fit
from detection.training.ga_nn.sampling import Sample
from detection.training.labelled import UnusableSetError, photos_in, write_labelled
from detection.training.runs import Run
from detection.training.segmenter.labels import Drawing, label


def cracked(seed, material="concrete"):
    rng, image = np.random.default_rng(seed), surface(material, 160, 160, seed=seed)
    line = uneven(rng, meander(rng, (0, rng.uniform(30, 130)), (160, rng.uniform(30, 130))), 3)
    return image, draw_cracks(image, [line], Look(darkness=0.7)) > 0


def ruled(seed):
    """A straight crack, which the shipped weights take for a joint."""
    image, line = surface("concrete", 160, 160, seed=seed), np.zeros((160, 160), np.uint8)
    cv2.line(line, (40 + 8 * seed, 0), (40 + 8 * seed, 159), 1, 4)
    image[line > 0] //= 2
    return image, line > 0


def examples(count):
    return [Example(image, label(mask, Drawing())) for image, mask in map(cracked, range(count))]


def line_f1(image, truth, weights=None):
    return score([(truth, pipeline.analyse(image, method="ga-nn", weights=weights).mask > 0)])["line_f1"]


def test_a_team_teaches_it_a_new_kind_of_crack_from_four_photos(tmp_path, monkeypatch):
    monkeypatch.setattr(ga_nn, "FURTHER", replace(ga_nn.FURTHER, rows=2000))
    monkeypatch.setattr(ga_nn, "TEAM_RENDERS", 2)
    for seed in range(4):
        write_labelled(tmp_path, str(seed), *ruled(seed))
    shares = []
    run = Run("ga-nn", tmp_path / "team.npz", report=lambda share, text: shares.append(share))
    ga_nn.train(run, photos_in(tmp_path))
    assert line_f1(*ruled(9)) < 0.5 < 0.9 < line_f1(*ruled(9), run.out)
    assert line_f1(*cracked(9), run.out) > 0.9
    assert shares == sorted(shares) and shares[-1] <= 1


def test_photos_without_cracks_are_refused(tmp_path):
    write_labelled(tmp_path, "sound", surface("plain", 64, 64), np.zeros((64, 64), bool))
    with pytest.raises(UnusableSetError, match="has a crack"):
        ga_nn.train(Run("ga-nn", tmp_path / "team.npz"), photos_in(tmp_path))


def test_the_papers_form_is_9_6_1_and_finds_a_plain_crack(tmp_path):
    run = Run("ga-nn", tmp_path / "paper.npz")
    method = fit(run, replace(ga_nn.PAPER, rows=3000, steps=30, generations=5), examples(4))
    method.write(run.out)
    assert [layer.shape for layer in method.passes[0].layers] == [(10, 6), (7, 1)]
    assert line_f1(*cracked(9), run.out) > 0.8


def test_an_interrupted_run_resumes_to_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "SAVE_EVERY_S", 0)
    form, seen = replace(ga_nn.SHIPPED, hidden_units=3, rounds=(0, 1), rows=800, steps=3, generations=2), []

    def stop_in_round_two(share, text):
        if share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(Run("ga-nn", tmp_path / "a.npz", report=stop_in_round_two), form, examples(2))
    for run in Run("ga-nn", tmp_path / "b.npz"), Run("ga-nn", tmp_path / "a.npz"):
        seen.clear()
        run.report = lambda share, text: seen.append(text)
        fit(run, form, examples(2)).write(run.out)
    assert not any(text.startswith("Round 1 of 2: error") for text in seen)
    assert methods.version_of(tmp_path / "a.npz") == methods.version_of(tmp_path / "b.npz")


def test_evolution_improves_on_its_first_generation_within_the_papers_bounds():
    inputs = np.random.default_rng(0).normal(size=(200, 9))
    targets = (inputs[:, 4] < 0).astype(float)
    shape = Perceptron.random(inputs, 6, 1, np.random.default_rng(0))
    early, late = (evolved(shape, inputs, targets, np.random.default_rng(1), generations=n, within=1) for n in (1, 100))
    assert np.square(late(inputs)[:, 0] - targets).mean() < np.square(early(inputs)[:, 0] - targets).mean()
    assert (np.abs(late.parameters) <= np.where(late.is_bias, 0.5, 1)).all()


def test_a_samples_weights_stand_for_all_the_pixels():
    (example,), sample = examples(1), Sample(3000, 1, np.random.default_rng(0))
    sample.add(example, [np.zeros((160, 160), np.float32)], None)
    _, targets, weights = sample.rows()
    is_crack, cost = example.truth((160, 160))
    assert targets.mean() > 3 * is_crack.mean()
    assert [weights[targets == kind].sum() for kind in (0, 1)] == pytest.approx(
        [cost[~is_crack].sum(), cost[is_crack].sum()], rel=0.08
    )
