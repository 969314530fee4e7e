"""Time every page and API address through a real server, and count its queries. Exits with 1 if one is too slow.

python -m benchmarks.pages FOLDER [--only PATTERN] [--runs 20]

FOLDER is from benchmarks.agency, or else is made and gets the demo. Each route is tried on an ordinary record, and on
the largest survey and its most cracked photo. Each list is also sorted, filtered, and opened at its last page.
"""

import argparse
import html
import math
import re
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django_filters import BooleanFilter

from benchmarks.routes import address, routes
from benchmarks.server import USERNAME
from benchmarks.stores import open_store

LIMIT_MS = 200
SEARCHES = ("assets/?q=mill", "priorities/?kind=road", "trail/?q=mill", "field/assets.json?q=mill")


def records(photo: Any) -> dict[str, Any]:
    """By noun: those around this photo, and the last of each other kind."""
    from inspection.api.urls import router

    querysets = {noun: getattr(viewset, "queryset", None) for noun, viewset, _name in router.registry}
    listed = {noun: rows.order_by("pk").last() for noun, rows in querysets.items() if rows is not None}
    own = {"photos": photo, "analyses": photo.analysis, "sections": photo.section, "surveys": photo.survey}
    own |= {"assets": photo.survey.asset, "conditions": photo.survey.conditions.get(section=photo.section)}
    return {noun: record for noun, record in (listed | own).items() if record}


def photos_to_try() -> list[Any]:
    from inspection.models import Photo, Survey

    largest = Survey.objects.annotate(size=Count("photos")).latest("size")
    ordinary = Photo.objects.exclude(survey=largest).filter(comparison__growing__gt=0).latest("pk")
    return [ordinary, largest.photos.latest("crack_count")]


def addresses(photos: list[Any]) -> Iterator[str]:
    """Downloads are left to benchmarks.exports."""
    for around in map(records, photos):
        for _name, pattern in routes():
            with suppress(KeyError):
                if not re.search("downloads/|exports/|healthz", pattern):
                    yield address(pattern, around)
    network = photos[0].network
    yield from (network.get_absolute_url() + each for each in (*SEARCHES, f"places.json?on={photos[0].taken_on}"))
    yield from (f"{url}?network={network.pk}" for name, url in routes() if name.endswith("-list"))
    yield from (f"/search/{part}?q={words}" for words in ("mill", "r1-7+west", "ö") for part in ("", "suggestions/"))


def variants(url: str, response: Any) -> Iterator[str]:
    """Of a list: each order that it offers, and its last page."""
    if "text/html" in response["Content-Type"]:
        links = [html.unescape(each) for each in re.findall(r'href="(\?[^"]*)"', response.text)]
        yield from (url + each for each in links if "sort=" in each)
        if pages := [int(number) for each in links for number in re.findall(r"page=(\d+)", each)]:
            yield f"{url}?page={max(pages)}"
    elif "json" in response["Content-Type"] and '"next":"' in response.text[:60]:
        yield f"{url}?page=last"


def filtered_lists(photos: list[Any]) -> Iterator[str]:
    """Each of the API's, by each record and each choice that it can be filtered by."""
    from inspection.api.urls import router

    for around in map(records, photos):
        for noun, viewset, _name in router.registry:
            for name, each in getattr(getattr(viewset, "filterset_class", None), "base_filters", {}).items():
                values = [value for value, _label in getattr(each.field, "choices", ()) if value]
                values += ["true", "false"] if isinstance(each, BooleanFilter) else []
                values += [around[f"{name}s"].pk] if f"{name}s" in around else []
                yield from (f"/api/v1/{noun}/?{name}={value}" for value in values)


def choices(url: str, response: Any) -> Iterator[str]:
    """Of a page: each choice in its filters."""
    for form in re.findall(r'<form method="get".*?</form>', response.content.decode(errors="ignore"), re.DOTALL):
        for name, options in re.findall(r'<select[^>]* name="(\w+)"(.*?)</select>', form, re.DOTALL):
            yield from (f"{url}?{name}={value}" for value in re.findall(r'value="(\w+)"', options))


def query_counts(user: Any, *, around: list[Any], only: str = "", filters: bool = False) -> dict[str, int]:
    """Of each address that answers a GET."""
    client, found = Client(headers={"host": "localhost"}), {}
    client.force_login(user)
    every = [*addresses(around), *(filtered_lists(around) if filters else ())]
    urls = [url for url in dict.fromkeys(every) if re.search(only, url)]
    for url in urls:
        with CaptureQueriesContext(connection) as queries:
            response = client.get(url)
        if response.status_code == 200 and url not in found:
            found[url] = len(queries)
            if "?" not in url and not response.streaming:
                urls += [*variants(url, response), *(choices(url, response) if filters else ())]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the addresses")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    server = open_store(options.folder)
    from inspection.models import User

    user = User.objects.get(username=USERNAME)
    counts = query_counts(user, around=photos_to_try(), only=options.only, filters=True)
    slowest_ms = []
    with server:
        server.sign_in()
        print("median   95%  queries")
        for url, count in counts.items():
            times = []
            for _ in range(options.runs + 1):
                started = time.perf_counter()
                server.session.get(server.url + url).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            slowest_ms.append(sorted(times[1:])[math.ceil(0.95 * options.runs) - 1])
            print(f"{statistics.median(times[1:]):6.0f}{slowest_ms[-1]:6.0f} ms{count:6}  {url}", flush=True)
    late = sum(each > LIMIT_MS for each in slowest_ms)
    print(f"{len(counts)} addresses: {late} over {LIMIT_MS} ms at the 95th percentile; worst {max(slowest_ms):.0f} ms")
    sys.exit(bool(late))


if __name__ == "__main__":
    main()
