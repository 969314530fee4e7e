import subprocess
import sys
from datetime import date

import pytest
from django.db import connection
from django.template import engines
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from inspection.editing import review

HOSTILE = '<img src=x onerror="alert(1)">'


def pages(network, photo):
    lists = [
        reverse(name, args=[network.pk])
        for name in ("overview", "assets", "priorities", "tray", "places", "review", "models")
    ]
    api = [
        f"/api/v1/{noun}/"
        for noun in ("assets", "sections", "surveys", "photos", "conditions", "priorities", "analyses")
    ]
    records = [photo, photo.survey, photo.survey.asset, photo.survey.conditions.first()]
    return [*lists, *api, *(record.get_absolute_url() for record in records)]


def test_query_counts_do_not_grow(make, engineer):
    def grow(survey, year):
        make.photo(make.survey(survey.asset, date(year, 1, 1)), [4, 9], mm_per_px=2)
        make.photo(make.survey(make.asset(geometry={"type": "Point", "coordinates": [8, 50]})), [9], mm_per_px=2)
        make.photo(make.survey(), [9]), make.photo(None, [4]), make.photo(survey, [9], mm_per_px=2)
        photo = make.photo(survey, [4, 9], mm_per_px=2)
        make.place(photo, 5)
        return photo

    def queries(url):
        with CaptureQueriesContext(connection) as captured:
            assert engineer.get(url).status_code == 200
        return len(captured)

    survey = make.survey()
    urls = pages(make.network, grow(survey, 2020))
    engineer.get(urls[0])
    before = {url: queries(url) for url in urls}
    grow(survey, 2021), grow(survey, 2022)
    assert {url: queries(url) for url in urls} == before


def test_users_text_stays_text(make, engineer):
    survey = make.survey(make.asset(name=HOSTILE, code=HOSTILE, route=HOSTILE))
    survey.asset.sections.update(name=HOSTILE)
    photo = make.photo(survey, [9], mm_per_px=2)
    make.edit(photo, review.log_defect, kind="other", quantity=HOSTILE, note=HOSTILE)
    survey.photos.update(name=f"{HOSTILE}\r\nSet-Cookie: a=b")
    make.place(photo, 5)
    responses = [engineer.get(url) for url in pages(make.network, photo)]
    assert not [each for each in responses if "html" in each["Content-Type"] and "<img src=x" in each.text]
    assert engineer.get(reverse("original", args=[photo.pk]))["Content-Disposition"].startswith("attachment")


def test_the_home_page_ranks_with_a_reason_and_lists_what_it_cannot_rank(make, engineer):
    make.photo(make.survey(make.asset("bridge")), [20], mm_per_px=0.1)
    make.photo(make.survey(make.asset(name="No scale")), [20])
    home = engineer.get("/", follow=True).text
    assert "100\xa0mm of CS3 cracking seen; the widest is 2\xa0mm." in home
    assert "Cracks found, needs a scale" in home
    assert "Inspection overdue since 1 May 2026" in home


@pytest.mark.parametrize(
    ("query", "names"),
    [("sort=band", ["poor", "new", "good"]), ("sort=-name", ["poor", "new", "good"]), ("q=OO&band=good", ["good"])],
)
def test_the_asset_list_sorts_and_filters_by_its_url(make, engineer, query, names):
    make.photo(make.survey(make.asset(name="good")), mm_per_px=2)
    make.photo(make.survey(make.asset(name="poor")), [50], mm_per_px=2)
    make.asset(name="new")
    table = engineer.get(f"{reverse('assets', args=[make.network.pk])}?{query}").context["table"]
    assert [row.record.name for row in table.page] == names


def test_the_table_opens_on_the_page_of_the_selected_crack(make, engineer):
    photo = make.photo(make.survey(), [4] * 130, mm_per_px=2)
    assert 'id="crack-120"' in engineer.get(f"{photo.get_absolute_url()}?crack=120").text


def test_the_web_process_loads_nothing_that_analyses():
    code = (
        "import os, sys, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'inspection.settings'; django.setup();"
        "import inspection.urls, inspection.management.commands.serve;"
        "print(*{'torch', 'onnxruntime', 'detection.pipeline'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(("order", "numbers"), [("mean", [2, 1, 3]), ("-widest", [3, 1, 2]), ("-number", [3, 2, 1])])
def test_a_photos_cracks_sort_by_each_column(make, engineer, order, numbers):
    photo = make.photo(make.survey(), [6, 4, 9], mm_per_px=2)
    table = engineer.get(photo.get_absolute_url(), {"sort": order}).context["table"]
    assert [row.record.crack.number for row in table.page.object_list] == numbers


@pytest.mark.parametrize(("count", "said"), [(1, "1 work"), (2001, "2,001 works")])
def test_counts_are_grouped_so_that_none_reads_as_a_year(count, said):
    words = "{% blocktranslate count n=count|grouped %}{{ n }} work{% plural %}{{ n }} works{% endblocktranslate %}"
    assert engines["django"].from_string(words).render({"count": count}) == said
