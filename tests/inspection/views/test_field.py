import re
from datetime import date
from html import unescape
from urllib.parse import unquote

import cv2
import numpy as np
import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from inspection.field import nearby
from inspection.models import Role


def point(longitude, latitude):
    return {"type": "Point", "coordinates": [longitude, latitude]}


def listed(client, network, **query):
    nearby._stretches.cache_clear()
    assets = client.get(reverse("field-assets", args=[network.pk]), query).json()["assets"]
    return [(asset["name"], asset["distance"].replace("\xa0", " ")) for asset in assets]


def test_the_nearest_come_first_and_a_long_road_is_near_along_its_length(make, theirs, crew):
    make.asset(name="A nowhere")
    make.asset(name="B far", geometry=point(10, 60.1))
    make.asset(name="C east", geometry=point(10.01, 60))
    make.asset(name="D road", geometry={"type": "LineString", "coordinates": [[9.9, 60.001], [10.1, 60.001]]})
    theirs.asset(name="Theirs", geometry=point(10, 60))
    here = {"longitude": 10, "latitude": 60}
    expected = [("D road", "111 m"), ("C east", "556 m"), ("B far", "11 km"), ("A nowhere", "")]
    assert listed(crew, make.network, **here) == expected
    assert listed(crew, make.network, q="R", **here) == [expected[0], *expected[2:]]
    assert listed(crew, make.network) == [(name, "") for name, _ in reversed(expected)]
    assert crew.get(reverse("field-assets", args=[make.network.pk]), {"latitude": "nan"}).status_code == 400


def test_a_visit_says_what_to_retake_and_which_sections_are_left(make, crew):
    bridge = make.asset("bridge", spans=3, length_m=60)
    first, second, third = bridge.sections.all()
    make.photo(make.survey(bridge), section=third, quality="dark")
    survey = make.survey(bridge, timezone.localdate())
    blurred = make.photo(survey, [5], section=first, quality="blurred")
    coarse = make.photo(survey, section=first, mm_per_px=0.5)
    unscaled = make.photo(survey, [5], section=second)
    make.photo(survey, section=second, mm_per_px=0.1)
    make.upload(survey, second)

    tallies = crew.get(reverse("field-visit", args=[bridge.pk])).json()["tallies"]
    figures = {int(pk): (each["count"], each["waiting"], each["covered"]) for pk, each in tallies.items()}
    assert figures == {first.pk: (2, 0, False), second.pk: (3, 1, True)}
    said = {p["id"]: a["text"].replace("\xa0", " ") for t in tallies.values() for a in t["advice"] for p in a["photos"]}
    assert said.keys() == {blurred.pk, coarse.pk, unscaled.pk}
    assert said[blurred.pk].startswith("Blurred")
    assert "0.1 mm/px or finer: at most 203 mm" in said[coarse.pk]
    assert said[unscaled.pk].startswith("Needs a scale")


def test_the_earlier_photos_are_those_of_the_last_survey_that_saw_the_section(make, crew):
    bridge = make.asset("bridge", spans=2, length_m=60)
    first, second = bridge.sections.all()
    days = date(2022, 5, 1), date(2023, 5, 1), timezone.localdate()
    _, last, _ = (make.photo(make.survey(bridge, day), section=first) for day in days)
    make.photo(make.survey(bridge, date(2024, 5, 1)), section=second)
    earlier = crew.get(reverse("field-earlier", args=[first.pk])).json()
    assert (earlier["survey"], [photo["id"] for photo in earlier["photos"]]) == ("Survey of 1 May 2023", [last.pk])


def test_a_label_reads_as_the_link_to_its_asset(make, crew, settings):
    settings.PUBLIC_URL, asset = "https://cracks.example", make.asset()
    svg = unquote(unescape(re.search(r'src="(data:[^"]+)', crew.get(reverse("asset-label", args=[asset.pk])).text)[1]))
    modules, x, y = np.full((60, 60), 255, np.uint8), 0, 0
    for command, first, second in re.findall(r"([Mmh])(-?[\d.]+) ?(-?[\d.]+)?", re.search(" d='(.*?)'", svg)[1]):
        if command == "h":
            modules[int(y), x : x + int(first)] = 0
        x, y = x + int(first), y + float(second or 0)
    read = cv2.QRCodeDetector().detectAndDecode(np.kron(modules, np.ones((8, 8), np.uint8)))[0]
    assert read == f"https://cracks.example/networks/{make.network.pk}/field/?asset={asset.pk}"


def test_the_manifest_starts_at_the_phone_page_and_its_icons_have_their_sizes(make, crew):
    manifest = crew.get(reverse("field-manifest", args=[make.network.pk])).json()
    assert crew.get(manifest["start_url"]).templates[0].name == "field.html"
    for icon in manifest["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]


@pytest.mark.parametrize("route", ["field", "field-assets", "field-visit", "field-earlier"])
def test_the_phone_page_is_for_crew(make, theirs, route):
    asset = make.asset()
    record = {"field-visit": asset, "field-earlier": asset.sections.get()}.get(route, make.network)
    people = make.member(Role.CREW), make.member(Role.VIEWER), theirs.member(Role.MANAGER)
    assert [each.get(reverse(route, args=[record.pk])).status_code for each in people] == [200, 403, 404]
