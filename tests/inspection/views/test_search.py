import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from inspection.models import Role


def found(client, text):
    return [asset.name for asset in client.get("/search/suggestions/", {"q": text}).context["assets"]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("MILL", ["Mill Lane", "Hill Mill Road"]),
        ("r1", ["Mill Lane", "Hill Mill Road"]),
        ("road a40", ["Hill Mill Road"]),
        ("27r", ["Östra (north)"]),
        ("östra (", ["Östra (north)"]),
        *((text, []) for text in ("%", "ö.*", "ö(", " ", "mill\0")),
    ],
)
def test_every_word_must_match_and_the_closest_comes_first(make, engineer, text, names):
    make.asset(name="Hill Mill Road", code="R10", route="A40")
    make.asset(name="Mill Lane", code="R1", route="A40")
    make.asset("runway", name="Östra (north)", designator="09L/27R")
    assert found(engineer, text) == names


def test_it_covers_the_users_networks_and_a_single_hit_opens(make, theirs, engineer):
    ours = make.asset(name="Mill Lane")
    theirs.asset(name="Mill <i>Road")
    assert found(engineer, "mill") == ["Mill Lane"]
    assert engineer.get("/search/?q=mill").url == ours.get_absolute_url()

    theirs.network.memberships.create(user=engineer.user, role=Role.VIEWER)
    for url in "/search/?q=mill&sort=network", "/search/suggestions/?q=mill":
        text = engineer.get(url).text
        assert "Mill Lane" in text and "Mill &lt;i&gt;Road" in text and "<i>" not in text


@pytest.mark.parametrize("url", ["/search/?q=road", "/search/suggestions/?q=road"])
def test_its_query_count_does_not_grow(make, engineer, url):
    counts = []
    for more in 2, 10:
        for _ in range(more):
            make.asset()
        engineer.get(url)
        with CaptureQueriesContext(connection) as captured:
            assert engineer.get(url).status_code == 200
        counts.append(len(captured))
    assert counts[0] == counts[1]
