"""Walks the URL table, so that a new route cannot be left out."""

import re

import pytest
from django.urls import reverse

from benchmarks.routes import address, routes
from inspection import accounts
from inspection.models import Role, User
from inspection.views.photo_actions import DECISIONS, SETTINGS

ADMINISTRATOR = Role.MANAGER + 1


def by_name(table):
    return {name: role for role, names in table.items() for name in names.split()}


OPEN = {"health", "sign-in", "sign-out", "first-account", "invitation", "password-reset"}
OWN = {"home", "api-tokens-detail", "api-uploads-detail"}  # each person's own, whatever their role
OPENED_BY = by_name(  # all other routes, but those below, by a viewer
    {
        Role.CREW: "survey-add survey-edit field field-manifest field-assets field-visit field-earlier",
        Role.ENGINEER: """asset-add asset-edit asset-delete section-add section-edit section-delete survey-delete
            photo-delete work-order-add asset-import asset-inventory schedule-add schedule-edit deletions deletion
            api-deletions-detail api-inventories-detail api-inventories-lines""",
        Role.MANAGER: """network network-delete plan-add plan-edit api-members-detail assumption-edit
            assumption-treatment assumption-treatment-add trail api-trail-detail""",
        ADMINISTRATOR: """network-add accounts server-trail operations api-operations-list api-failed-jobs-list
            api-accounts-detail""",
    }
)
ONLY_POSTED_BY = by_name(
    {
        Role.VIEWER: "report-ask api-photos-score api-batches-folder",  # the last names its network in its body
        Role.CREW: """api-photos-edit api-photos-file api-batches-send api-batches-go-on api-batches-answer
            api-batches-cancel""",
        Role.ENGINEER: """version sign-off api-photos-review api-versions-promote api-versions-roll-back
            api-surveys-accept-rest api-surveys-sign api-surveys-revise api-surveys-mark-unit api-photos-overrule
            api-inventories-carry-out api-inventories-remap asset-inventory-import asset-inventory-discard
            schedule-start schedule-offer api-schedules-start api-reanalyses-pause api-reanalyses-resume
            api-reanalyses-cancel api-offers-take api-offers-decline api-deletions-undo""",
        Role.MANAGER: "member-remove api-plans-again api-plans-copy api-plans-decide",
        ADMINISTRATOR: """demo api-failed-jobs-retry api-accounts-deactivate api-accounts-activate api-accounts-unlock
            api-accounts-link""",
    }
)


@pytest.fixture
def urls(records):
    return {name: (address(route, records), "pk>" in route) for name, route in routes() if name not in OPEN}


def test_every_list_of_records_is_narrowed_by_network(make, theirs, urls, admin_client):
    narrowed = 0
    for name, (url, _) in urls.items():
        if name.endswith("-list") and not re.search("networks|standards|accounts|operations|failed-jobs|tokens", name):
            whole, ours, others = (
                admin_client.get(f"{url}{'&' if '?' in url else '?'}network={pk}").json()["count"]
                for pk in ("", make.network.pk, theirs.network.pk)
            )
            assert ours + others <= whole, url
            narrowed += ours > others
    assert narrowed > 20


def test_a_stranger_is_sent_to_sign_in_or_refused_everywhere(client, urls):
    for url, _ in urls.values():
        for response in (client.get(url), client.post(url)):
            assert response.status_code == 401 or response.url.startswith("/sign-in/"), url
    assert client.get("/healthz")["Content-Type"].startswith("text/plain")


def test_a_manager_of_another_network_finds_nothing(theirs, urls):
    outsider = theirs.member(Role.MANAGER)
    for name, (url, is_record) in urls.items():
        if is_record:
            statuses = {getattr(outsider, method)(url).status_code for method in ("get", "post", "patch", "delete")}
            assert statuses - {405} == {404}, url
        elif name.endswith("-list") and name not in ("api-networks-list", "api-standards-list", *OPENED_BY):
            assert {row.get("network") for row in outsider.get(url).json()["results"]} <= {theirs.network.pk}, url


def test_each_role_opens_its_own_pages_and_no_more(make, urls):
    wrong = []
    for role in Role:
        member = make.member(role)
        for name, (url, _) in urls.items():
            refusal = 404 if name.startswith("api-accounts") else 403
            if role < ONLY_POSTED_BY.get(name, 0):
                wrong += [(role, name, status) for status in {member.post(url).status_code} - {refusal}]
            elif name not in OWN | ONLY_POSTED_BY.keys():
                expected = refusal if role < OPENED_BY.get(name, 0) else 200
                wrong += [(role, name, status) for status in {member.get(url).status_code} - {expected}]
    assert wrong == []


def test_a_viewer_changes_nothing_and_crew_neither_judge_nor_delete(make, crew, urls):
    viewer, selection = make.member(Role.VIEWER), {"everything": "on", "mm_per_px": 9}
    for name, actions in {"photo": [*SETTINGS, "retry", "rig"], "survey": ["scale", "run"], "methods": [""]}.items():
        for action in actions:
            assert viewer.post(urls[name][0], {"action": action, **selection}).status_code == 403
    for name, action in [*(("photo", each) for each in DECISIONS), ("survey", "delete"), ("demo", ""), ("models", "")]:
        assert crew.post(urls[name][0], {"action": action, **selection}).status_code == 403
    for name in ("work-order", "assumptions", "plan", "photo-growth", "asset-inventory", "schedule-run"):
        assert crew.post(urls[name][0], {"action": "delete"}).status_code == 403
    assert viewer.post(urls["batch"][0], {"action": "cancel"}).status_code == 403
    for name, (url, _) in urls.items():
        if name.endswith("-detail") and name not in OWN:
            assert {viewer.patch(url).status_code, crew.delete(url).status_code} <= {403, 405}, name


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
