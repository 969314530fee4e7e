import io
import warnings
import zipfile

import pyproj
import pytest
from django.core.files.base import ContentFile

from inspection.intake.batches import receive_archive, steering, turns
from inspection.intake.photos import Destination
from inspection.models.batches import Batch
from inspection.queues import leases

GEOD = pyproj.Geod(ellps="WGS84")
START, BEARING_DEG = (10.75, 59.9), 60


class Field:
    """A 1,000 m road that runs east-north-east, and batches that are taken in by the real job."""

    def __init__(self, make):
        self.make = make

    def at(self, station_m, offset_m=0):
        """(longitude, latitude)"""
        longitude, latitude, _ = GEOD.fwd(*START, BEARING_DEG, station_m)
        return GEOD.fwd(longitude, latitude, BEARING_DEG + 90, offset_m)[:2]

    def line(self, *spots):
        return {"type": "LineString", "coordinates": [list(self.at(*spot)) for spot in spots]}

    def road(self, **fields):
        return self.make.asset(**{"name": "E6", "length_m": 1000, "geometry": self.line([0], [1000])} | fields)

    def jpeg(self, *spot, **camera):
        return self.make.jpeg(position=self.at(*spot)[::-1], **camera)

    def zipped(self, files, method=zipfile.ZIP_DEFLATED):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", method) as archive, warnings.catch_warnings(action="ignore"):
            for name, data in files.items() if isinstance(files, dict) else files:
                archive.writestr(name, data)
        return content.getvalue()

    def receive(self, files, **to):
        content = files if isinstance(files, bytes) else self.zipped(files)
        return receive_archive(ContentFile(content, "run.zip"), Destination(self.make.network, **to), by=None)

    def work(self):
        while job := leases.claim([Batch], ["cpu"]):
            turns.run(job)
        return Batch.objects.first()

    def take(self, files, answers=None, **to):
        self.receive(files, **to)
        if answers is not None:
            steering.answer(self.work(), **answers)
        return self.work()

    def lines(self, batch):
        return {line.path: line for line in batch.files.all()}

    def outcomes(self, batch):
        return dict(batch.files.values_list("path", "outcome"))


@pytest.fixture
def field(make):
    return Field(make)
