import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from rest_framework.test import APIClient

from detection.synthetic import Line, draw_cracks, meander, photograph, surface, to_jpeg
from inspection.jobs import runner


@pytest.fixture
def api(engineer):
    client = APIClient()
    token = engineer.post("/account/", {"action": "token"}).context["new_token"]
    client.credentials(HTTP_AUTHORIZATION=f"Token {token}")

    def call(method, path, data=None, status=200, format="json"):
        response = getattr(client, method)(f"/api/v1/{path}", data, format=format)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    return call


def upload(api, content, status, **to):
    return api("post", "photos/", {"file": SimpleUploadedFile("a.jpg", content), **to}, status, "multipart")


def test_from_asset_to_ranking_with_a_crack_of_known_size(api, make):
    rng, image = np.random.default_rng(1), surface("concrete", 700, 700)
    line = Line.of(meander(rng, (330, 50), (380, 650)), 6)
    draw_cracks(image, [line])
    jpeg = to_jpeg(photograph(rng, image, blur_px=0.7, noise=2))

    bridge = {"network": make.network.pk, "kind": "bridge", "name": "B", "length_m": 20, "width_m": 8}
    asset = api("post", "assets/", bridge, 201)
    survey = api("post", "surveys/", {"asset": asset["id"], "date": "2024-05-01"}, 201)
    photo = upload(api, jpeg, 201, survey=survey["id"])["photo"]["id"]
    assert upload(api, jpeg, 200, survey=survey["id"])["outcome"] == "duplicate"
    assert "truncated" in upload(api, jpeg[:5000], 422, survey=survey["id"])["message"]
    assert api("get", f"photos/{photo}/results/")["cracks"] is None

    runner.work("cpu")
    assert api("get", f"photos/{photo}/results/")["cracks"][0]["length_mm"] is None
    assert api("patch", f"photos/{photo}/", {"mm_per_px": 0.1})["worst_level"] == "CS2"
    (crack,) = api("get", f"photos/{photo}/results/")["cracks"]
    assert crack["mean_width_mm"] == pytest.approx(0.6, rel=0.1)
    assert crack["length_mm"] == pytest.approx(line.length_px * 0.1, rel=0.05)
    assert (crack["pattern"], crack["severity"]) == ("longitudinal", "CS2")

    (condition,) = api("get", f"conditions/?asset={asset['id']}")["results"]
    assert (condition["date"], condition["quantities"][0]["severity"]) == ("2024-05-01", "CS2")
    assert "CS2 cracking" in api("get", "priorities/")["results"][0]["reason"]
    api("delete", f"assets/{asset['id']}/", status=204)
    assert api("get", "photos/")["count"] == 0


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "bridge"},
        {"standard": "aashto"},
        {"width_m": "NaN"},
        {"geometry": {"type": "Polygon", "coordinates": []}},
        {"geometry": {"type": "Point", "coordinates": [8, 95]}},
        {"geometry": {}},
        {"geometry": "here"},
    ],
)
def test_a_bad_value_is_named(api, make, change):
    assert api("patch", f"assets/{make.asset().pk}/", change, 400).keys() == change.keys()


def test_another_networks_records_cannot_be_named(api, make, theirs):
    survey = theirs.survey()
    upload(api, make.jpeg(), 400, survey=survey.pk)
    api("post", "surveys/", {"asset": survey.asset_id}, 400)
    api("patch", f"photos/{make.photo().pk}/", {"survey": survey.pk}, 400)


def test_a_photo_is_filed_and_placed_or_left_as_it_was(api, make):
    survey, url = make.survey(), f"photos/{make.photo().pk}/"
    api("patch", url, {"survey": survey.pk, "station_m": 900}, 400)
    assert api("get", url)["survey"] is None
    placed = api("patch", url, {"survey": survey.pk, "station_m": 90})
    assert (placed["section"], placed["station_m"]) == (survey.asset.sections.get().pk, 90)
    api("patch", url, {"section": make.asset().sections.get().pk}, 400)


def test_a_revoked_token_is_refused(api, engineer):
    engineer.post("/account/", {"action": "revoke", "token": engineer.user.auth_token_set.get().token_key})
    api("get", "assets/", status=401)


def test_the_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/photos/{id}/results/" in (tmp_path / "schema.yml").read_text()


def test_an_absurd_id_is_refused(api):
    for absurd in 10**25, -(10**25):
        assert "survey" in api("get", f"photos/?survey={absurd}", status=400)
