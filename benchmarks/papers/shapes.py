"""`svm` and `bp-shape`: the paper's 900/450 and 90/45 samples, and their job as the look-alike filter."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.papers import lookalike_filter
from benchmarks.papers.findings import plot, table, verdict
from benchmarks.papers.shape_samples import KINDS, folders, samples
from detection.methods.perceptron import Floats
from detection.methods.shapes.candidates import find_candidates
from detection.methods.shapes.classifiers import Classifier
from detection.results import Pixels
from detection.training.labelled import Mask
from detection.training.shapes import on_mask
from detection.training.shapes.classifiers import bp_fitter, svm_fitter

SEEDS = range(3)
POOL = {"train": 450, "test": 225}  # of each kind, for the seeds to draw from
PUBLISHED = {("svm", 900): 0.942, ("svm", 90): 0.911, ("bp-shape", 900): 0.924, ("bp-shape", 90): 0.644}
TARGETS = {900: 0.95, 90: 0.92}  # by the samples trained on; half as many are tested
LINES_JUDGED = 4


@dataclass(frozen=True)
class Sample:
    """Its most prominent lines."""

    features: Floats
    prominence: Floats
    labels: Floats  # 1 for a crack, 0 for none, and NaN where that is unclear

    def is_crack(self, classifier: Classifier) -> bool:
        return bool(
            len(self.features) and np.average(classifier.likelihood(self.features), weights=self.prominence**2) > 0.5
        )


Pools = dict[tuple[str, str, bool], list[Sample]]  # by split, kind, and whether in the paper's form


def measured(image: Pixels, mask: Mask, *, paper: bool) -> Sample:
    """The paper judges a sample by its one object, which takes the sample's label. Ours takes labels from the mask."""
    found = list(find_candidates(image, paper=paper))
    if not found:
        return Sample(*np.empty((3, 0)))
    features, prominence, labels = map(
        np.concatenate, zip(*((each.features, each.prominence, on_mask(each, mask)) for each in found), strict=True)
    )
    best = np.argsort(-prominence)[: 1 if paper else LINES_JUDGED]
    return Sample(features[best], prominence[best] + 1e-6, np.array([mask.any()], float) if paper else labels[best])


def _pools(data: Path) -> Pools:
    rng = np.random.default_rng(0)
    pools: Pools = {}
    for split, kind in product(POOL, KINDS):
        cut = list(samples(folders(data, split)[kind], kind, POOL[split], rng))
        pools |= {(split, kind, paper): [measured(*sample, paper=paper) for sample in cut] for paper in (True, False)}
    return pools


def _right(pools: Pools, method: str, size: int, seed: int, *, paper: bool) -> Floats:
    """The share of each kind of test sample that is judged rightly."""
    rng = np.random.default_rng(seed)

    def drawn(split: str, count: int) -> list[list[Sample]]:
        return [[pools[split, kind, paper][i] for i in rng.choice(POOL[split], count, replace=False)] for kind in KINDS]

    training = [
        sample for three in zip(*drawn("train", size // 3), strict=True) for sample in three if len(sample.labels)
    ]
    features, labels = (
        np.concatenate([each.features for each in training]),
        np.concatenate([each.labels for each in training]),
    )
    features, is_crack = features[~np.isnan(labels)], labels[~np.isnan(labels)] > 0
    fit = svm_fitter(features, is_crack) if method == "svm" else bp_fitter(seed, paper=paper)
    classifier = fit(features, is_crack)
    flagged = np.array([[sample.is_crack(classifier) for sample in kind] for kind in drawn("test", size // 6)])
    return (flagged == np.array([[kind == "crack"] for kind in KINDS])).mean(axis=1)


def repeat(data: Path, plots: Path) -> str:
    pools = _pools(data)
    runs = {
        (*case, paper): np.array([_right(pools, *case, seed, paper=paper) for seed in SEEDS])
        for case, paper in product(PUBLISHED, (True, False))
    }
    rows = []
    for (method, size), published in PUBLISHED.items():
        theirs, ours = runs[method, size, True], runs[method, size, False]
        target = f"{TARGETS[size]:.0%}, {verdict(ours.mean() >= TARGETS[size])}" if method == "svm" else ""
        shipped = f"{ours.mean():.1%} ({ours.mean(axis=1).min():.1%} to {ours.mean(axis=1).max():.1%})"
        by_kind = " / ".join(f"{share:.0%}" for share in ours.mean(axis=0))
        rows.append(
            [
                f"`{method}`",
                f"{size} / {size // 2}",
                f"{published:.1%}",
                f"{theirs.mean():.1%}",
                shipped,
                by_kind,
                target,
            ]
        )
    with plot(plots / "shapes-accuracy.png") as axes:
        heights = {"Paper": list(PUBLISHED.values())}
        heights |= {
            name: [runs[*case, paper].mean() for case in PUBLISHED]
            for name, paper in (("Paper form", True), ("Shipped form", False))
        }
        for place, (name, shares) in enumerate(heights.items()):
            axes.bar(np.arange(4) + (place - 1) * 0.27, 100 * np.array(shares), 0.27, label=name)
        axes.set_xticks(range(4), [f"{method}, {size}" for method, size in PUBLISHED])
        axes.set(ylabel="Samples judged rightly, %", xlim=(-0.6, 4.7))

    six = runs["svm", 900, True].mean()
    lead, our_lead = (
        100 * (runs["svm", 90, paper].mean() - runs["bp-shape", 90, paper].mean()) for paper in (True, False)
    )
    header = [
        "Classifier",
        "Train / test",
        "Paper",
        "Paper form",
        "Shipped form (range)",
        "Its cracks / look-alikes / background",
        "Target",
    ]
    return f"""## `svm` and `bp-shape`: crack or look-alike

Samples of 128 px, crack, look-alike and background in equal shares, with training and test samples from different
photos. Cracks and background come from the walls and DeepCrack. A look-alike is one of the most prominent long dark
lines that is no crack: in the `lookalikes` photos, on the sound walls, or among the drone photos' formwork marks. The
sound walls repeat between the two sides, and the drone photos show one bridge. Each form is fitted afresh to these
samples. The shipped form judges a sample by its four most prominent lines, and learns from the masks which are cracks.
Mean of three seeds; calling everything sound would score 66.7%.

{table(header, rows)}

![Samples judged rightly](methods/shapes-accuracy.png)

- The paper's six features reach {six:.1%} with the SVM, \
so its 94.2% {"holds" if six >= 0.93 else "does not hold"} on these photos.
- With 90 samples the paper's SVM leads its network by 26.7 points. Here the lead is {lead:.1f} points in the paper's \
form and {our_lead:.1f} in the shipped form. One of 45 test samples is worth 2.2 points.

{lookalike_filter.section(data)}"""
