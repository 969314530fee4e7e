import itertools
from datetime import date

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.test import Client

from detection.results import Crack, CrackedArea, Findings, Pattern, Quality
from detection.synthetic import to_jpeg
from inspection import grading
from inspection.editing.assets import save_asset
from inspection.intake.photos import Destination, receive
from inspection.jobs import analysis, leases
from inspection.models import Analysis, Asset, Network, Role, User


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

    def findings(self, widths_px=(), *, length_px=1000, quality="ok", net=None, version="v1"):
        cracks = [
            Crack(
                points=np.array([[10.0 + i, 0], [10.0 + i, 99]]),
                widths_px=np.array([width, width], float),
                length_px=length_px,
                mean_width_px=width,
                max_width_px=width,
                width_uncertainty_px=0.1,
                direction_deg=0,
                pattern=Pattern.LONGITUDINAL,
                confidence=0.9,
                area=0 if net else None,
            )
            for i, width in enumerate(widths_px)
        ]
        areas = [CrackedArea(np.array([[0.0, 0], [9, 0], [9, 9]]), *net, Pattern.ALLIGATOR)] if net else []
        return Findings(200, 100, Quality(quality), "segmenter", version, cracks, areas, np.zeros((1, 1), np.uint8))

    def photo(
        self, survey=None, widths_px=(), *, section=None, mm_per_px=None, size=(2000, 1000), camera=None, **found
    ):
        photo = self.upload(survey, section, content=self.jpeg(size, **camera or {}), mm_per_px=mm_per_px).photo
        analysis.store(leases.claim(Analysis, "cpu"), self.findings(widths_px, **found), seconds=0)
        grading.catch_up()
        photo.refresh_from_db()
        return photo

    def member(self, role):
        user = User.objects.create_user(f"{role.name.lower()}{next(self.serial)}")
        self.network.memberships.create(user=user, role=role)
        client = Client()
        client.force_login(user)
        client.user = user
        return client


@pytest.fixture
def make(db):
    return Workshop(Network.objects.create(name="Ours"))


@pytest.fixture
def theirs(db):
    return Workshop(Network.objects.create(name="Theirs"))


@pytest.fixture
def engineer(make):
    return make.member(Role.ENGINEER)


@pytest.fixture
def crew(make):
    return make.member(Role.CREW)
