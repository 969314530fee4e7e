import io
import itertools
import zipfile
from datetime import date
from functools import cached_property

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.test import Client

from detection.results import Crack, CrackedArea, Findings, Pattern, Quality
from detection.surface.matching import describe
from detection.synthetic import Site, render_site, to_jpeg
from inspection import grading, photo_files, pictures
from inspection.editing import photos, placing, review, works
from inspection.editing.assets import save_asset
from inspection.editing.plans import create_plan
from inspection.exports.report import asking
from inspection.intake.batches import receive_archive
from inspection.intake.inventories import uploads as inventories
from inspection.intake.inventories.records import Options
from inspection.intake.photos import Destination, receive
from inspection.jobs import results, runner
from inspection.models import Asset, Network, Photo, Role, User, WorkOrder
from inspection.models.growth import Comparison, CrackChange
from inspection.models.schedules import Offer, Schedule
from inspection.models.trail import Entry
from inspection.models.uploads import Upload
from inspection.queues import leases
from inspection.schedules import steering
from inspection.trail.actors import Actor, acting
from inspection.undo import deletion


class Workshop:
    """Makes records through the real functions. Findings are given, so that each figure is known exactly."""

    serial = itertools.count()

    def __init__(self, network):
        self.network = network

    def asset(self, kind="road", **fields):
        asset = Asset(network=self.network, kind=kind, **{"name": kind, "length_m": 400, "width_m": 7} | fields)
        asset.full_clean()
        save_asset(asset)
        return asset

    def survey(self, asset=None, day=date(2024, 5, 1)):
        return (asset or self.asset()).surveys.create(date=day)

    def jpeg(self, size=(200, 100), **camera):
        return to_jpeg(np.full((size[1], size[0], 3), 120, np.uint8), **camera) + b"%d" % next(self.serial)

    def upload(self, survey=None, section=None, *, content=None, name="photo.jpg", mm_per_px=None):
        file = ContentFile(self.jpeg() if content is None else content, name=name)
        return receive(file, Destination(self.network, survey, section), by=None, mm_per_px=mm_per_px)

    def findings(self, widths_px=(), *, length_px=1000, quality="ok", net=None, version="v1", lines=None):
        """Each crack runs along one of `lines`, or else down the photo's left edge with the length given."""
        ways = [np.array(line, float) for line in lines or ([[10 + i, 0], [10 + i, 99]] for i in range(len(widths_px)))]
        cracks = [
            Crack(
                points=way,
                widths_px=np.full(len(way), float(width)),
                length_px=float(np.linalg.norm(np.diff(way, axis=0), axis=1).sum()) if lines else length_px,
                mean_width_px=width,
                max_width_px=width,
                width_uncertainty_px=0.1,
                direction_deg=0,
                pattern=Pattern.LONGITUDINAL,
                confidence=0.9,
                area=0 if net else None,
            )
            for way, width in zip(ways, widths_px, strict=True)
        ]
        areas = (
            [CrackedArea(np.array([[0.0, 0], [200, 0], [200, 99], [0, 99]]), *net, Pattern.ALLIGATOR)] if net else []
        )
        return Findings(200, 100, Quality(quality), "segmenter", version, cracks, areas, np.zeros((1, 1), np.uint8))

    def photo(
        self, survey=None, widths_px=(), *, section=None, mm_per_px=None, size=(2000, 1000), camera=None, **found
    ):
        photo = self.upload(survey, section, content=self.jpeg(size, **camera or {}), mm_per_px=mm_per_px).photo
        photo_files.replace(photo.features_path, describe(np.zeros((8, 8, 3), np.uint8)).to_bytes())
        return self.finish(photo, self.findings(widths_px, **found))

    def finish(self, photo, findings, **facts):
        """The photo's waiting analysis ends with these findings."""
        job = photo.analyses.filter(state="queued").earliest("pk")
        assert leases.take(job)
        results.store(job, findings, seconds=0, **facts)
        grading.catch_up()
        return Photo.objects.get(pk=photo.pk)

    def tiles(self, photo, image):
        pictures.store_tiles(photo, image)

    def place(self, photo, station_m, offset_m=0, rotation_deg=0, section=None):
        spot = placing.by_hand(photo, section or photo.section, station_m, offset_m, rotation_deg)
        photos.change(Photo.objects.filter(pk=photo.pk), **spot)
        return Photo.objects.get(pk=photo.pk)

    def edit(self, photo, change, *arguments, **options):
        """One step of an engineer's review."""
        photo = Photo.objects.get(pk=photo.pk)
        with review.turn(photo, photo.step):
            change(photo, *arguments, **{"by": self.engineer} | options)
        return Photo.objects.get(pk=photo.pk)

    @cached_property
    def engineer(self):
        return self.member(Role.ENGINEER).user

    def member(self, role):
        user = User.objects.create_user(f"{role.name.lower()}{next(self.serial)}")
        self.network.memberships.create(user=user, role=role)
        client = Client()
        client.force_login(user)
        client.user = user
        return client


