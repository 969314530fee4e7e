"""The job that runs one method on one photo."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings

from detection import methods, pipeline
from detection.methods import cuda, lookalikes
from detection.results import Findings, Pixels
from detection.surface.card import find_card
from detection.surface.matching import describe
from inspection import grading, model_files, photo_files, pictures
from inspection.jobs import results
from inspection.models import Analysis, Job, Photo
from inspection.models.trail import kept_folders


def run(analysis: Analysis) -> None:
    photo = analysis.photo
    image, weights = pictures.original(photo), model_files.weights_of(analysis.method, analysis.trained)
    if analysis.method == methods.ROAD_FINDER:
        started = time.perf_counter()
        outline = pipeline.pavement(image, weights).round(1).tolist()
        facts = {"model_version": methods.version_of(weights), "device": "CPU"}
        results.store_outline(analysis, outline, seconds=time.perf_counter() - started, **facts)
    else:
        _find_cracks(analysis, image)
    if not Photo.objects.filter(pk=photo.pk).exists() and photo.folder not in kept_folders():
        photo_files.delete_folder(photo.folder)
    grading.catch_up(photo.network_id, leave_busy=True)


def _find_cracks(analysis: Analysis, image: Pixels) -> None:
    photo, method, threads = analysis.photo, analysis.method, _threads()
    weights = model_files.weights_of(method, analysis.trained)
    gpu = cuda.device_name() if analysis.on_gpu_worker and methods.KINDS[method].deep else None
    device = "cuda" if gpu else "cpu"
    methods.load(method, threads=threads, weights=weights, device=device)  # loading is no part of its time
    with ThreadPoolExecutor(1) as pool:
        first_look = pool.submit(_first_look, photo, image) if analysis.counts and not photo.analysis_id else None
        started = time.perf_counter()
        findings = pipeline.analyse(image, method=method, threads=threads, weights=weights, device=device)
        seconds = time.perf_counter() - started
        card = first_look.result() if first_look else None
    pictures.store_map(analysis, findings)
    removed = _lookalikes(analysis, image, findings)
    results.store(analysis, findings, seconds=seconds, device=gpu or "CPU", lookalikes=removed, card=card)


def _first_look(photo: Photo, image: Pixels) -> dict[str, Any] | None:
    """Store what depends on the photo alone, and return its scale card, if it shows one."""
    pictures.store_tiles(photo, image)
    card = find_card(image, photo.focal_px)
    photo_files.replace(photo.features_path, describe(image, card.outline if card else None).to_bytes())
    if card is None:
        return None
    return {
        "outline": [[round(x, 1), round(y, 1)] for x, y in card.outline.exterior.coords[:-1]],
        "matrix": card.calibration.matrix.tolist(),
        "uncertainty": card.calibration.uncertainty,
    }


def _lookalikes(analysis: Analysis, image: Pixels, findings: Findings) -> list[bool]:
    if analysis.filter is None:
        return []
    lines, widths_px = [each.points for each in findings.cracks], [each.mean_width_px for each in findings.cracks]
    features = lookalikes.describe(image, lines, widths_px)
    return list(map(bool, lookalikes.lookalike_scores(model_files.local_copy(analysis.filter), features)))


def _threads() -> int:
    """A lone photo gets every core."""
    alone = Analysis.objects.filter(state__in=Job.UNFINISHED)[:2].count() == 1
    return int(settings.CORES if alone else max(1, settings.CORES // settings.WORKERS))
