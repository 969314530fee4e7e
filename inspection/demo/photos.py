"""The job that renders one spot of the demo network at each of its surveys."""

from datetime import datetime, time

from django.core.files.base import ContentFile

from detection.synthetic import Site, render_site, to_jpeg
from inspection.editing.photos import place
from inspection.intake.photos import Destination, receive
from inspection.jobs import leases
from inspection.models import DemoSite

YOUNGEST_AGE = 0.3


def run(job: DemoSite) -> None:
    """Rendering is deterministic, so a second attempt hands in duplicates, not copies."""
    recipe, section = job.recipe, job.section
    site = Site(**recipe["site"])
    surveys = list(section.asset.surveys.filter(pk__in=recipe["surveys"]).order_by("pk"))
    for visit, survey in enumerate(surveys):
        age = 1 - (1 - YOUNGEST_AGE) * (len(surveys) - 1 - visit) / max(1, len(surveys) - 1)
        jpeg = to_jpeg(render_site(site, age=age, visit=visit).image, taken_at=datetime.combine(survey.date, time(10)))
        file = ContentFile(jpeg, name=f"rendered_{survey.date.year}_{recipe['station_m']:04.0f}m.jpg")
        mm_per_px = None if recipe["unscaled"] else site.mm_per_px
        receipt = receive(file, Destination(section.owner, survey, section), by=None, mm_per_px=mm_per_px)
        if receipt.photo:
            place(receipt.photo, section, recipe["station_m"], recipe["offset_m"], 0)
    leases.finish(job)
