import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from inspection.intake.inventories import merging
from inspection.models import Asset, Role
from inspection.models.inventories import Inventory
from inspection.views import inventories as views

UNNAMED = "Nr;Lang;width_ft;pci\n" + "".join(f"<i>{n};1,5;20;61\n" for n in range(120))
API = "/api/v1/inventories/"


def file(text=UNNAMED):
    return ContentFile(text.encode(), name="roads.csv")


@pytest.fixture
def inventory(make, engineer):
    engineer.post(reverse("asset-import", args=[make.network.pk]), {"file": file()})
    return Inventory.objects.get()


def test_a_file_is_mapped_previewed_and_imported_on_the_page(engineer, inventory):
    url = inventory.get_absolute_url()
    shown = engineer.get(url)
    assert "No column holds a code" in shown.text
    form = {field.name: field.value() or "" for field in shown.context["form"]}
    form |= {"kind": "road", "column_code": "Nr", "column_length": "Lang", "unit_length": "km"}
    preview = engineer.post(url, form, follow=True).text
    assert "Import 120 assets" in preview
    assert (preview.count("1,500\xa0m"), preview.count("<i>"), Asset.objects.count()) == (50, 0, 0)

    assert "This is the receipt" in engineer.post(f"{url}import/", follow=True).text
    assert Asset.objects.filter(length_m=1500, width_m=6.096).count() == 120
    assert not default_storage.exists(inventory.path)
    assert "61 of 100 (no date)" in engineer.get(Asset.objects.first().get_absolute_url()).text


def test_an_unreadable_file_is_refused_and_not_kept(make, engineer):
    response = engineer.post(reverse("asset-import", args=[make.network.pk]), {"file": file('{"type": ')})
    assert "broken at line 1" in response.text
    assert not Inventory.objects.exists()


def test_the_next_upload_clears_out_abandoned_files(make, engineer, inventory):
    Inventory.objects.update(uploaded_at="2020-01-01T00:00Z")
    engineer.post(API, {"file": file(), "network": make.network.pk})
    assert not default_storage.exists(inventory.path)
    assert default_storage.exists(Inventory.objects.get().path)


def test_the_api_does_the_same(make, engineer):
    url = f"{API}{engineer.post(API, {'file': file(), 'network': make.network.pk}).json()['id']}/"
    assert engineer.post(f"{url}import/").status_code == 409
    options = {"kind": "road", "columns": {"code": "Nr", "length": "Lang"}, "units": {"length": "km"}}
    assert engineer.post(f"{url}remap/", options, "application/json").json()["summary"]["created"] == 120
    lines = engineer.get(f"{url}lines/?show=created").json()
    assert (lines["count"], lines["results"][0]["line"], lines["results"][0]["length_m"]) == (120, 2, 1500)
    assert engineer.post(f"{url}import/").json()["imported_at"]
    assert engineer.post(f"{url}import/").status_code == 409
    assert engineer.get("/api/v1/ratings/?series=pci").json()["count"] == 120
    assert engineer.delete(url).status_code == 204


def test_only_the_networks_engineers_import(make, theirs, crew, inventory):
    url, api = inventory.get_absolute_url(), f"{API}{inventory.pk}/"
    for client, status in ((crew, 403), (theirs.member(Role.MANAGER), 404)):
        for each in (url, f"{url}import/", f"{url}discard/", f"{api}import/", f"{api}remap/"):
            assert client.post(each).status_code == status, each
        assert client.delete(api).status_code == status
        assert client.post(API, {"file": file(), "network": make.network.pk}).status_code in (400, 403)
    assert Inventory.objects.count() == 1


def test_the_api_shows_inventories_to_those_whom_the_page_does(engineer, crew, inventory):
    for client, status, count in ((crew, 403, 0), (engineer, 200, 1)):
        for url in (inventory.get_absolute_url(), f"{API}{inventory.pk}/", f"{API}{inventory.pk}/lines/"):
            assert client.get(url).status_code == status, url
        assert client.get(API).json()["count"] == count


def test_a_long_import_goes_in_turns_and_shows_its_progress(make, engineer, monkeypatch):
    monkeypatch.setattr(views, "TURN_SECONDS", 0)
    monkeypatch.setattr(merging, "STEP", 2)
    rows = file("road id,length_m,width_m,pci\nA,9,7,50\nB,9,7,50\nC,9,7,50")
    url = engineer.post(reverse("asset-import", args=[make.network.pk]), {"file": rows}).url
    assert "2 of 3 rows are done" in engineer.post(f"{url}import/", follow=True).text
    assert Asset.objects.count() == 2
    assert "This is the receipt" in engineer.post(f"{url}import/", follow=True).text
    summary = Inventory.objects.get().summary
    assert (Asset.objects.count(), summary["created"], summary["ratings"]) == (3, 3, 3)


def test_a_step_ends_early_where_assets_have_many_sections(make, engineer, monkeypatch):
    monkeypatch.setattr(views, "TURN_SECONDS", 0)
    monkeypatch.setattr(merging, "STEP_OF_SECTIONS", 50)
    rows = file("bridge id,length_m,width_m,spans\nA,900,7,30\nB,900,7,30\nC,900,7,30")
    url = engineer.post(reverse("asset-import", args=[make.network.pk]), {"file": rows}).url
    assert "2 of 3 rows are done" in engineer.post(f"{url}import/", follow=True).text
