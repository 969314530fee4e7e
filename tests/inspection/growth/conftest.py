from datetime import date
from functools import cache

import pytest

from detection.synthetic import Site, render_site, to_jpeg
from inspection import grading
from inspection.grading.cracks import graded_cracks
from inspection.jobs import runner
from inspection.models import Photo, WorkOrder


@cache
def picture(seed, age, visit):
    return render_site(Site("road_asphalt", "longitudinal", seed, 640, 800, 2, 10), age=age, visit=visit).image


class Road:
    """One section, surveyed with rendered photos that go through the real jobs."""

    def __init__(self, make):
        self.make, self.asset = make, make.asset()
        self.section = self.asset.sections.first()

    def visit(self, year, age, *, seed=3, rows=slice(None), survey=None, mm_per_px=2):
        survey = survey or self.make.survey(self.asset, date(year, 5, 1))
        jpeg = to_jpeg(picture(seed, age, year)[rows])
        photo = self.make.upload(survey, self.section, content=jpeg, mm_per_px=mm_per_px).photo
        return self.settled(photo)

    def settled(self, photo):
        grading.catch_up()
        runner.work("cpu")
        return Photo.objects.get(pk=photo.pk)

    def changes(self, photo):
        """Those of its survey, without the noughts."""
        counts = self.settled(photo).survey.conditions.get().changes
        return {change: count for change, count in counts.items() if count}

    def numbers(self, photo):
        return [each.crack.number for each in graded_cracks(photo)]

    def repair(self, done_on, *, seals):
        work = {"treatment": "Seal cracks" if seals else "Overlay", "gain": 5, "quantity": 1, "estimate": 1}
        WorkOrder.objects.create(
            network=self.make.network,
            section=self.section,
            seals=seals,
            done_on=done_on,
            ordered_by=self.make.engineer,
            **work,
        )
        grading.summarise_asset(self.asset)


@pytest.fixture
def road(make):
    return Road(make)
