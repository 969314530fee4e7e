"""Opens every page in the URL table, so that a new one cannot be left out."""

import io
import re
import zipfile
from types import SimpleNamespace

from benchmarks.routes import address, routes
from tests.whole.looks import faults_of
from tests.whole.using import click

# Downloads, data and pictures, and the nouns whose only routes take a POST.
NO_PAGE = re.compile(r"^/api/v1/(?!docs/)|/downloads/|[^/]$|/suggestions/|^/(members|versions|offers)/|<token>")


def records_around(server, page, photo):
    """By noun: those of this photo, and one of each other kind. What the demo lacks is made here."""
    network = {"network": photo["network"]}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("notes.txt", "no photo")
    server.api("POST", "batches/", data=network, files={"file": ("run.zip", archive.getvalue())})
    roads = b"code,name,kind,length_m,width_m\nR9,Ninth,road,100,7\nR10,Tenth,road,,7\n"
    server.api("POST", "inventories/", data=network, files={"file": ("roads.csv", roads)})
    schedule = server.api("POST", "schedules/", json=network | {"name": "Of no asset", "search": "nowhere"})
    server.api("POST", f"schedules/{schedule['id']}/start/")
    spare = server.api("POST", "assets/", json=network | {"kind": "road", "name": "Spare", "length_m": 9, "width_m": 3})
    page.goto(f"/assets/{spare['id']}/delete/")
    click(page, "Delete")
    page.wait_for_url("**/deletions/*/")

    listed = [
        "batches",
        "inventories",
        "schedules",
        "reanalyses",
        "deletions",
        "plans",
        "work-orders",
        "treatments",
        "assumptions",
    ]
    ids = {noun: server.api("GET", f"{noun}/", params=network)["results"][0]["id"] for noun in listed}
    ids |= {f"{name}s": photo[name] for name in ("network", "survey", "section")} | {"photos": photo["id"]}
    ids["assets"] = server.api("GET", f"surveys/{photo['survey']}/")["asset"]
    ids["conditions"] = server.api("GET", f"conditions/?survey={photo['survey']}")["results"][0]["id"]
    return {noun: SimpleNamespace(pk=pk) for noun, pk in ids.items()}


def pages_of(server, records):
    for _name, pattern in routes():
        if not NO_PAGE.search(pattern):
            url = address(pattern, records)
            status = server.session.get(server.url + url, allow_redirects=False).status_code
            assert status in (200, 302, 405), url
            yield from [url] * (status == 200)


def faults_on(page, urls):
    """What `faults_of` finds on them, and anything at all in the console."""
    found = []

    def note(said):
        found.append(f"{page.url} said: {said.text}")

    page.on("console", note)
    for url in urls:
        assert page.goto(url).ok, url
        if url == "/api/v1/docs/":
            page.locator(".opblock").first.wait_for()
        found += faults_of(page)
    page.remove_listener("console", note)
    return found
