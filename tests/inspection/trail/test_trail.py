"""The audit trail."""

from base64 import b64encode

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from knox.models import AuthToken

from benchmarks.routes import address, routes
from inspection.models import Asset, Photo, Role, User
from inspection.models.trail import Entry
from inspection.schedules import steering
from inspection.trail import actors
from inspection.undo import deletion
from inspection.views.photo_actions import ACTIONS
from inspection.wording.trail import details, sentence

UNTOLD_TABLES = {"entry", "session", "upload", "comparing", "matching", "condition"}
UNTOLD_COLUMNS = {"revision", "step", "stale", "ranked_on", "last_login"}
FORM = {
    **{"name": "Renamed", "username": "newcomer", "role": 2, "units": "us", "kind": "road", "date": "2024-06-01"},
    **{"length_m": 400, "width_m": 6, "start_m": 0, "importance": 3, "crew": "North", "notes": "Wet", "reason": "Why"},
    **{"mm_per_px": 3, "everything": "on", "cracks": "1", "station_m": 20, "method": "svm", "unit_cost": 9},
    **{"done_on": "2024-07-01", "cost": 5, "shape": 2, "assigned_to": "Crew 2", "number": 0, "additional": True},
}
ACTIONS_BY_ROUTE = {
    "photo": ACTIONS,
    "account": ("preferences", "token"),
    "accounts": ("deactivate",),
    "network": ("rename", "member"),
    "survey": ("scale", "run", "delete", "unfile"),
}


def told(**which):
    return [" ".join([sentence(each), *details(each)]) for each in Entry.objects.filter(**which).order_by("pk")]


def contents():
    return {
        name: list(model._base_manager.order_by("pk").values_list(*columns))
        for model in apps.get_models()
        if (name := model._meta.model_name) not in UNTOLD_TABLES
        for columns in [[each.attname for each in model._meta.fields if each.name not in UNTOLD_COLUMNS]]
    }


