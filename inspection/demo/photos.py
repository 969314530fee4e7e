"""The job that renders one spot of the demo network at each of its surveys, or reviews the network once all are in."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
from django.core.files.base import ContentFile

from detection.results import Pixels
from detection.synthetic import Site, render_site, to_jpeg
from inspection.demo import review, views
from inspection.editing import placing
from inspection.editing.photos import change
from inspection.intake.photos import Destination, receive
from inspection.models import DemoSite, Photo, Survey
from inspection.queues import leases

YOUNGEST_AGE = 0.3


def run(job: DemoSite) -> None:
    """Rendering is deterministic, so a second attempt hands in duplicates, not copies."""
    if "site" not in job.recipe:
        review.run(job)
        return
    recipe, section = job.recipe, job.section
    surveys = list(section.asset.surveys.filter(pk__in=recipe["surveys"]).order_by("pk"))
    ages = np.linspace(1, YOUNGEST_AGE, len(surveys))[::-1].tolist()
    for visit, survey in enumerate(surveys):
        sealed_at = ages[-2] if recipe["is_sealed"] and survey == surveys[-1] else None
        surface = render_site(Site(**recipe["site"]), age=ages[visit], visit=visit, sealed_at=sealed_at).image
        mm_per_px = None if recipe["view"] in ("unscaled", "card", "van") else recipe["site"]["mm_per_px"]
        for station_m, file in _files(recipe, survey, surface):
            photo = receive(file, Destination(section.owner, survey, section), by=None, mm_per_px=mm_per_px).photo
            if photo and photo.station_m is None:
                change(
                    Photo.objects.filter(pk=photo.pk),
                    **placing.by_hand(photo, section, station_m, recipe["offset_m"], 0),
                )
    leases.finish(job)


def _files(recipe: dict[str, Any], survey: Survey, surface: Pixels) -> Iterator[tuple[float, ContentFile]]:
    view = recipe["view"]
    pictures = views.of(surface, view, recipe["site"]["mm_per_px"])
    for number, (ahead_m, image) in enumerate(pictures):
        station_m = recipe["station_m"] + ahead_m
        camera = views.camera_at(survey.asset, station_m, recipe["offset_m"]) if view in ("drone", "van") else {}
        jpeg = to_jpeg(image, taken_at=datetime.combine(survey.date, time(10)) + timedelta(seconds=number), **camera)
        yield station_m, ContentFile(jpeg, name=f"rendered_{survey.date.year}_{station_m:04.0f}m.jpg")
