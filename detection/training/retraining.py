"""Trains any method, from a team's labelled photos or as it is shipped."""

import hashlib
import importlib.util
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from detection import methods
from detection.methods import cuda
from detection.training import pieces
from detection.training.labelled import UnusableSetError, label_path, labels_folder
from detection.training.runs import Run


def can_train(method: str) -> bool:
    """The deep methods need the `train` extra."""
    return not methods.KINDS[method].deep or importlib.util.find_spec("torch") is not None


def device_for(method: str) -> str:
    return "cuda" if methods.KINDS[method].deep and cuda.device_name() else "cpu"


def retrain(run: Run, photos: Sequence[Path]) -> None:
    labels = [label_path(photo, labels_folder(run.method)) for photo in photos]
    if not any(labels):
        raise UnusableSetError("None of the photos has a mask, so there is nothing to learn from.")
    files = [*photos, *filter(None, labels)]
    with _resumable(run, [(path.name, path.stat().st_size) for path in files]) as trainer:
        if run.method == methods.ROAD_FINDER:
            trainer.train(run, [photo for photo, label in zip(photos, labels, strict=True) if label])
            return
        with tempfile.TemporaryDirectory(dir=run.out.parent) as folder:
            cut = pieces.cut(photos, Path(folder), seed=run.seed, report=lambda _: run.report(0, "reading photos"))
            trainer.train(run, cut)


def retrain_shipped(run: Run, data: Path) -> None:
    with _resumable(run, "shipped") as trainer:
        trainer.train_shipped(run, data)


@contextmanager
def _resumable(run: Run, source: object) -> Iterator[ModuleType]:
    """A checkpoint is taken up only by a run of the same method, seed and photos."""
    run.out.parent.mkdir(parents=True, exist_ok=True)
    run.identity = hashlib.sha256(repr((run.method, run.seed, source)).encode()).hexdigest()[:8]
    if run.checkpoint.exists():
        run.report(0, "resuming an interrupted run")
    yield import_module(f"detection.training.{methods.KINDS[run.method].module}")
    run.checkpoint.unlink(missing_ok=True)
