import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from detection import batch
from detection.__main__ import main
from detection.synthetic import Line, draw_cracks, meander, surface

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def cracked() -> Image.Image:
    image = surface("concrete", 300, 400)
    draw_cracks(image, [Line.of(meander(np.random.default_rng(0), (20, 150), (380, 160)), 4)])
    return Image.fromarray(image)


@pytest.fixture
def photo(tmp_path, cracked) -> Path:
    cracked.save(tmp_path / "deck.png")
    return tmp_path / "deck.png"


def detect(*arguments) -> int:
    return main(["detect", *map(str, arguments)], program="crackline")


def report(path: Path) -> dict:
    return json.loads(path.read_text())


def test_a_photo_gets_a_mask_an_overlay_and_figures_in_pixels(photo, tmp_path):
    out = tmp_path / "new" / "out"
    assert detect(photo, "--out", out) == 0
    mask, found = np.asarray(Image.open(out / "deck.mask.png")), report(out / "deck.json")
    assert (mask.shape, set(np.unique(mask))) == ((300, 400), {0, 255})
    assert Image.open(out / "deck.overlay.jpg").size == (400, 300)
    assert (found["width_px"], found["height_px"], found["quality"], found["method"]) == (400, 300, "ok", "segmenter")
    (crack,) = found["cracks"]
    assert (crack["pattern"], crack["mean_width_px"]) == ("transverse", pytest.approx(4, abs=0.4))
    assert [found["mm_per_px"], crack["length_mm"], crack["mean_width_mm"], crack["max_width_mm"]] == [None] * 4


def test_a_scale_adds_millimetres(photo, tmp_path):
    detect(photo, "--out", tmp_path, "--mm-per-px", "0.25")
    (crack,) = report(tmp_path / "deck.json")["cracks"]
    for name in ("length", "mean_width", "max_width", "width_uncertainty"):
        assert crack[f"{name}_mm"] == pytest.approx(crack[f"{name}_px"] / 4)


@pytest.mark.parametrize("scale", ["0", "-1", "nan", "inf", "1e99", "0,5", ""])
def test_a_nonsense_scale_is_refused(photo, tmp_path, scale):
    with pytest.raises(SystemExit, match="2"):
        detect(photo, "--out", tmp_path / "out", f"--mm-per-px={scale}")
    assert not (tmp_path / "out").exists()


def test_each_bad_file_gets_one_line_and_the_rest_go_on(photo, tmp_path, capfd):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "cut.png").write_bytes(photo.read_bytes()[:5000])
    assert detect(tmp_path, tmp_path / "gone.jpg", "--out", tmp_path / "out") == 1
    cut, empty, gone = sorted(capfd.readouterr().err.splitlines())
    assert "cut.png: This PNG file is truncated" in cut
    assert "empty.jpg: The file is empty" in empty
    assert "gone.jpg: The file cannot be opened" in gone
    assert {path.name.split(".")[0] for path in (tmp_path / "out").iterdir()} == {"deck"}


def test_a_fault_of_ours_costs_only_that_photo(photo, tmp_path, monkeypatch, capsys):
    analyse = batch.analyse
    monkeypatch.setattr(batch, "analyse", lambda image, **options: analyse(image[:, 9:], **options))
    Image.new("RGB", (9, 9)).save(tmp_path / "narrow.png")
    assert detect(tmp_path, "--out", tmp_path / "out") == 1
    assert "narrow.png: The photo could not be finished" in capsys.readouterr().err
    assert (tmp_path / "out" / "deck.json").exists()


@pytest.mark.parametrize(
    ("size", "grey", "quality"),
    [((1, 1), 128, "too_small"), ((5000, 1), 128, "too_small"), ((99, 99), 0, "dark"), ((99, 99), 255, "overexposed")],
)
def test_a_poor_photo_is_not_a_bad_file_and_not_a_sound_surface(tmp_path, capsys, size, grey, quality):
    Image.new("L", size, grey).save(tmp_path / "poor.png")
    assert detect(tmp_path / "poor.png", "--out", tmp_path) == 0
    assert report(tmp_path / "poor.json")["quality"] == quality
    assert Image.open(tmp_path / "poor.mask.png").size == size
    assert "could not tell" in capsys.readouterr().out


def test_clashing_stems_both_survive_and_name_their_sources(photo, cracked, tmp_path):
    cracked.save(tmp_path / "deck.jpg")
    detect(tmp_path, "--out", tmp_path / "out")
    sources = {path.name: Path(report(path)["source"]).name for path in (tmp_path / "out").glob("*.json")}
    assert sources == {"deck.json": "deck.jpg", "deck-2.json": "deck.png"}


@pytest.mark.parametrize("out", [".", "out"])
def test_a_second_run_does_not_read_the_first_one_s_outputs(photo, tmp_path, out):
    assert [detect(tmp_path, "--out", tmp_path / out) for _ in range(2)] == [0, 0]
    assert [path.name for path in tmp_path.rglob("*.json")] == ["deck.json"]


def test_an_output_folder_that_cannot_be_made_is_said_plainly(photo, capsys):
    assert detect(photo, "--out", photo) == 2
    assert "output folder cannot be made" in capsys.readouterr().err


def imported_by(*arguments) -> set[str]:
    command = [sys.executable, "-X", "importtime", "-m", "detection", "detect", *arguments]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_loads_no_library():
    assert not imported_by("--help") & {"numpy", "cv2", "PIL", "onnxruntime"}


def test_a_run_loads_no_slow_library(photo, tmp_path):
    modules = imported_by(photo, "--out", tmp_path)
    assert "onnxruntime" in modules
    assert not modules & {"django", "celery", "torch", "scipy", "skimage", "sklearn"}
