"""Trains `svm` and `bp-shape` on the candidate lines of labelled photos."""

from pathlib import Path

import cv2
import numpy as np

from detection.measure.lines import Flags
from detection.methods.perceptron import Floats
from detection.methods.shapes.candidates import CANDIDATE_FEATURES, Candidates, find_candidates
from detection.methods.shapes.classifiers import Classifier
from detection.results import Pixels
from detection.training.examples import READING_SHARE, Example, examples_of, gather_rows, shipped_examples
from detection.training.labelled import Mask, UnusableSetError
from detection.training.runs import Run
from detection.training.shapes.classifiers import FOLDS, Fit, bp_fitter, held_out_likelihoods, svm_fitter
from detection.training.weights import choose_thresholds, write_weights

FEWEST_LINES = 2 * FOLDS  # of each kind
MOST_LINES = 12_000
LINES_PER_MINUTE = 12_000
ON_CRACK, OFF_CRACK = 0.6, 0.15  # shares of a line's points that lie by the mask


def train(run: Run, photos: list[Path]) -> None:
    _train(run, examples_of(photos))


def train_shipped(run: Run, data: Path) -> None:
    _train(run, shipped_examples(data, run.seed))


def on_mask(found: Candidates, mask: Mask) -> Floats:
    """For each line, 1 if it follows a marked crack, 0 if it lies clear of them, and NaN if it does neither."""
    reach = 5 + 2 * found.scale
    near = cv2.dilate(np.pad(mask, (0, 2 * found.scale)).view(np.uint8), np.ones((reach, reach), np.uint8))
    share = found.lines.mean(found.lines.read(near))
    return np.select([share >= ON_CRACK, share <= OFF_CRACK], [1, 0], np.nan)


def _rows_of(image: Pixels, mask: Mask, rng: np.random.Generator) -> Floats:
    """For each line that the mask is clear about: its label, its prominence, and its features."""
    levels = [np.column_stack([on_mask(each, mask), each.prominence, each.features]) for each in find_candidates(image)]
    rows = np.concatenate([np.empty((0, 2 + CANDIDATE_FEATURES)), *levels], dtype=np.float32)
    return rows[~np.isnan(rows[:, 0])]


def _train(run: Run, examples: list[Example]) -> None:
    rows = gather_rows(run, examples, _rows_of)
    most = int(np.clip(run.minutes * LINES_PER_MINUTE, 500, MOST_LINES))
    rows = rows[_most_telling(rows, most, np.random.default_rng(run.seed))]
    is_crack, features = rows[:, 0] > 0, rows[:, 2:].astype(np.float64)
    if min(is_crack.sum(), (~is_crack).sum()) < FEWEST_LINES:
        raise UnusableSetError(
            f"The photos show {is_crack.sum()} dark lines on marked cracks and {(~is_crack).sum()} elsewhere. "
            f"{run.method} needs {FEWEST_LINES} of each."
        )
    run.report(READING_SHARE, f"Fitting to {len(rows)} lines")
    fit = _reporting(run, svm_fitter(features, is_crack) if run.method == "svm" else bp_fitter(run.seed))
    thresholds = choose_thresholds(held_out_likelihoods(fit, features, is_crack), is_crack, recall_weight=0.05)
    write_weights(run, thresholds=thresholds, **fit(features, is_crack).arrays())


def _most_telling(rows: Floats, most: int, rng: np.random.Generator) -> Flags:
    """Faint scraps are most of the lines and little of the length, so prominent lines are likelier to be drawn."""
    lots = rng.exponential(size=len(rows)) / (rows[:, 1].clip(max=300) * (1 + rows[:, 0]))
    return lots.argsort().argsort() < most


def _reporting(run: Run, fit: Fit) -> Fit:
    fitted = iter(range(1, FOLDS + 2))

    def reporting(features: Floats, is_crack: Flags) -> Classifier:
        classifier, count = fit(features, is_crack), next(fitted)
        run.report(READING_SHARE + (1 - READING_SHARE) * count / (FOLDS + 1), f"Fit {count} of {FOLDS + 1}")
        return classifier

    return reporting
