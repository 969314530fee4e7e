"""ga-nn against plain back-propagation, region growing and a Bayes classifier, on shadowed asphalt."""

import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.papers.findings import plot, table, verdict
from benchmarks.papers.ga_nn_rivals import Mapper, back_propagated, bayes, darkness
from detection import pipeline
from detection.evaluation import evaluate
from detection.measure.selection import reported_lines
from detection.methods.ga_nn import GaNn, without_specks
from detection.methods.ga_nn.features import FEATURES
from detection.results import Pixels
from detection.scoring import score
from detection.training.ga_nn import PAPER, SHADED_ASPHALT
from detection.training.ga_nn.fitting import first_network, refined
from detection.training.ga_nn.sampling import Sample
from detection.training.labelled import Mask, photos_in, read_labelled, read_photo

Labelled = list[tuple[Pixels, Mask]]

SEEDS = (0, 1, 2)
TARGETS = {"research/cfd/test": 0.89, "open/cracksc/test": 0.83}
TARGET_S = 0.2
GA, LM, BP, GROWING, BAYES = "GA, then LM", "LM from random weights", "Plain BP", "Region growing", "Bayes classifier"
PAPER_F = {GA: "0.882", BP: "13 points less", GROWING: "15 points less", BAYES: "0.079"}
FIGURES = ("line_f1", "precision", "recall")


def traced(probability: Pixels, low: int, high: int) -> Mask:
    tracing = reported_lines(without_specks(probability, low), low=low, high=high)
    return np.zeros(probability.shape, bool) if tracing is None else tracing.mask() > 0


def scored(mapper: Mapper, validation: Labelled, test: Labelled) -> list[float]:
    """With the two thresholds that do best on `validation`, out of twelve pairs of its maps' quantiles."""
    maps = [(mask, mapper(image)) for image, mask in validation]
    values = np.concatenate([found.ravel()[::7] for _, found in maps])
    pairs = [
        np.quantile(values, [1 - share, 1 - share / sure])
        for share in (0.01, 0.02, 0.04, 0.08)
        for sure in (8, 50, 300)
    ]
    low, high = max(
        ((max(1, int(low)), max(1, int(high))) for low, high in pairs),
        key=lambda pair: score((mask, traced(found, *pair)) for mask, found in maps)["line_f1"],
    )
    figures = score((mask, traced(mapper(image), low, high)) for image, mask in test)
    return [figures[name] for name in FIGURES]


def compared(data: Path, plots: Path) -> dict[str, np.ndarray]:
    """By method, the `FIGURES` of each seed."""
    held_out, photos = SHADED_ASPHALT.split(data)
    validation = [read_labelled(photo) for photo in held_out]
    test = [read_labelled(photo) for photo in photos_in(data / "open/cracksc/test")]
    examples = list(SHADED_ASPHALT.examples(photos, np.random.default_rng(0)))
    results, curves = defaultdict(list), defaultdict(list)
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        sample = Sample(PAPER.rows, len(examples), rng)
        for example in examples:
            sample.add(example, FEATURES[PAPER.features](example.image), None)
        rows = sample.rows()
        fittest, unchosen = (first_network(form, *rows[:2], rng) for form in (PAPER, replace(PAPER, generations=0)))
        networks = {
            GA: refined(fittest, PAPER, *rows),
            LM: refined(unchosen, PAPER, *rows),
            BP: back_propagated(unchosen, *rows, rng, passes=PAPER.steps),
        }
        for name, (network, errors) in networks.items():
            results[name].append(scored(GaNn(PAPER.features, (network,), 1, 1).answer, validation, test))
            curves[name].append(np.pad(errors, (0, PAPER.steps + 1 - len(errors)), "edge"))
        results[BAYES].append(scored(bayes(*rows), validation, test))
    results[GROWING].append(scored(darkness, validation, test))
    with plot(plots / "ga-nn-error.png") as axes:
        for name, runs in curves.items():
            axes.loglog(np.arange(1, PAPER.steps + 1), np.mean(runs, axis=0)[1:], label=name)
        axes.set(xlabel="passes over the samples", ylabel="mean squared error")
    return {name: np.array(runs) for name, runs in results.items()}


def seconds_for_a_megapixel(data: Path) -> float:
    times = []
    for photo in photos_in(data / "open/sut/train"):
        image = read_photo(photo)[:1042, :960].copy()
        began = time.process_time()
        pipeline.analyse(image, method="ga-nn")
        times.append((time.process_time() - began) * 1e6 / image[..., 0].size)
    return float(np.median(times))


def repeat(data: Path, plots: Path) -> str:
    cv2.setNumThreads(1)
    results = compared(data, plots)
    shipped = {folder: evaluate("ga-nn", photos_in(data / folder)) for folder in TARGETS}
    rows = [
        [name, PAPER_F.get(name, ""), *(f"{value:.3f}" for value in runs.mean(axis=0)), f"{np.ptp(runs[:, 0]):.3f}"]
        for name, runs in results.items()
    ]
    rows.append(["Shipped form", "", *(f"{shipped['open/cracksc/test'][name]:.3f}" for name in FIGURES), ""])
    lead = {name: 100 * (results[GA][:, 0].mean() - runs[:, 0].mean()) for name, runs in results.items()}
    claim = ("do not hold", "hold only in part", "hold")[int(lead[BP] >= 13) + int(lead[GROWING] >= 15)]
    spread = 100 * max(np.ptp(results[name][:, 0]) for name in (GA, LM))
    worth = "more than" if abs(lead[LM]) > spread else "within"
    took_s = seconds_for_a_megapixel(data)
    targets = [
        [f"Line F1 on `{folder.split('/', 1)[1]}`", f"{got:.3f}", f"{aim}, {verdict(got >= aim)}"]
        for folder, aim in TARGETS.items()
        for got in [shipped[folder]["line_f1"]]
    ]
    targets.append(
        ["Seconds for 1 MP, measuring included", f"{took_s:.3f}", f"{TARGET_S}, {verdict(took_s < TARGET_S)}"]
    )
    return f"""## `ga-nn`

The paper's comparison, on `cracksc/test`: asphalt under tree shadows. The paper's form and its rivals all learn from
`cracksc/train`, see the same equalised grey, lose their specks by the same rule, and get their thresholds from held-out
training photos. Figures are means of {len(SEEDS)} seeds. The shipped form has other features and more training data.
The paper's F is of pixels, on its own runway photos, so it compares only loosely with line F1.

{table(["Method", "Paper's F", "Line F1", "Precision", "Recall", "Range of F1 over seeds"], rows)}

The paper's form differs from plain BP by {lead[BP]:+.1f} points and from region growing by {lead[GROWING]:+.1f}, so the
paper's margins {claim} on this data. The genetic algorithm's own part, against Levenberg-Marquardt (LM) from
random weights, is {lead[LM]:+.1f} points, which is {worth} the range over seeds.

![Training error against passes](methods/ga-nn-error.png)

{table(["Shipped form", "Measured", "Target"], targets)}

The time is of one core; the paper's is 18.22 s an image. No labelled runway photos could be had.
"""