@pytest.fixture
def make(db):
    return Workshop(Network.objects.create(name="Ours", second_opinion=False))


@pytest.fixture
def theirs(db):
    return Workshop(Network.objects.create(name="Theirs", second_opinion=False))


@pytest.fixture
def engineer(make):
    return make.member(Role.ENGINEER)


@pytest.fixture
def crew(make):
    return make.member(Role.CREW)


@pytest.fixture
def records(make, crew):
    """One of each kind of record, by its noun in the URL table."""
    network, engineer = make.network, make.engineer
    road = make.asset()
    for year, age in (2023, 0.5), (2024, 1):
        image = render_site(Site("road_asphalt", "longitudinal", 3, 400, 500, 2, 10), age=age, visit=year).image
        photo = make.upload(make.survey(road, date(year, 5, 1)), content=to_jpeg(image), mm_per_px=2).photo
    runner.work("cpu")
    make.edit(photo, review.log_defect, kind="spall")
    make.edit(photo, review.exclude, [[0, 0], [9, 0], [9, 9]])
    make.upload(photo.survey, content=b"no photo")
    treatment = network.treatments.filter(kind="road").first()
    works.order(work := WorkOrder(section=photo.section), treatment.pk, by=engineer)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("notes.txt", "no photo")
    batch = receive_archive(ContentFile(archive.getvalue(), "run.zip"), Destination(network), by=engineer)
    report = asking.ask(photo.survey, "metric")
    runner.work("cpu")
    inventory = ContentFile(b"code,name,kind,length_m,width_m\nR9,Ninth,road,100,7\n", "roads.csv")
    with acting(Actor("page", lambda: engineer)):
        deleted = deletion.delete(make.asset(name="Deleted"))
    steering.save(schedule := Schedule(network=network, name="Monthly"))
    found = {"numbers": [1], "level": "High", "rank": 3, "widest_mm": 80, "path": ""}
    return {
        "accounts": crew.user,
        "trail": Entry.objects.filter(network=network).first(),
        "deletions": deleted,
        "schedules": schedule,
        "reanalyses": steering.start(schedule, by=None),
        "offers": Offer.objects.create(photo=photo, analysis=Photo.objects.get(pk=photo.pk).analysis, **found),
        "uploads": Upload.objects.create(network=network, sender=crew.user, name="a.jpg", size_bytes=9),
        "batch-files": batch.files.get(),
        "networks": network,
        "members": crew.user.memberships.get(),
        "assets": road,
        "sections": photo.section,
        "surveys": photo.survey,
        "photos": photo,
        "conditions": photo.survey.conditions.get(),
        "analyses": photo.analyses.get(),
        "versions": network.model_versions.create(method="svm", state="failed"),
        "work-orders": work,
        "treatments": treatment,
        "assumptions": network.assumptions.first(),
        "plans": create_plan(network, name="Plan", by=engineer, money={"road": [10_000]}),
        "comparisons": Comparison.objects.get(),
        "changes": CrackChange.objects.first(),
        "inventories": inventories.receive(inventory, network, Options()),
        "ratings": road.ratings.create(series="pci", value=70),
        "reports": report,
        "batches": batch,
    }
