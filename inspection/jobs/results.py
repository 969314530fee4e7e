"""Writes what an analysis found, unless its lease has passed to another attempt."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q

from detection.projections import project
from detection.results import Findings
from inspection import grading
from inspection.editing import runs, scales
from inspection.editing.drawing import trace_fields
from inspection.grading import comparisons
from inspection.models import Analysis, Crack, Job, Kind, Network, Photo
from inspection.models.analyses import SECOND_OPINION
from inspection.models.schedules import Rerun
from inspection.queues import leases
from inspection.schedules import offers, reports


def store(
    analysis: Analysis,
    findings: Findings,
    *,
    lookalikes: Sequence[bool] = (),
    card: dict[str, Any] | None = None,
    **facts: Any,
) -> None:
    """The findings list the longest crack first."""
    cracks = [
        Crack(analysis=analysis, number=number, lookalike=bool(lookalike), **trace_fields(crack))
        for number, (crack, lookalike) in enumerate(zip_longest(findings.cracks, lookalikes), start=1)
    ]
    facts |= _summary(findings)
    with transaction.atomic():
        if not leases.finish(analysis, **facts):
            return
        Crack.objects.bulk_create(cracks)
        photo = Photo.objects.select_for_update(of=["self"]).get(pk=analysis.photo_id)
        if card and not photo.is_frozen:
            photo.card = card
            fields = {} if photo.mm_per_px else scales.if_usable(scales.from_card, photo)
            Photo.objects.filter(pk=photo.pk).update(card=card, **fields)
        if analysis.counts:
            _adopt(photo, analysis)
        if analysis.counts or analysis.method == SECOND_OPINION:
            grading.mark_stale(Photo.objects.filter(pk=photo.pk))
        comparisons.run_ended(analysis)
        Network.changed(photo.network_id)


@transaction.atomic
def store_outline(analysis: Analysis, outline: list[list[float]], **facts: Any) -> None:
    """It gives way to an engineer's outline, and leaves reviewed photos and those of bridges as they are."""
    if leases.finish(analysis, outline=outline, **facts):
        photo = Photo.objects.filter(pk=analysis.photo_id, outline_by=None, reviewed="").exclude(
            Q(survey__is_signed=True) | Q(survey__asset__kind=Kind.BRIDGE)
        )
        photo.update(outline=outline)
        grading.mark_stale(photo)
        Network.changed(analysis.photo.network_id)


def _adopt(photo: Photo, analysis: Analysis) -> None:
    """A photo that keeps its run gets an offer instead, if the new one shows a severe crack."""
    if photo.analysis is None:
        if not photo.is_frozen:
            runs.switch(photo, analysis)
            if photo.network.second_opinion:
                runs.request(Photo.objects.filter(pk=photo.pk), SECOND_OPINION, urgency=Job.SPARE)
        return
    if photo.analysis.pk > analysis.pk:
        return
    analysis = Analysis.objects.get(pk=analysis.pk)
    run_id = Rerun.objects.filter(analysis=analysis).values_list("run", flat=True).first()
    is_decided = photo.reviewed or photo.is_frozen or runs.has_judged_net(photo)
    if is_decided or (run_id and (runs.has_overruled_growth(photo) or _is_same_model(analysis, photo.analysis))):
        offers.make(photo, analysis, run_id)
        if run_id:
            reports.note_kept(run_id)
        return
    if run_id:
        reports.note_adopted(run_id, photo)
    offers.overtake(photo)
    runs.switch(photo, analysis)


def _is_same_model(new: Analysis, old: Analysis) -> bool:
    """Histories tell models apart by version, so a difference under one version would pass for deterioration."""
    return (new.method, new.model_version) == (old.method, old.model_version) and new.filter_id in (None, old.filter_id)


def _summary(findings: Findings) -> dict[str, Any]:
    patches = findings.patches
    return {
        "model_version": findings.model_version,
        "quality": findings.quality.value,
        "crack_count": len(findings.cracks),
        "length_px": sum(crack.length_px for crack in findings.cracks),
        "patches": patches and {"cell_px": patches.cell_px, "marked": np.argwhere(patches.marked)[:, ::-1].tolist()},
        "projections": asdict(project(findings.mask)) if findings.method == "ga-nn" else None,
        "nets": [
            {
                "outline": area.outline.round(1).tolist(),
                "area_px2": float(area.area_px2),
                "piece_size_px": float(area.piece_size_px),
                "pieces": int(area.pieces),
                "pattern": area.pattern.value,
            }
            for area in findings.areas
        ],
    }
