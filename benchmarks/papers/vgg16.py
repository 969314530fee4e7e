"""The improved VGG16 against standard VGG16 on an equal budget of CPU time, and against Canny and Sobel."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
import torch

from benchmarks.papers import edges
from benchmarks.papers.findings import plot, table, verdict
from detection import methods
from detection.evaluation import evaluate
from detection.methods.networks import vgg16 as forms
from detection.results import Pixels
from detection.synthetic.light import draw_shadow, foliage
from detection.training.labelled import photos_in, read_photo
from detection.training.runs import Run, State
from detection.training.vgg16 import recipes
from detection.training.vgg16.gathering import open_patches
from detection.training.vgg16.lessons import Lessons, Patches
from detection.training.vgg16.trainer import fit, mixed_precision

Classifier = Callable[[Sequence[Pixels]], Sequence[bool]]

MINUTES = 2.0
LEAST_ACCURACY = 0.99
LEAST_SPEED_UP = 10
CPU = torch.device("cpu")
CONTESTANTS = {
    "Standard VGG16": (forms.STANDARD, recipes.PAPER),
    "Paper's form": (forms.PAPER, recipes.PAPER),
    "Shipped form": (forms.SHIPPED, replace(recipes.SHIPPED, patches=12, crops=0, views=1)),
}
WEIGHTS = "Shipped weights"
STRICT = "Shipped weights, at the threshold for whole photos"


class Unkept(Run):
    def keep(self, state: Callable[[], State]) -> None:
        """Writing standard VGG16's half a gigabyte would come out of its budget."""


@dataclass
class Result:
    accuracy: float
    in_shadow: float
    ms_a_patch: float
    losses: list[float] = field(default_factory=list)


class Exam:
    def __init__(self, folder: Path) -> None:
        paths = sorted(folder.glob("*/*.jpg"))
        self.patches = [read_photo(path) for path in paths]
        self.cracked = np.array([path.parent.name == "crack" for path in paths])
        self.shaded = [patch.copy() for patch in self.patches[::4]]
        rng = np.random.default_rng(0)
        for patch in self.shaded:
            draw_shadow(patch, foliage(rng, patch.shape[:2], 14, 0, softness=0.25), 0.55)

    def sit(self, classify: Classifier) -> Result:
        in_shadow = float(np.mean(classify(self.shaded) == self.cracked[::4]))
        started = time.process_time()
        accuracy = float(np.mean(classify(self.patches) == self.cracked))
        return Result(accuracy, in_shadow, 1000 * (time.process_time() - started) / len(self.patches))


def contest(form: forms.Form, recipe: recipes.Recipe, patches: Patches, exam: Exam) -> Result:
    torch.manual_seed(0)
    network = forms.Network(form)
    losses = fit(network, Lessons(recipe, CPU, patches), Unkept("vgg16", Path("none")), MINUTES, time.process_time)

    def classify(images: Sequence[Pixels]) -> list[bool]:
        sized = torch.from_numpy(np.stack([cv2.resize(image, (recipe.side_px,) * 2) for image in images]))
        with torch.inference_mode(), mixed_precision(CPU):
            logits = torch.cat([network(batch.permute(0, 3, 1, 2).float()) for batch in sized.split(25)])
        return (logits.amax((1, 2, 3)) > 0).tolist()

    return replace(exam.sit(classify), losses=losses)


def one_by_one(is_cracked: Callable[[Pixels], bool]) -> Classifier:
    return lambda patches: [is_cracked(patch) for patch in patches]