def test_no_route_changes_a_row_without_an_entry(make, records, client, monkeypatch):
    """Each is sent plausible forms, and the database is compared before and after."""
    monkeypatch.setattr("django.core.files.storage.FileSystemStorage.delete", lambda *_: None)  # rows are rolled back
    client.force_login(User.objects.create_superuser("chief"))
    records = {"deletions": deletion.delete(make.survey()), "accounts": make.engineer} | records
    ids = {noun[:-1]: records[noun].pk for noun in ("networks", "assets", "sections", "surveys", "treatments")}
    form = FORM | ids | {"step": Photo.objects.get(pk=records["photos"].pk).step}
    steering.add_defaults()  # the first look at the schedules would, and that is nobody's doing
    before, writers = contents(), set()
    for name, route in routes():
        if name in ("sign-out", "demo"):
            continue
        url = address(route, records)
        tries = [(client.post, form | {"action": each}, {}) for each in ACTIONS_BY_ROUTE.get(name, ("", "delete"))]
        if url.startswith("/api/"):
            as_json = {"content_type": "application/json"}
            tries = [(send, form, as_json) for send in (client.post, client.patch, client.delete)]
        for send, data, options in tries:
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                count = Entry.objects.count()
                send(url, data | ({"username": make.engineer.username} if name == "accounts" else {}), **options)
                if any(each["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for each in queries):
                    changed = [table for table, rows in contents().items() if rows != before[table]]
                    assert not changed or Entry.objects.count() > count, (
                        send.__name__,
                        url,
                        data.get("action"),
                        changed,
                    )
                    writers |= {name} if changed else set()
                told()
                transaction.set_rollback(True)
            connection.queries_log.clear()
    assert len(writers) >= 50


def test_an_entry_says_who_changed_what_from_and_to(make, engineer):
    photo = make.photo(make.survey(make.asset(name="High Street")), [4], mm_per_px=2)
    token = {"Authorization": f"Token {AuthToken.objects.create(engineer.user)[1]}"}
    url = f"/api/v1/assets/{photo.survey.asset_id}/"
    Client().patch(url, {"importance": 3}, content_type="application/json", headers=token)
    engineer.post(photo.get_absolute_url(), {"action": "reject", "cracks": "1", "step": photo.step})
    engineer.post(photo.get_absolute_url(), {"action": "scale", "mm_per_px": 3, "step": photo.step + 1})
    engineer.post(photo.get_absolute_url(), {"action": "scale", "mm_per_px": 4, "step": 0})
    who = engineer.user.username
    assert told(via="api") == [f"{who} changed the asset “High Street”. Importance from Normal to High"]
    assert told(via="page") == [
        f"{who} added the decision on crack “photo.jpg #1”. Verdict: Rejected",
        f"{who} changed the photo “photo.jpg”. Scale in mm per pixel from 2 to 3",
    ]


def test_sections_that_follow_their_asset_are_changed_not_added(make, engineer):
    engineer.patch(f"/api/v1/assets/{make.asset().pk}/", {"width_m": 8}, content_type="application/json")
    (line,) = told(kind="section")
    assert line == f"{engineer.user} changed the section “road, Section 1”. Width from 7\xa0m to 8\xa0m"


def test_a_command_is_named(db, tmp_path):
    for length_m in (100, 200):
        (file := tmp_path / "roads.csv").write_text(f"code,name,kind,length_m,width_m\nR9,Ninth,road,{length_m},7\n")
        with actors.by_command("import_assets"):
            call_command("import_assets", str(file), network="Roads")
    added, changed = told(kind="asset")
    assert added.startswith("The command import_assets added the asset “Ninth”.")
    assert changed == "The command import_assets changed the asset “Ninth”. Length from 100\xa0m to 200\xa0m"


def test_an_import_lists_every_asset_section_and_rating_that_it_changes(db, tmp_path):
    for width_m, ratings in (7, ["50,2020", ","]), (8, ["40,2020", "90,2021"]):
        rows = [f"R{n},road,900,{width_m},{rating}" for n, rating in enumerate(ratings)]
        (file := tmp_path / "roads.csv").write_text("\n".join(["code,kind,length_m,width_m,pci,pci_date", *rows]))
        with actors.by_command("import_assets"):
            call_command("import_assets", str(file), network="Roads")
    entries = Entry.objects.filter(kind__in=["section", "rating"]).order_by("pk")
    assert [(each.action, row["name"], row["changes"]) for each in entries for row in each.records] == [
        *(("changed", f"R{road}, Section {n}", {"width_m": [7, 8]}) for road in (0, 1) for n in (1, 2)),
        ("added", "R1", {"series": [None, "pci"], "day": [None, "2021-01-01"], "value": [None, 90]}),
        ("changed", "R0", {"value": [50, 40]}),
    ]


def test_an_upload_is_one_entry_however_many_pieces_it_has(make, crew):
    content, tus = make.jpeg(), {"Tus-Resumable": "1.0.0"}
    metadata = f"network {b64encode(b'%d' % make.network.pk).decode()},filename {b64encode(b'a.jpg').decode()}"
    headers = tus | {"Upload-Length": str(len(content)), "Upload-Metadata": metadata}
    url = crew.post("/api/v1/uploads/", headers=headers)["Location"]
    for start in range(0, len(content), 200):
        headers = tus | {"Upload-Offset": str(start)}
        crew.patch(url, content[start : start + 200], "application/offset+octet-stream", headers=headers)
        crew.get(reverse("revision", args=[make.network.pk]))
    assert told() == [f"{crew.user} added the photo “a.jpg”."]


def test_no_password_or_token_is_recorded(db, client):
    client.force_login(user := User.objects.create_user("person", password="the old password"))
    token, old_hash = client.post(reverse("account"), {"action": "token"}).context["new_token"], user.password
    digest, new = AuthToken.objects.get().digest, "a long password"
    client.post(reverse("password"), {"old_password": "the old password", "new_password1": new, "new_password2": new})
    assert told() == [
        "person added the API token of “person”.",
        "person changed the account “person”. Password changed",
    ]
    stored = str(list(Entry.objects.values()))
    assert not [each for each in (token[:8], digest, old_hash, User.objects.get().password, new) if each in stored]


def test_only_its_managers_read_a_networks_trail_and_it_outlives_the_network(make, theirs, engineer, admin_client):
    manager, asset = make.member(Role.MANAGER), make.asset(name="<b>Bold</b>")
    engineer.post(reverse("asset-delete", args=[asset.pk]))
    engineer.post(reverse("account"), {"action": "token"})
    url, entry = reverse("trail", args=[make.network.pk]), Entry.objects.get(kind="asset")
    assert "deleted the asset “&lt;b&gt;Bold" in manager.get(f"{url}?q=bold&action=deleted&kind=asset").text
    assert "Bold" not in manager.get(f"{url}?who=nobody").text
    assert [row["id"] for row in manager.get("/api/v1/trail/").json()["results"]] == [entry.pk]
    assert manager.get(reverse("server-trail")).status_code == 403
    for client, status in (engineer, 403), (theirs.member(Role.MANAGER), 404):
        assert client.get(url).status_code == client.get(f"/api/v1/trail/{entry.pk}/").status_code == status
        assert client.get("/api/v1/trail/").json()["count"] == 0
    manager.post(reverse("network-delete", args=[make.network.pk]))
    assert "deleted the network “Ours”" in admin_client.get(reverse("server-trail")).text
    assert admin_client.get(f"/api/v1/trail/{entry.pk}/").json()["network"] is None


def test_a_write_whose_entry_fails_is_not_made(make, monkeypatch, transactional_db):
    make.asset(name="Before")
    monkeypatch.setattr(Entry, "save", lambda *_, **__: 1 / 0)
    with actors.by_command("shell"), pytest.raises(ZeroDivisionError):
        Asset.objects.update(name="After")
    assert Asset.objects.get().name == "Before"
