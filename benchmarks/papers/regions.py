"""`bp-region`: the passes that improved back-propagation saves, and how a dragged box scores."""

import gc
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.papers.findings import plot, table, verdict
from detection import methods
from detection.measure.lines import Flags
from detection.methods.box_features import FEATURES, PAPER_FEATURES, box_features
from detection.methods.perceptron import Floats
from detection.methods.regions import BOX_PX, defect_likelihood, score_box
from detection.training.backpropagation import PAPER, PLAIN, SHIPPED, Rule, back_propagate
from detection.training.labelled import photos_in, read_labelled
from detection.training.regions import MOST_PASSES, random_boxes, start_network, targets_of

SEEDS = range(3)
GROUPS = (95, 95, 95, 65, 65, 65)
PAVEMENT = ("open/cracksc", "research/deepcrack")
RULES = {
    "Plain BP": PLAIN,
    "Paper form, best of three slopes": PAPER,
    "Paper form, slope 1": replace(PAPER, slopes=(1.0,)),
    "Shipped form": SHIPPED,
    "Plain BP with momentum alone": Rule(momentum=SHIPPED.momentum),
    "Plain BP at a rate of 4": Rule(rates=(4, 4)),
}
# Folders, each with the boxes tried in a photo.
DRAGGED = {"research/cfd": 10, "research/deepcrack": 6, "open/walls": 8, "research/sound": 10, "research/bridges": 60}
SIZES_PX = (8, 24, 64, 192, 512, 1025)


def repeat(data: Path, plots: Path) -> str:
    return f"## `bp-region`: improved back-propagation\n\n{_passes(data, plots)}\n\n{dragged_boxes(data, 'test')}"


def _pavement_boxes(data: Path, split: str) -> tuple[Floats, Flags]:
    rng, rows = np.random.default_rng(0), []
    for photo in (photo for folder in PAVEMENT for photo in photos_in(data / folder / split)):
        boxes = random_boxes(*read_labelled(photo), rng, 14)
        rows += [[is_crack, *box_features(box)] for box, is_crack in boxes if box.shape == (BOX_PX, BOX_PX)]
    return np.array(rows)[:, 1:], np.array(rows)[:, 0] > 0


def _passes(data: Path, plots: Path) -> str:
    (features, is_crack), (held, held_is_crack) = (_pavement_boxes(data, split) for split in ("train", "test"))
    passes, right = np.zeros((2, len(RULES), 2, len(SEEDS)))
    curves = {}
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        kinds = [rng.choice(np.flatnonzero(kind), sum(GROUPS) // 2, replace=False) for kind in (is_crack, ~is_crack)]
        chosen = rng.permutation(np.concatenate(kinds))
        for column, count in enumerate((PAPER_FEATURES, FEATURES)):
            inputs, targets = features[chosen, :count], targets_of(is_crack[chosen])
            start, goal = start_network(inputs, rng), 0.0
            for row, (name, rule) in enumerate(RULES.items()):
                network, errors = back_propagate(
                    start, inputs, targets, GROUPS, rule, most_passes=MOST_PASSES, goal=goal
                )
                goal = goal or min(errors)
                passes[row, column, seed] = len(errors) - 1
                agrees = (defect_likelihood(network, held[:, :count]) > 0.5) == held_is_crack
                right[row, column, seed] = (agrees[held_is_crack].mean() + agrees[~held_is_crack].mean()) / 2
                if seed == 0 and count == FEATURES and row in (0, 1, 3):
                    curves[name] = errors
    with plot(plots / "bp-region-error.png") as axes:
        for name, errors in curves.items():
            axes.semilogy(errors, label=name, linewidth=1)
        axes.set(xlabel="Pass", ylabel="Mean squared error")

    means, capped = passes.mean(axis=2), passes.max(axis=2) >= MOST_PASSES
    rows = [
        [
            name,
            *(
                cell
                for column in (0, 1)
                for cell in (
                    f"{means[row, column]:.0f}{'+' if row and capped[row, column] else ''}",
                    f"{right[row, column].mean():.1%}",
                )
            ),
        ]
        for row, name in enumerate(RULES)
    ]
    plain, paper, _, shipped, momentum, fast = means
    saved = 1 - paper / plain
    met = shipped[1] <= plain[1] / 2 and not capped[3, 1]
    claim = ["holds" if share >= 0.3 else "does not hold" for share in saved]
    header = ["Rule", "Passes, the paper's 7 features", "Right", f"Passes, our {FEATURES} features", "Right"]
    return f"""{sum(GROUPS)} boxes of {BOX_PX} px from CrackSC and DeepCrack, half of them cracked,
in the paper's six groups. Plain BP runs {MOST_PASSES} passes at a rate of {PLAIN.rates[0]}.
Each other rule starts from the same weights and stops at plain BP's lowest error;
+ means that a run had not reached it in {MOST_PASSES}. Right is the mean of the shares
of cracked and of sound boxes judged rightly, on {len(held)} boxes from the test photos.
Mean of three seeds.

{table(header, rows)}

![Error by pass, with our features](methods/bp-region-error.png)

- Target, half of plain BP's passes: {shipped[1] / plain[1]:.0%} of them, {verdict(met)}.
- The paper reports 30% fewer passes. With its features that {claim[0]} here ({saved[0]:.0%} fewer), and with ours it \
{claim[1]} ({saved[1]:.0%} fewer). Only the best slope's passes are counted, though all three are run.
- The shipped form keeps the paper's changing rates, drops its composite error and adds momentum. It takes \
{shipped[1]:.0f} passes, where momentum alone takes {momentum[1]:.0f} \
and a rate above the paper's limit of 1 takes {fast[1]:.0f}."""


def dragged_boxes(data: Path, split: str) -> str:
    rng, weights = np.random.default_rng(0), methods.shipped_weights("bp-region")
    scored = []
    gc.freeze()  # or a sweep over the plotting and training libraries' objects is charged to one box
    for folder, tries in DRAGGED.items():
        for photo in photos_in(data / folder / split):
            for box, is_crack in random_boxes(*read_labelled(photo), rng, tries):
                started = time.process_time()
                scored.append([max(box.shape), is_crack, score_box(weights, box), time.process_time() - started])
    side_px, is_crack, score, seconds = np.array(scored).T
    rows = []
    for least, beyond in pairwise(SIZES_PX):
        sized = (side_px >= least) & (side_px < beyond)
        cracked, sound = score[sized & (is_crack > 0)], score[sized & (is_crack == 0)]
        shares = f"{np.mean(cracked > 0.5):.0%} of {len(cracked)}", f"{np.mean(sound <= 0.5):.0%} of {len(sound)}"
        rows.append([f"{least} to {beyond - 1} px", *shares, f"{1000 * seconds[sized].max():.0f} ms"])
    header = ["Longer side", "Boxes on a crack scored above 0.5", "Other boxes scored 0.5 or less", "Slowest"]
    return f"""### A dragged box

The shipped weights, on random boxes in the test photos of CrackForest, DeepCrack, the walls, the sound walls and the
bridges. The other boxes hold whatever the masks leave unmarked, joints and edges included.

{table(header, rows)}

Target, a box scored in 50 ms: the slowest took {1000 * seconds.max():.0f} ms of one core, \
{verdict(seconds.max() <= 0.05)}."""
