"""The job that analyses one photo."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from detection import photos, pipeline
from detection.results import Findings
from inspection import grading, photo_files
from inspection.jobs import leases, pyramid
from inspection.models import Analysis, Crack, Job, Photo


def run(analysis: Analysis) -> None:
    photo, threads = analysis.photo, _threads()
    started = time.perf_counter()
    with default_storage.open(photo.original_path) as file:
        image = photos.decode(cast(BinaryIO, file))
    with ThreadPoolExecutor(1) as pool:
        tiles = pool.submit(pyramid.store, photo, image)
        findings = pipeline.analyse(image, method=analysis.method, threads=threads)
        tiles.result()
    store(analysis, findings, seconds=time.perf_counter() - started)
    if not Photo.objects.filter(pk=photo.pk).exists():
        photo_files.delete_folder(photo.folder)
    grading.catch_up(photo.network_id, leave_busy=True)


def store(analysis: Analysis, findings: Findings, *, seconds: float) -> None:
    """Write the results, unless the lease has passed to another attempt."""
    cracks = [
        Crack(
            analysis=analysis,
            number=number,
            points=crack.points.round(1).tolist(),
            widths_px=crack.widths_px.round(2).tolist(),
            length_px=crack.length_px,
            mean_width_px=crack.mean_width_px,
            max_width_px=crack.max_width_px,
            width_uncertainty_px=crack.width_uncertainty_px,
            direction_deg=crack.direction_deg,
            confidence=crack.confidence,
            net=crack.area,
        )
        for number, crack in enumerate(sorted(findings.cracks, key=lambda crack: -crack.length_px), start=1)
    ]
    nets = [
        {
            "outline": area.outline.round(1).tolist(),
            "area_px2": float(area.area_px2),
            "piece_size_px": float(area.piece_size_px),
            "pieces": int(area.pieces),
            "pattern": area.pattern.value,
        }
        for area in findings.areas
    ]
    with transaction.atomic():
        if leases.finish(
            analysis, model_version=findings.model_version, quality=findings.quality.value, nets=nets, seconds=seconds
        ):
            Crack.objects.bulk_create(cracks)
            photo = Photo.objects.filter(pk=analysis.photo_id)
            photo.update(analysis=analysis)
            grading.mark_stale(photo)


def _threads() -> int:
    """A lone photo gets every core."""
    alone = Analysis.objects.filter(state__in=Job.UNFINISHED)[:2].count() == 1
    return int(settings.CORES if alone else max(1, settings.CORES // settings.WORKERS))
