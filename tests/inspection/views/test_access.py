"""Walks the URL table, so that a new route cannot be left out."""

import re

import pytest
from django.urls import URLResolver, get_resolver, reverse

from inspection import accounts
from inspection.models import Role, User
from inspection.views.photo_actions import DECISIONS, SETTINGS

OPEN = {"health", "sign-in", "sign-out", "first-account", "invitation"}
POSTED = {
    *("version", "sign-off", "api-photos-review", "api-versions-promote", "api-versions-roll-back"),
    *("api-surveys-accept-rest", "api-surveys-sign", "api-surveys-revise", "api-surveys-mark-unit"),
    *("api-photos-overrule", "api-plans-again", "api-plans-copy", "api-plans-decide"),
    *("api-inventories-carry-out", "api-inventories-remap", "asset-inventory-import", "asset-inventory-discard"),
}
POSTED_BY_CREW = {"api-photos-edit", "api-photos-file"}
NOT_OPENED = {"demo", "member-remove", "home", "report-ask", "api-photos-score", "api-tokens-detail"}
NEEDS = {
    Role.CREW: {"survey-add", "survey-edit"},
    Role.ENGINEER: {
        *("asset-add", "asset-edit", "asset-delete", "section-add", "section-edit"),
        *("section-delete", "survey-delete", "photo-delete", "work-order-add", "asset-import", "asset-inventory"),
        *("api-inventories-detail", "api-inventories-lines"),
    },
    Role.MANAGER: {
        "network",
        "network-delete",
        "plan-add",
        "plan-edit",
        "api-members-detail",
        "assumption-edit",
        "assumption-treatment",
        "assumption-treatment-add",
    },
}


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        elif each.name not in OPEN:
            yield each.name, f"/{prefix}{each.pattern}"


@pytest.fixture
def urls(records):
    def fill(route):
        route = re.sub(r"([\w-]+)/<(\w+:)?pk>", lambda match: f"{match[1]}/{records[match[1]].pk}", route)
        return re.sub("<.*?>", "0", route.replace("<kind>", "bridge"))

    return {name: (fill(route), "pk>" in route) for name, route in routes()}


def test_a_stranger_is_sent_to_sign_in_or_refused_everywhere(client, urls):
    for url, _ in urls.values():
        for response in (client.get(url), client.post(url)):
            assert response.status_code == 401 or response.url.startswith("/sign-in/"), url
    assert client.get("/healthz").status_code == 200


def test_a_manager_of_another_network_finds_nothing(theirs, urls):
    outsider = theirs.member(Role.MANAGER)
    for name, (url, is_record) in urls.items():
        if is_record:
            statuses = {getattr(outsider, method)(url).status_code for method in ("get", "post", "patch", "delete")}
            assert statuses - {405} == {404}, url
        elif name.endswith("-list") and name not in ("api-networks-list", "api-standards-list"):
            assert {row.get("network") for row in outsider.get(url).json()["results"]} <= {theirs.network.pk}, url


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_its_own_pages_and_no_more(make, urls, role):
    member = make.member(role)
    forbidden = {"network-add"}.union(*(names for needed, names in NEEDS.items() if needed > role))
    for name, (url, _) in urls.items():
        if name not in NOT_OPENED | POSTED | POSTED_BY_CREW:
            assert member.get(url).status_code == (403 if name in forbidden else 200), url


def test_a_viewer_changes_nothing_and_crew_neither_judge_nor_delete(make, crew, urls):
    viewer, selection = make.member(Role.VIEWER), {"everything": "on", "mm_per_px": 9}
    for name, actions in {"photo": [*SETTINGS, "retry", "rig"], "survey": ["scale", "run"], "methods": [""]}.items():
        for action in actions:
            assert viewer.post(urls[name][0], {"action": action, **selection}).status_code == 403
    for name, action in [*(("photo", each) for each in DECISIONS), ("survey", "delete"), ("demo", ""), ("models", "")]:
        assert crew.post(urls[name][0], {"action": action, **selection}).status_code == 403
    for name in ("work-order", "assumptions", "plan", "photo-growth", "asset-inventory"):
        assert crew.post(urls[name][0], {"action": "delete"}).status_code == 403
    for name in POSTED_BY_CREW:
        assert viewer.post(urls[name][0]).status_code == 403, name
    for name in POSTED:
        assert crew.post(urls[name][0]).status_code == 403, name
    for noun in ("assets", "sections", "surveys", "photos"):
        url = urls[f"api-{noun}-detail"][0]
        assert viewer.patch(url, {}, content_type="application/json").status_code == 403
        assert crew.delete(url).status_code == 403


def test_the_first_account_link_works_once(client, db):
    link = reverse("first-account", args=[accounts.first_account_token()])
    form = {"username": "first", "password1": "a long password", "password2": "a long password", "network": "N"}
    assert client.post(reverse("first-account", args=["guess"]), form).status_code == 404
    assert client.post(link, form).status_code == 302
    assert client.post(link, form | {"username": "second"}).status_code == 404
    assert User.objects.get().is_superuser


def test_a_manager_invites_new_people_but_cannot_take_over_an_account(make, theirs, client):
    def add(workshop):
        form = {"action": "member", "username": "newcomer", "role": Role.VIEWER}
        return workshop.member(Role.MANAGER).post(reverse("network", args=[workshop.network.pk]), form).context["link"]

    link = add(make)
    assert add(theirs) is None
    client.post(client.get(link).url, {"new_password1": "a long password", "new_password2": "a long password"})
    assert client.get(make.network.get_absolute_url()).status_code == 200
    assert not client.get(link).context["validlink"]