def repeat(data: Path, plots: Path) -> str:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    patches, exam = open_patches(data), Exam(data / "open/patches/test")
    results = {name: contest(form, recipe, patches, exam) for name, (form, recipe) in CONTESTANTS.items()}
    shipped = methods.load("vgg16", threads=1)
    results[WEIGHTS] = exam.sit(one_by_one(lambda patch: shipped.probability(patch).max() > 127))
    results[STRICT] = exam.sit(one_by_one(lambda patch: shipped.probability(patch).max() >= shipped.high))
    examples = list(patches.images[::2].permute(0, 2, 3, 1).numpy())
    for name, operator in ("Canny", edges.canny), ("Sobel", edges.sobel):
        results[name] = exam.sit(one_by_one(edges.fitted(operator, examples, patches.cracked[::2].numpy() > 0)))

    with plot(plots / "vgg16.png") as axes:
        for name in CONTESTANTS:
            parts = np.array_split(results[name].losses, min(30, len(results[name].losses)))
            axes.semilogy(np.linspace(0, MINUTES, len(parts) + 1)[1:], [part.mean() for part in parts], label=name)
        axes.set(xlabel="Minutes of one core", ylabel="Training loss")
    return "\n\n".join(["## `vgg16`", *on_patches(results, exam), *on_whole_photos(data)])


def on_patches(results: dict[str, Result], exam: Exam) -> list[str]:
    standard, paper, shipped = (results[name] for name in ("Standard VGG16", "Paper's form", WEIGHTS))
    rows = [["The paper, on its own photos", "25 epochs", "97.89%", "", ""]] + [
        [
            name,
            f"{len(r.losses):,}" if r.losses else "",
            f"{r.accuracy:.2%}",
            f"{r.in_shadow:.1%}",
            f"{r.ms_a_patch:.1f}",
        ]
        for name, r in results.items()
    ]
    speed_up = standard.ms_a_patch / shipped.ms_a_patch
    best_edges = max(results[name].in_shadow for name in ("Canny", "Sobel"))

    def against(ours: float, theirs: float) -> str:
        return "ahead of" if ours > theirs else "level with" if ours == theirs else "behind"

    return [
        f"Accuracy on {len(exam.patches)} test patches of concrete, and on {len(exam.shaded)} of them under a rendered "
        f"tree's shadow. The three forms start from random weights and train on the training patches for {MINUTES:g} "
        "minutes of one core each, with one seed. The first two use the paper's recipe. The shipped form uses its own, "
        "which adds shadows. The shipped weights trained for longer and on other photos too, and run on ONNX Runtime. "
        "A network calls a patch cracked above even odds; `detect` asks for more, since a whole photo has many cells. "
        "Canny and Sobel look for a long edge, with settings fitted to training patches.",
        table(["Classifier", "Training steps", "Accuracy", "In shadow", "ms a patch"], rows),
        "![Training loss against time](methods/vgg16.png)",
        f"- The shipped weights reach {shipped.accuracy:.2%} (target {LEAST_ACCURACY:.0%}, "
        f"{verdict(shipped.accuracy >= LEAST_ACCURACY)}) at {speed_up:.0f} times standard VGG16's speed (target "
        f"{LEAST_SPEED_UP}, {verdict(speed_up >= LEAST_SPEED_UP)}). At `detect`'s threshold they reach "
        f"{results[STRICT].accuracy:.2%}. These patches are easy, and share parent photos with the training patches.\n"
        f"- The paper says that its form beats standard VGG16. Here it is {against(paper.accuracy, standard.accuracy)} "
        f"it, after {len(paper.losses)} steps against {len(standard.losses)}. That shows which learns sooner on a CPU. "
        "It does not show which would be the more accurate if both were trained to the end.\n"
        f"- The paper says that it beats Canny and Sobel in shadow. On this budget its form is "
        f"{against(paper.in_shadow, best_edges)} the better of them, and the shipped weights are "
        f"{against(shipped.in_shadow, best_edges)} it.",
    ]


def on_whole_photos(data: Path) -> list[str]:
    sound, *cracked = (
        evaluate("vgg16", photos_in(data / f"research/{name}/test")) for name in ("sound", "cfd", "bridges")
    )
    rows = [
        [name, found["photos"], *(f"{found[key]:.0%}" for key in ("touched", "recall", "precision"))]
        for name, found in zip(("CrackForest", "Whole bridge photos, up to 24 MP"), cracked, strict=True)
    ]
    return [
        f"On whole photos, the shipped weights flag {sound['false_alarms']:.0%} of {sound['photos']} sound walls.",
        table(["Test set", "Photos", "Crack touched", "Length in flagged cells", "Flagged cells with a crack"], rows),
    ]
