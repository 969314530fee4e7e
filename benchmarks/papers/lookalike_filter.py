"""Whether the look-alike filter helps on the segmenter's real false alarms. The masks stand in for reviews."""

from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.papers.findings import table
from detection.measure.lines import Lines
from detection.methods.lookalikes import describe
from detection.methods.perceptron import Floats
from detection.pipeline import analyse
from detection.training.labelled import UnusableSetError, photos_in, read_labelled
from detection.training.lookalikes import Trial, fit_filter
from detection.training.runs import Run

SETS = {
    "Whole bridge photos": ("research/bridges/val", "research/bridges/test", 1),
    "DeepCrack, every other photo": ("research/deepcrack/train", "research/deepcrack/test", 2),
}
REVIEWS = (150, None)
NEAR_PX = 6


def reviews(photo: Path) -> Floats:
    """A row for each reported crack: 1 if half of it lies by the mask and else 0, and then its features."""
    image, mask = read_labelled(photo)
    cracks = analyse(image).cracks
    near = cv2.dilate(mask.astype(np.uint8), np.ones((2 * NEAR_PX + 1,) * 2, np.uint8))
    lines = [Lines(crack.points, np.array([len(crack.points)])).resampled(np.array([2.0]))[0] for crack in cracks]
    features = describe(image, [crack.points for crack in cracks], [crack.mean_width_px for crack in cracks])
    return np.column_stack([[line.read(near).mean() >= 0.5 for line in lines], features])


def trial(fitted: Floats, held: Floats) -> Trial | None:
    rows = np.concatenate([fitted, held])
    with TemporaryDirectory() as folder:
        run = Run("svm", Path(folder) / "filter.npz")
        try:
            return fit_filter(run, rows[:, 1:], rows[:, 0] > 0, np.arange(len(rows)) >= len(fitted))
        except UnusableSetError:
            return None


def section(data: Path) -> str:
    rows, trials = [], []
    for name, (*folders, every) in SETS.items():
        fitted, held = (
            np.concatenate([reviews(photo) for photo in photos_in(data / folder)[::every]]) for folder in folders
        )
        for count in REVIEWS:
            some = fitted[np.sort(np.random.default_rng(0).permutation(len(fitted))[:count])]
            accepted = int(some[:, 0].sum())
            cells = [name, f"{accepted} / {len(some) - accepted}"]
            if (tried := trial(some, held)) is None:
                rows.append([*cells, "too few to fit", "", "", "off"])
                continue
            trials.append(tried)
            removed = f"{tried.lookalikes_removed} of {tried.lookalikes}", f"{tried.cracks_removed} of {tried.cracks}"
            rows.append([*cells, f"`{tried.method}`", *removed, "on" if tried.helps else "off"])
    header = ["Photos", "Accepts / rejects fitted to", "Classifier", "False alarms removed", "Cracks removed", "Filter"]
    return f"""### As the look-alike filter

The segmenter's lines, accepted where half of a line lies within {NEAR_PX} px of the mask. The filter is fitted to a
set's training or validation photos and tried on its test photos. A crack that the mask misses counts as a false alarm.

{table(header, rows)}

The filter is switched on in {sum(tried.helps for tried in trials)} of these {len(rows)} cases.
That takes at most 2% of the held-back cracks lost, and five false alarms removed and ten more for each lost crack."""
