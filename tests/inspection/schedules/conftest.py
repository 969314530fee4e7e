import pytest

from inspection import grading
from inspection.editing import review, signing
from inspection.jobs import runner
from inspection.learning import versions
from inspection.models import Analysis, Matching, Photo
from inspection.models.growth import Comparing
from inspection.models.schedules import Reanalysis
from inspection.queues import leases
from inspection.schedules import ticks


class Again:
    """Promotes versions that have no weights, and stands in for the workers with findings that are given."""

    def __init__(self, make):
        self.make = make

    def promote(self, name="v2", method="segmenter"):
        version = self.make.network.model_versions.create(method=method, state="done", version=name)
        versions.promote(version, by=self.make.engineer)
        return version

    def tick(self):
        ticks.tick()
        return Reanalysis.objects.first()

    def begin(self, name="v2"):
        self.promote(name)
        return self.tick()

    def finds(self, photo, widths_px, version="v2", **found):
        return self.make.finish(photo, self.make.findings(widths_px, version=version, **found))

    def settle(self):
        grading.catch_up()
        while job := leases.claim([Matching, Comparing], ["cpu"]):
            runner._run(job)
        return self.tick()

    def sign(self, survey):
        for photo in Photo.objects.filter(survey=survey):
            self.make.edit(photo, review.mark_reviewed)
        runner.work("cpu")
        return signing.sign(survey, by=self.make.engineer)

    @staticmethod
    def queued():
        return sorted(Analysis.objects.filter(state="queued").values_list("photo", flat=True))


@pytest.fixture
def again(make, caplog):
    yield Again(make)
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]
