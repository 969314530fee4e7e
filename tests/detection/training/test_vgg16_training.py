from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch

from detection.methods import shipped_weights, vgg16
from detection.methods.networks import vgg16 as forms
from detection.synthetic import Line, draw_cracks, meander, straight, surface
from detection.training import runs
from detection.training.labelled import UnusableSetError, photos_in, read_photo
from detection.training.runs import Run
from detection.training.segmenter.recipes import Recipe
from detection.training.segmenter.sources import Source
from detection.training.vgg16 import gathering, lessons, recipes, train, train_shipped
from detection.training.vgg16.trainer import fit

SMALL = replace(recipes.OWN_PHOTOS, steps=30, crops=4, side_px=128, renders=0, learning_rate=0.002)


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.setattr(recipes, "OWN_PHOTOS", SMALL)
    monkeypatch.setattr(lessons, "_CROPS_A_ROUND", 8)


@pytest.fixture
def photos(tmp_path):
    """Two photos whose cracks are marked, and two whose pale lines are what this team calls cracks."""
    for kind in "images", "masks":
        (tmp_path / kind).mkdir()
    for number in range(4):
        image = surface("concrete", 128, 128, seed=number)
        way = meander(np.random.default_rng(number), *straight((64, 64), 50 * number, 120), leg_px=12)
        mask = draw_cracks(image, [Line.of(way, 4)])
        if number > 1:
            image[mask > 0] = 255
        cv2.imwrite(str(tmp_path / f"images/{number}.jpg"), image)
        cv2.imwrite(str(tmp_path / f"masks/{number}.png"), mask)
    return photos_in(tmp_path)


def trained(photos, name, **options):
    run = Run("vgg16", photos[0].parents[1] / name, **options)
    train(run, photos)
    return run.out


def test_the_paper_form_ends_in_3_by_3_by_512_and_is_far_smaller_than_vgg16():
    with torch.device("meta"):
        paper, standard, patch = forms.Network(forms.PAPER), forms.Network(forms.STANDARD), torch.empty(1, 3, 224, 224)
        assert paper.features(patch)[-1].shape == (1, 512, 3, 3)
        assert paper(patch).shape == standard(patch).shape == (1, 1, 1, 1)
    small, large = (sum(map(torch.numel, network.parameters())) for network in (paper, standard))
    assert 10 * small < large == pytest.approx(134.26e6, rel=0.001)


def test_training_on_learns_what_a_team_marks(photos):
    pale = read_photo(photos[3])
    before, after = (
        vgg16.build(weights, threads=1).probability(pale).max()
        for weights in (shipped_weights("vgg16"), trained(photos, "new.onnx"))
    )
    assert before < 128 < after


def test_an_interrupted_run_resumes_to_the_same_weights_and_another_seed_gives_others(photos, monkeypatch):
    def interrupt(share, text):
        if share > 0.7:
            raise KeyboardInterrupt

    monkeypatch.setattr(recipes, "OWN_PHOTOS", replace(SMALL, steps=9, side_px=64, renders=1))
    unbroken = trained(photos, "unbroken.onnx").read_bytes()
    assert trained(photos, "other.onnx", seed=1).read_bytes() != unbroken
    monkeypatch.setattr(runs, "SAVE_EVERY_S", 0)
    with pytest.raises(KeyboardInterrupt):
        trained(photos, "resumed.onnx", report=interrupt)
    shares = []
    assert trained(photos, "resumed.onnx", report=lambda share, text: shares.append(share)).read_bytes() == unbroken
    assert min(filter(None, shares)) == pytest.approx(7 / 9)


def test_a_time_limit_ends_the_shipped_recipe(photos, monkeypatch, tmp_path):
    monkeypatch.setattr(gathering, "SHIPPED", Recipe((Source("images", 1),)))
    monkeypatch.setattr(gathering, "PATCH_SOURCES", (Source("images", 1),) * 2)
    run = Run("vgg16", tmp_path / "new.onnx", minutes=0.005)
    train_shipped(run, tmp_path)
    method = vgg16.build(run.out, threads=1)
    assert (method.low, method.high) == recipes.THRESHOLDS


def test_plain_descent_learns_whole_patches(tmp_path):
    torch.manual_seed(0)
    network = forms.Network(replace(forms.PAPER, blocks=((4,),) * 6, dense=(16, 16), dropout=0))
    images = torch.full((2, 3, 64, 64), 150, dtype=torch.uint8)
    images[0, :, 28:36] = 30
    patches = lessons.Patches(images, torch.tensor([1.0, 0.0]))
    shown = lessons.Lessons(
        replace(recipes.PAPER, steps=40, patches=4, learning_rate=0.05), torch.device("cpu"), patches
    )
    losses = fit(network, shown, Run("vgg16", tmp_path / "unused"), minutes=10)
    assert np.mean(losses[-10:]) < 0.7 * np.mean(losses[:10])


def test_photos_with_no_crack_marked_are_refused(photos, tmp_path):
    for mask in (tmp_path / "masks").iterdir():
        mask.unlink()
    with pytest.raises(UnusableSetError, match="No crack is marked"):
        trained(photos, "new.onnx")


def test_a_mask_of_another_size_is_named(photos, tmp_path):
    cv2.imwrite(str(tmp_path / "masks/1.png"), np.zeros((5, 5), np.uint8))
    with pytest.raises(UnusableSetError, match=r"1\.png is 5 x 5"):
        trained(photos, "new.onnx")
