import json

import cv2
import numpy as np
import pytest
from PIL import Image

from detection import methods
from detection.__main__ import main
from detection.scoring import score
from detection.synthetic import Site, render_site
from detection.training import pieces
from detection.training.labelled import labelled_photos, read_mask


def stripe(*columns, width=3):
    mask = np.zeros((200, 200), bool)
    for column in columns:
        mask[:, column : column + width] = True
    return mask


@pytest.fixture
def folder(tmp_path):
    for name in "images", "masks":
        (tmp_path / name).mkdir()
    for distress in "diagonal", "none":
        rendered = render_site(Site("bridge_concrete", distress, 2, 500, 400, 0.3, 1.8), age=1, visit=0)
        Image.fromarray(rendered.image).save(tmp_path / f"images/{distress}.jpg", quality=92)
        if rendered.mask.any():
            Image.fromarray(rendered.mask).save(tmp_path / f"masks/{distress}.png")
    return tmp_path


def run(*arguments):
    return main(list(map(str, arguments)), program="crackline")


def test_lines_match_within_a_tolerance_and_a_fat_mask_gains_nothing():
    figures = score([(stripe(50, 120), stripe(47, width=11)), (stripe(), stripe(9)), (stripe(), stripe())])
    assert figures == pytest.approx(
        {
            "photos": 3,
            "line_f1": 2 / 3,
            "precision": 1,
            "recall": 0.5,
            "touched": 1,
            "length_ratio": 0.5,
            "false_alarms": 0.5,
        },
        abs=0.03,
    )


def test_patches_are_scored_as_patches():
    figures = score([(stripe(10), stripe(0, 100, width=50))], patch_px=50)
    assert (figures["recall"], figures["precision"]) == (1, 0.5)


def test_the_command_scores_a_folder(folder, capsys):
    assert run("evaluate", folder, "--json") == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["photos"], figures["false_alarms"]) == (2, 0)
    assert figures["line_f1"] > 0.9


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda mask: mask.rename(mask.with_name("diagonal_mask.png")), "belongs to no photo"),
        (lambda mask: mask.parent.rename(mask.parent.with_name("labels")), "labels belong in masks/"),
        (
            lambda mask: Image.open(mask).resize((250, 200)).save(mask),
            "is 250 x 200 px, but its upright photo is 500 x 400",
        ),
        (lambda mask: Image.open(mask).point(lambda level: 255 - level).save(mask), "mostly white"),
        (lambda mask: mask.write_bytes(b""), "empty"),
    ],
)
def test_labels_that_would_give_a_wrong_score_are_refused(folder, capsys, spoil, cause):
    spoil(folder / "masks/diagonal.png")
    assert run("evaluate", folder) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("colour", [(1, 1, 1), (0, 0, 128), (0, 255, 0)])
def test_a_mask_may_be_any_colour_on_black(folder, colour):
    expected = read_mask(photo := folder / "images/diagonal.jpg")
    cv2.imwrite(str(folder / "masks/diagonal.png"), expected[..., None] * np.uint8(colour))
    assert np.array_equal(read_mask(photo), expected)


def test_cutting_loses_no_label(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "SIDE_PX", 180)
    photos = labelled_photos(folder, "svm")
    cut = pieces.cut(photos, tmp_path / "cut", seed=0, report=lambda share: None)
    assert len(cut) == 18
    assert sum(mask.sum() for mask in map(read_mask, cut) if mask is not None) == read_mask(photos[0]).sum()


@pytest.mark.parametrize("method", methods.METHODS)
def test_detect_runs_every_method_and_a_patch_method_reports_no_width(folder, method):
    assert (
        run("detect", folder / "images/diagonal.jpg", "--out", folder / "out", "--method", method, "--mm-per-px", 1)
        == 0
    )
    report = json.loads((folder / "out/diagonal.json").read_text())
    mask = np.array(Image.open(folder / "out/diagonal.mask.png")) > 0
    assert (mask & read_mask(folder / "images/diagonal.jpg")).any()
    assert (
        report["patches_only"] == (report["cracks"][0]["mean_width_mm"] is None) == methods.KINDS[method].patches_only
    )


def test_the_road_mask_keeps_what_lies_outside_the_outline_out(folder, monkeypatch):
    monkeypatch.setattr("detection.batch.pavement", lambda image: np.array([[0.0, 0], [250, 0], [250, 399], [0, 399]]))
    run("detect", folder / "images/diagonal.jpg", "--out", folder / "out", "--road-mask")
    mask = np.array(Image.open(folder / "out/diagonal.mask.png"))
    assert (mask[:, :251].any(), mask[:, 251:].any()) == (True, False)


def test_another_methods_weights_are_refused(folder, capsys):
    weights = methods.shipped_weights("bp-region")
    assert run("detect", folder / "images", "--out", folder / "out", "--method", "ga-nn", "--weights", weights) == 2
    assert "not from `crackline train ga-nn`" in capsys.readouterr().err


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in methods.SHIPPED.iterdir()) < 25_000_000
