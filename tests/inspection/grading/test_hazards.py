"""A matter of safety, as the ranking, the section's page and a plan each tell it."""

import pytest
from django.urls import reverse
from django.utils import timezone

from inspection.editing import review, works
from inspection.editing.plans import create_plan
from inspection.forms.plans import Need, backlog
from inspection.models import Condition, WorkOrder
from inspection.models.conditions import ranked
from tests.inspection.grading.repairing import ago, cracked, finish, listed

YEAR = timezone.localdate().year


@pytest.fixture
def girder(make):
    return cracked(make, make.asset("bridge", material="prestressed"), [4], mm_per_px=0.1)


def order(make, section, name, **given):
    treatment = next(each for each, _ in works.choices(section) if each.name == name)
    works.order(WorkOrder(section=section, **given), treatment.id, by=make.engineer)


def plan(make, amount=10**7):
    return create_plan(make.network, name="Base", by=None, money={"road": [amount], "bridge": [amount]})


def planned(make):
    return [(line.status, line.treatment) for line in plan(make).lines if line.treatment]


def log_urgent(make, asset, *, days):
    photo = make.photo(make.survey(asset, ago(days)))
    return make.edit(photo, review.log_defect, kind="spall", urgent=True).section


def test_sealing_gains_a_hazard_nothing_and_is_never_listed_as_its_cure(make, girder):
    finish(make, girder, "Structural review")
    finish(make, girder, "Seal the surface")
    assert Condition.objects.get().priority.index == 40
    assert listed() == [(1, "Inject the cracks and overlay")]
    assert planned(make)[-1] == ("safety", "Inject the cracks and overlay")


def test_an_open_order_to_seal_does_not_take_a_hazard_out_of_the_plan(make, girder):
    finish(make, girder, "Structural review", days=20)
    order(make, girder, "Seal the surface")
    assert planned(make)[-1] == ("safety", "Inject the cracks and overlay")


def test_an_urgent_defect_ends_with_the_repair_that_follows_its_review(make):
    deck = cracked(make, make.asset("bridge"), [20], mm_per_px=0.1)
    make.edit(deck.photos.get(), review.log_defect, kind="spall", urgent=True)
    finish(make, deck, "Structural review", days=20)
    assert listed() == [(1, "Inject the cracks and overlay")]
    finish(make, deck, "Inject the cracks and overlay")
    assert listed() == []


def test_a_visit_for_an_urgent_defect_keeps_the_known_cracks(make, engineer):
    section = cracked(make, widths=[40] * 20, days=60)
    (before,), cost = listed(), Condition.objects.get().cost
    log_urgent(make, section.asset, days=30)
    assert listed() == [(1, "Make safe")]
    assert planned(make) == [("safety", "Make safe"), ("chosen", before[1])]
    assert [each.scale for each in plan(make).summary.outlooks] == ["pci"]
    finish(make, section, "Make safe")
    assert (listed(), Condition.objects.get(is_current=True).cost) == ([before], cost)
    assert "Its cracks are as surveyed on" in engineer.get(section.get_absolute_url()).text


def test_an_urgent_defect_alone_is_not_forecast_as_a_perfect_surface(make, engineer):
    section = log_urgent(make, make.asset(), days=30)
    assert (planned(make), plan(make).summary.outlooks) == ([("safety", "Make safe")], [])
    assert "Stand-in index" not in engineer.get(section.get_absolute_url()).text


def test_an_ordinary_order_leaves_the_safety_work_to_be_ordered(make, girder, engineer):
    order(make, girder, "Seal the surface")
    link = f"{reverse('work-order-add', args=[girder.pk])}?treatment="
    assert link in engineer.get(reverse("priorities", args=[make.network.pk])).text
    order(make, girder, "Structural review")
    assert link not in engineer.get(reverse("priorities", args=[make.network.pk])).text


def test_the_work_that_follows_a_safety_work_is_shown_and_budgeted_for(make, girder, engineer):
    overlay = 2800 * 170 + 20_000
    page = engineer.get(reverse("priorities", args=[make.network.pk])).text
    assert f"Inject the cracks and overlay, {overlay:,}" in page
    assert backlog(make.network) == {"bridge": Need(12_000 + overlay, overlay)}
    assert plan(make).summary.spent == 12_000 + overlay


def test_a_safety_order_for_a_far_year_is_late_and_still_paid_for(make, girder):
    order(make, girder, "Structural review", due_on=ago(-9 * 365))
    summary = plan(make, 12_000).summary
    assert (summary.late, summary.spent, summary.spending[-1].committed) == (1, 12_000, 12_000)


def test_short_money_goes_to_the_review_that_the_ranking_lists_first(make, girder):
    large = cracked(make, make.asset("bridge", material="prestressed", width_m=20), [4], mm_per_px=0.1)
    judged = cracked(make, make.asset("bridge", width_m=3), [4], mm_per_px=0.1)
    make.edit(judged.photos.get(), review.judge, [1], judged_rank=4)
    sections = [each.section_id for each in ranked(Condition.objects.all())]
    assert sections == [judged.pk, girder.pk, large.pk]
    paid = [(line.place.section, line.year) for line in plan(make, 12_000).lines if line.status == "safety"]
    assert paid == list(zip(sections, range(YEAR, YEAR + 3), strict=True))
