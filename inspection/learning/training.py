"""The job that trains a new version, and tries it and the one in use on the photos that were held back."""

import shutil
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from detection import methods
from detection.evaluation import evaluate
from detection.training.lookalikes import fit_filter
from detection.training.retraining import device_for, retrain
from detection.training.runs import Run
from inspection import model_files
from inspection.learning import labels, lessons
from inspection.models import ModelVersion, Network, Photo
from inspection.models.learning import FILTER, version_in_use
from inspection.queues import leases

Report = Callable[[float, str], None]
REPORT_EVERY_S = 1


def run(job: ModelVersion, echo: Report = lambda share, text: None) -> None:
    workshop, report = model_files.workshop(job), _reporter(job, echo)
    workshop.mkdir(parents=True, exist_ok=True)
    reviewed = lessons.photos_for(job.network, job.method).select_related("analysis", "section", "survey__asset")
    learnt, held = (
        labels.some_of(list(reviewed.filter(survey__asset__in=assets)), seed=job.seed)
        for assets in (job.trained_on, job.held_back)
    )
    training = Run(job.method, workshop / job.file_name, job.seed, job.minutes, report=_part(report, 0.1, 0.85))
    try:
        trial = (_fit_filter if job.method == FILTER else _train)(job, training, learnt, held, report)
    except leases.LeaseLostError:
        if not ModelVersion.objects.filter(pk=job.pk).exists():
            model_files.delete(job)
        return
    model_files.store(job, training.out)
    trial |= {"photos_learnt": len(learnt), "photos_held_back": len(held)}
    with transaction.atomic():
        leases.finish(job, version=methods.version_of(training.out), trial=trial, progress=1, activity="")
        Network.changed(job.network_id)
    shutil.rmtree(workshop)


def _train(job: ModelVersion, training: Run, learnt: list[Photo], held: list[Photo], report: Report) -> dict[str, Any]:
    def written(photos: list[Photo], name: str, start: float) -> list[Path]:
        preparing = _part(report, start, start + 0.05)
        folder = training.out.parent / name
        return labels.write(photos, job.method, folder, report=lambda share: preparing(share, _("Preparing photos")))

    def figures(weights: Path, start: float) -> dict[str, float]:
        testing = _part(report, start, start + 0.07)
        note = _("Testing on the held-back photos")
        return evaluate(job.method, tests, weights=weights, report=lambda share: testing(share, note))

    examples, tests = written(learnt, "learnt", 0), written(held, "held", 0.05)
    if methods.KINDS[job.method].deep:
        import torch

        torch.set_num_threads(max(1, settings.CORES // 2))  # uploads go on meanwhile
    training.device = device_for(job.method)
    retrain(training, examples)
    current = version_in_use(job.network_id, job.method)
    return {
        "new": figures(training.out, 0.85),
        "current": figures(model_files.weights_of(job.method, current), 0.92),
        "current_version": model_files.version_of(job.method, current),
        "current_has_seen_them": bool(current and set(current.trained_on) & set(job.held_back)),
    }


def _fit_filter(
    job: ModelVersion, training: Run, learnt: list[Photo], held: list[Photo], report: Report
) -> dict[str, Any]:
    features, is_crack, held_back = [], [], []
    for number, photo in enumerate(photos := learnt + held):
        report(0.1 * number / len(photos), _("Reading the reviews"))
        rows, verdicts = labels.verdicts(photo)
        features.append(rows)
        is_crack += verdicts
        held_back += [number >= len(learnt)] * len(verdicts)
    trial = fit_filter(training, np.vstack(features), np.array(is_crack, bool), np.array(held_back, bool))
    return asdict(trial) | {"helps": trial.helps}


def _reporter(job: ModelVersion, echo: Report) -> Report:
    """It also notices that the job was cancelled."""
    reported_at = -float("inf")

    def report(share: float, text: str) -> None:
        nonlocal reported_at
        echo(share, text)
        if time.monotonic() - reported_at > REPORT_EVERY_S:
            reported_at = time.monotonic()
            leases.note(job, progress=share, activity=text[:200])
            Network.changed(job.network_id)

    return report


def _part(report: Report, start: float, end: float) -> Report:
    return lambda share, text: report(start + share * (end - start), text)
