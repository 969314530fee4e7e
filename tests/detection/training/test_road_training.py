from dataclasses import replace

import numpy as np
import pytest

from detection import methods, pipeline
from detection.training import road
from detection.training.labelled import UnusableSetError, photos_in, write_labelled
from detection.training.runs import Run
from tests.detection.roads import road_scene

GREY_VERGE = {"verge": (105, 105, 105), "roughness": 0.06}


@pytest.fixture(autouse=True)
def few_views(monkeypatch):
    monkeypatch.setattr(road, "FURTHER", replace(road.FURTHER, views=16))


def folder_of(path, masks=lambda paved: paved):
    for seed, apex in enumerate((0.3, 0.7)):
        image, paved, _ = road_scene(apex, seed=seed, **GREY_VERGE)
        write_labelled(path, str(seed), image, masks(paved), "road")
    return photos_in(path)


def test_a_team_teaches_it_a_grey_verge_and_one_seed_gives_one_file(tmp_path):
    photos, runs = folder_of(tmp_path), [Run("road", tmp_path / f"{name}.npz") for name in "ab"]
    for run in runs:
        road.train(run, photos)
    image, paved, _ = road_scene(0.5, seed=5, **GREY_VERGE)
    before, after = (
        ((pipeline.filled(pipeline.pavement(image, weights), image.shape) > 0) == paved).mean()
        for weights in (None, runs[0].out)
    )
    assert before < 0.8 < 0.93 < after
    assert methods.version_of(runs[0].out) == methods.version_of(runs[1].out)


@pytest.mark.parametrize(("masks", "cause"), [(np.zeros_like, "None of the photos"), (np.ones_like, "must show both")])
def test_masks_that_teach_nothing_are_refused(tmp_path, masks, cause):
    with pytest.raises(UnusableSetError, match=cause):
        road.train(Run("road", tmp_path / "road.npz"), folder_of(tmp_path, masks))
