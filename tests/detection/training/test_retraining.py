from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from detection.methods.networks.segmenter import Network
from detection.methods.segmenter import LOGIT_STEP, LOGIT_ZERO, Segmenter
from detection.synthetic import random_sample
from detection.training import runs
from detection.training.labelled import UnusableSetError
from detection.training.retraining import retrain_shipped
from detection.training.runs import Run
from detection.training.segmenter.recipes import SHIPPED, Recipe
from detection.training.segmenter.run import follow
from detection.training.segmenter.sources import Source

SOURCE = Source("set/images", 1, drawn_on=0.5, held_out_share=0.25)
RECIPE = Recipe((SOURCE,), renders_held=2, renders_per_step=0.1, steps=30, batch=4, side_px=64)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for kind in "images", "masks":
        (folder / "set" / kind).mkdir(parents=True)
    for number in range(4):
        image, mask = random_sample(np.random.default_rng(number), 128, cracks=True)
        cv2.imwrite(str(folder / f"set/images/{number}.jpg"), image)
        cv2.imwrite(str(folder / f"set/masks/{number}.png"), mask)
    torch.manual_seed(0)
    save_file(Network().state_dict(), folder / "start.safetensors")
    return folder


def trained(data, name, recipe=RECIPE, **options):
    shares = []
    run = Run("segmenter", data / name, **{"report": lambda share, text: shares.append(share)} | options)
    follow(recipe, data, run, start_from=data / "start.safetensors")
    assert shares[-1] == 1
    return data / name


@pytest.fixture(scope="module")
def weights(data):
    return trained(data, "first.onnx")


def test_the_integer_file_answers_as_the_float_network_does(weights):
    network = Network().eval()
    network.load_state_dict(load_file(weights.with_suffix(".safetensors")))
    image, _ = random_sample(np.random.default_rng(9), 128, cracks=True)
    with torch.no_grad():
        floats = network(torch.from_numpy(image[:96]).permute(2, 0, 1)[None].float())[0, 0].numpy()
    integers = (Segmenter(weights, threads=1).logits(image[:96]).astype(float) - LOGIT_ZERO) * LOGIT_STEP
    assert np.abs(integers - floats).mean() < 0.1
    assert np.corrcoef(integers.ravel(), floats.ravel())[0, 1] > 0.9


def test_one_seed_gives_one_model(data, weights):
    assert trained(data, "second.onnx").read_bytes() == weights.read_bytes()


def test_a_time_limit_ends_a_long_run(data):
    assert trained(data, "short.onnx", replace(RECIPE, steps=10**9, renders_held=0), minutes=0.005).exists()


def test_held_out_photos_are_not_trained_on(data):
    assert [photo.stem for photo in SOURCE.held_out(data)] == ["0"]
    assert [photo.stem for photo in SOURCE.photos(data)] == ["1", "2", "3"]


def test_the_shipped_recipe_reads_only_open_training_photos():
    assert all(source.folder.startswith("open/") and "/train/" in source.folder for source in SHIPPED.sources)


def test_missing_photos_are_named(tmp_path):
    with pytest.raises(UnusableSetError, match=r"no photos in .*cracksc"):
        retrain_shipped(Run("segmenter", tmp_path / "model.onnx"), tmp_path)


def test_an_interrupted_run_goes_on_from_its_checkpoint(data, monkeypatch):
    def interrupt(share, text):
        if share > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(runs, "SAVE_EVERY_S", 0)
    recipe, said = replace(RECIPE, renders_held=0), []
    with pytest.raises(KeyboardInterrupt):
        trained(data, "resumed.onnx", recipe, report=interrupt)
    run = Run("segmenter", data / "resumed.onnx", report=lambda share, text: said.append(text))
    follow(recipe, data, run, start_from=data / "start.safetensors")
    assert [text.split(",")[0] for text in said if text.startswith("step")] == ["step 20", "step 30"]
