"""Print the segmenter's accuracy figures, as the `detect` command and a scoring tool give them.

    python benchmarks/accuracy.py DATA SCORE_TOOL [--split val] [--train-deepcrack]

DATA holds the sets named in detection/weights/segmenter.md. SCORE_TOOL is a script that takes a set, a folder of
results and --json. Choose settings with `--split val`; the test split is only for reporting.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from benchmarks.accuracy_runways import found_whole, write_runways  # noqa: E402
from detection.methods.segmenter import LOGIT_ZERO, Segmenter  # noqa: E402
from detection.training.labelled import read_photo  # noqa: E402
from detection.training.runs import Run  # noqa: E402
from detection.training.segmenter.recipes import DEEPCRACK  # noqa: E402
from detection.training.segmenter.run import follow  # noqa: E402

DEEPCRACK_TEST = "research/deepcrack/test"
SPLITS = {
    "test": ["open/cracksc/test", "research/cfd/test", DEEPCRACK_TEST, "research/bridges/test", "research/sound/test"],
    "val": ["research/deepcrack/train", "research/bridges/val", "research/sound/val"],
}
RUNWAY_SEEDS = {"test": 2000, "val": 1000}


def detect(photos: Path, out: Path) -> None:
    command = [sys.executable, "-m", "detection", "detect", str(photos), "--out", str(out)]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def threshold(weights: Path, photos: Path, out: Path) -> None:
    """Write the network's own masks, cut at one half and not traced, which is what papers score."""
    segmenter = Segmenter(weights, threads=1)
    for photo in photos.iterdir():
        mask = segmenter.logits(read_photo(photo)) >= LOGIT_ZERO
        cv2.imwrite(str(out / f"{photo.stem}.mask.png"), mask * np.uint8(255))


def report(title: str, tool: Path, labelled: Path, out: Path) -> None:
    figures = json.loads(subprocess.check_output([sys.executable, tool, labelled, out, "--json"]))
    print(f"{title:28}", "  ".join(f"{name} {value}" for name, value in figures.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("score_tool", type=Path)
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--train-deepcrack", action="store_true", help="also train on its own split: about an hour")
    options = parser.parse_args()
    data = options.data.resolve()

    for name in SPLITS[options.split]:
        with tempfile.TemporaryDirectory() as out:
            detect(data / name / "images", Path(out))
            report(name, options.score_tool, data / name, Path(out))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        write_runways(Path(folder), first_seed=RUNWAY_SEEDS[options.split])
        detect(Path(folder) / "images", Path(out))
        report("rendered runways", options.score_tool, Path(folder), Path(out))
        print(f"{'':28} found_whole {found_whole(Path(folder), Path(out)):.4f}")
    if options.train_deepcrack:
        with tempfile.TemporaryDirectory() as out:
            weights = Path(out) / "deepcrack.onnx"
            follow(DEEPCRACK, data, Run("segmenter", weights), start_from=None)
            threshold(weights, data / DEEPCRACK_TEST / "images", Path(out))
            report("trained on DeepCrack alone", options.score_tool, data / DEEPCRACK_TEST, Path(out))


if __name__ == "__main__":
    main()
