import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from inspection.editing import plans, works
from inspection.models import Network, Role, WorkOrder
from inspection.models.plans import Plan
from inspection.undo import deletion

YEAR = timezone.localdate().year
CHANGED = "have changed since"


@pytest.fixture
def section(make):
    road = make.asset(name="<b>Mill Road</b>")
    make.photo(make.survey(road, timezone.localdate()), [20], section=road.sections.get(), mm_per_px=1)
    make.asset(name="Never seen")
    return road.sections.get()


@pytest.fixture
def manager(make):
    return make.member(Role.MANAGER)


@pytest.fixture
def plan(make, section):
    return plans.create_plan(make.network, name="Base", by=None, money={"road": [10**6, 0, 10**6]})


def work_of(plan):
    return Plan.objects.get(pk=plan.pk).lines[0]


def test_the_form_takes_grouped_amounts_and_repeats_them(make, section, manager):
    given = {"name": "Base", "road_0": "1,250,000", "road_2": "0", "road_3": "40 000"}
    text = manager.post(reverse("plan-add", args=[make.network.pk]), given, follow=True).text
    plan, work = Plan.objects.get(), section.conditions.get().priority.work
    assert plan.money == {"road": [1_250_000, 1_250_000, 0, 40_000, 40_000]}
    assert (work_of(plan).cost, work_of(plan).year) == (work.cost, YEAR)
    assert f"{reverse('work-order-add', args=[section.pk])}?treatment={work.treatment.id}" in text
    assert "Never seen" in text and "&lt;b&gt;Mill Road" in text and "<b>Mill" not in text


def test_a_force_beyond_the_money_is_refused_and_changes_nothing(plan, section, manager):
    given = {"section": section.pk, "action": "force", "year": YEAR + 1}
    assert f"more than {YEAR + 1} has left" in manager.post(plan.get_absolute_url(), given, follow=True).text
    assert (Plan.objects.get().decided, work_of(plan).year) == ([], YEAR)


def test_an_order_outdates_a_plan_and_keeps_its_money_once_finished(make, plan, section, manager):
    Network.changed(make.network.pk)
    assert CHANGED not in manager.get(plan.get_absolute_url()).text
    order = WorkOrder(section=section)
    works.order(order, work_of(plan).treatment_id, by=manager.user)
    assert CHANGED in manager.get(plan.get_absolute_url()).text and work_of(plan).status == "chosen"
    assert CHANGED not in manager.post(plan.get_absolute_url(), {"action": "again"}, follow=True).text
    assert work_of(plan).status == "ordered"
    order.done_on, order.cost = timezone.localdate(), 777
    works.save_order(order, by=manager.user)
    assert plans.change_plan(Plan.objects.get(), by=None).summary.spent == 777


def test_a_plan_outlives_its_assets_and_goes_with_its_network(make, plan, section, manager):
    deletion.delete(section.asset)
    text = manager.get(plan.get_absolute_url()).text
    assert (
        "Mill Road" in text and CHANGED in text and reverse("section", args=[work_of(plan).place.section]) not in text
    )
    deletion.delete(make.network)
    assert not Plan.objects.exists()


def test_a_change_does_not_overwrite_one_made_meanwhile(plan, section):
    plans.decide(Plan.objects.get(), by=None, section=section.pk, action="exclude")
    with pytest.raises(ValidationError, match="Someone else"):
        plans.change_plan(plan, by=None)


def test_members_see_and_only_managers_change(plan, engineer, theirs):
    url, api, stranger = plan.get_absolute_url(), f"/api/v1/plans/{plan.pk}/", theirs.member(Role.MANAGER)
    assert [client.get(at).status_code for client in (engineer, stranger) for at in (url, api)] == [200, 200, 404, 404]
    posts = url, f"{url}edit/", reverse("plan-add", args=[plan.network_id]), f"{api}again/", f"{api}copy/"
    assert {engineer.post(at).status_code for at in posts} | {engineer.delete(api).status_code} == {403}
    given = {"network": plan.network_id, "name": "Mine", "money": {}}
    assert engineer.post("/api/v1/plans/", given, "application/json").status_code == 403


def test_the_api_makes_changes_and_lists_a_plan(make, section, manager):
    def send(method, path, **given):
        return getattr(manager, method)(f"/api/v1/plans/{path}", given, "application/json")

    assert send("post", "", network=make.network.pk, name="A", money={"road": [-1]}).status_code == 400
    key = send("post", "", network=make.network.pk, name="A", money={"road": [0]}).json()["id"]
    assert send("patch", f"{key}/", money={"road": [10**6]}).json()["summary"]["works"] == 1
    assert send("post", f"{key}/decide/", section=section.pk, action="defer").status_code == 200
    (work,) = manager.get(f"/api/v1/plans/{key}/works/").json()["results"]
    assert (work["section"], work["year"]) == (section.pk, YEAR + 1)
    assert send("post", f"{key}/copy/").json()["decisions"][0]["year"] == YEAR + 1


def test_every_change_to_a_plan_reaches_open_pages_and_outdates_no_plan(make, plan, section):
    changes = (
        lambda: plans.copy_plan(Plan.objects.get()),
        lambda: plans.change_plan(plan, by=None, name="Renamed"),
        lambda: plans.decide(plan, by=None, section=section.pk, action="exclude"),
        lambda: plans.delete_plan(plan),
    )
    for change in changes:
        before = Network.objects.get().revision
        change()
        assert {before + 1} == {
            Network.objects.get().revision,
            *Plan.objects.values_list("network_revision", flat=True),
        }


def test_a_new_currency_outdates_a_plan(make, plan, manager):
    manager.post(reverse("assumptions", args=[make.network.pk]), {"currency": "EUR"})
    assert CHANGED in manager.get(plan.get_absolute_url()).text


def test_money_for_a_kind_of_asset_that_is_newer_than_the_plan_is_kept(make, plan, manager):
    make.asset("bridge")
    given = {"name": "Base", "road_0": 10**6, "road_1": 0, "road_2": 10**6, "bridge_0": "50,000"}
    manager.post(reverse("plan-edit", args=[plan.pk]), given)
    assert Plan.objects.get().money["bridge"] == [50_000] * 5


def test_a_plan_says_why_it_leaves_money_unspent(make, section, manager):
    plan = plans.create_plan(make.network, name="Thin", by=None, money={"road": [900]})
    assert "1 work costs more than any one year" in manager.get(plan.get_absolute_url()).text
