"""What the lists and settings pages say, beyond their figures."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from inspection.editing import works
from inspection.models import Role, WorkOrder
from inspection.models.trail import Entry
from inspection.wording.trail import details


def order(make, **fields):
    work = WorkOrder(section=make.asset().sections.first(), **fields)
    works.order(work, works.choices(work.section)[0][0].id, by=make.engineer)
    return work


def test_the_home_pages_count_of_due_orders_leads_to_just_those(make, engineer):
    soon, _later = (order(make, due_on=date.today() + timedelta(days)) for days in (30, 200))
    home = engineer.get(make.network.get_absolute_url())
    link = reverse("work-orders", args=[make.network.pk]) + "?state=soon"
    assert home.context["answers"]["works"]["count"] == 1 and link in home.text
    assert [row.record for row in engineer.get(link).context["table"].page] == [soon]


def test_what_cannot_be_deleted_says_so_before_it_is_tried(make, engineer):
    ordered, free = (
        engineer.get(f"/assets/{each.pk}/delete/").text for each in (order(make).section.asset, make.asset())
    )
    assert "This has work orders" in ordered and "btn-danger" not in ordered
    assert "btn-danger" in free


@pytest.mark.parametrize(("role", "labels"), [(Role.CREW, []), (Role.ENGINEER, ["Recently deleted"])])
def test_the_menus_offer_only_what_opens_and_mark_where_a_survey_is(make, role, labels):
    menu = make.member(role).get(make.survey().get_absolute_url()).context["navigation"]
    assert ([link.label for link in menu["settings"]], menu["server"]) == (labels, [])
    assert [link.label for link in menu["main"] if link.is_current] == ["Assets"]


@pytest.mark.parametrize(
    ("kind", "name", "value", "words"),
    [
        ("asset", "geometry", {"type": "Point", "coordinates": [8, 50]}, "(50.000000, 8.000000)"),
        ("plan", "money", {"road": [5000, 0], "bridge": []}, "road 5000, 0"),
    ],
)
def test_the_trail_writes_places_and_lists_as_words(kind, name, value, words):
    (line,) = details(Entry(kind=kind, action="added", records=[{"name": "A", "changes": {name: [None, value]}}]))
    assert line.endswith(f": {words}")
