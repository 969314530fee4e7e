"""From a ranked section to a finished and checked work order."""

import html
import math
import re
from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from inspection import grading
from inspection.editing import review, works
from inspection.editing.assets import save_section
from inspection.models import Asset, Condition, Role, Survey, Treatment, WorkOrder
from inspection.models.conditions import ranked
from inspection.undo import deletion
from tests.inspection.grading.repairing import ago, cracked, finish, listed


def figures(page, name):
    texts = re.findall(rf'data-figure="{name}">(.*?)<', page.content.decode())
    return [[float(n.replace(",", "")) for n in re.findall(r"\d[\d,.]*", html.unescape(text))] for text in texts]


@pytest.mark.parametrize("units", ["metric", "us"])
def test_each_cost_and_score_can_be_redone_from_the_page_alone(make, engineer, units):
    cracked(make, make.asset(importance=3, traffic=24_000), [8] * 14)
    cracked(make, make.asset(length_m=333.3, width_m=6.1, importance=1), [8, 8, 8])
    cracked(make, make.asset("bridge", length_m=31, traffic=5000), [6], mm_per_px=0.1)
    engineer.user.units = units
    engineer.user.save()
    page = engineer.get(reverse("priorities", args=[make.network.pk]))
    rows = list(zip(*(figures(page, name) for name in ("cost", "cost-sum", "score", "score-sum")), strict=True))
    assert len(rows) == 3
    for (cost,), (quantity, unit_cost, fixed), (score,), (*factors, divisor) in rows:
        assert cost == divisor == pytest.approx(quantity * unit_cost + fixed, abs=1)
        assert score == float(f"{math.prod(factors) / cost:.3g}") or score == round(math.prod(factors) / cost)
    scores = [score for _, _, (score,), _ in rows]
    assert scores == sorted(scores, reverse=True)


def test_cracks_are_scaled_up_to_a_pavement_but_not_to_a_bridge_and_sealed_ones_are_left_out(make):
    photo = make.photo(make.survey(day=ago(1)), [3, 3], mm_per_px=2, length_px=400)
    assert Condition.objects.get().priority.subject.quantities["cracks"] == 1.6 * 2800 / 8
    make.edit(photo, review.judge, [1], state="sealed")
    assert Condition.objects.get().priority.subject.quantities["cracks"] == 0.8 * 2800 / 8
    deck = cracked(make, make.asset("bridge"), [6], mm_per_px=0.1, length_px=20_000)
    assert deck.conditions.get().priority.subject.quantities["cracks"] == 2


def test_a_finished_repair_leaves_the_list_shows_in_the_history_and_is_checked(make, engineer):
    section = cracked(make, widths=[8] * 14, days=60)
    (_, name), treatment = listed()[0], Condition.objects.get().priority.work.treatment
    form = {"choice": treatment.id, "assigned_to": "<b>Crew</b>", "due_on": ago(1)}
    engineer.post(reverse("work-order-add", args=[section.pk]), form)
    work = WorkOrder.objects.get()
    assert (work.estimate, work.is_overdue, len(listed())) == (Condition.objects.get().cost, True, 1)
    assert "still open" in engineer.post(reverse("work-order-add", args=[section.pk]), form).text

    engineer.post(work.get_absolute_url(), {"action": "finish", "done_on": ago(20), "cost": "91 000"})
    assert (listed(), WorkOrder.objects.get().cost) == ([], 91_000)
    for page in section, section.asset:
        assert name in engineer.get(page.get_absolute_url()).context["charts"]["index"]["repairs"][0]["label"]
    assert WorkOrder.objects.get().has_helped is None

    later = make.survey(section.asset, ago(5))
    make.photo(later, mm_per_px=2)
    assert (WorkOrder.objects.get().has_helped, listed()) == (True, [])
    make.photo(later, [40] * 20, mm_per_px=2)
    assert (WorkOrder.objects.get().has_helped, len(listed())) == (False, 1)
    assert "No better" in engineer.get(reverse("work-orders", args=[make.network.pk])).text


def test_reopening_or_deleting_a_finished_order_puts_the_section_back(make, engineer):
    work = finish(make, cracked(make), "Mill and overlay")
    engineer.post(work.get_absolute_url(), {"action": "reopen", "done_on": work.done_on, "cost": "500"})
    assert len(listed()) == 1
    works.delete_order(finish(make, work.section, "Rebuild"))
    assert len(listed()) == 1
    with pytest.raises(ValidationError, match="work orders"):
        deletion.delete(work.section.asset)


def test_a_review_or_sealing_leaves_a_hazard_and_a_repair_removes_it(make):
    girder = cracked(make, make.asset("bridge", material="prestressed"), [4], mm_per_px=0.1)
    assert listed() == [(1, "Structural review")]
    finish(make, girder, "Structural review")
    finish(make, girder, "Seal the surface")
    assert [each.tier for each in ranked(Condition.objects.all())] == [1]
    finish(make, girder, "Inject the cracks and overlay")
    assert listed() == []


def test_an_urgent_defect_outlasts_a_repair_of_the_cracks(make):
    section = cracked(make)
    make.edit(section.photos.get(), review.log_defect, kind="pothole", urgent=True)
    finish(make, section, "Mill and overlay")
    assert listed() == [(1, "Make safe")]
    finish(make, section, "Make safe")
    assert listed() == []


def test_a_poor_imported_rating_is_urgent_with_no_photo(make, engineer):
    make.asset("bridge", name="Weak").ratings.create(series="nbi-deck", value=4)
    make.asset("bridge", name="Sound").ratings.create(series="nbi-deck", value=5)
    assert engineer.get(make.network.get_absolute_url()).context["answers"]["rated"]["count"] == 1
    assert [each.name for each in engineer.get(reverse("priorities", args=[make.network.pk])).context["rated"]] == [
        "Weak"
    ]


def test_an_edited_table_ranks_again_in_the_users_units(make):
    cracked(make, widths=[8] * 14)
    manager, row = (
        make.member(Role.MANAGER),
        Treatment.objects.get(pk=Condition.objects.get().priority.work.treatment.id),
    )
    manager.user.units = "us"
    manager.user.save()
    url = reverse("assumption-treatment", args=[row.pk])
    shown = {name: value for name, value in manager.get(url).context["form"].initial.items() if value is not False}
    manager.post(url, shown)
    assert Treatment.objects.get(pk=row.pk).unit_cost == row.unit_cost
    manager.post(url, shown | {"unit_cost": "2", "fixed_cost": "0"})
    assert Condition.objects.get().cost == round(2 * 2800 / 0.3048**2)
    for each in Treatment.objects.all():
        works.delete_treatment(each)
    assert "No treatment in the table suits it" in manager.get(reverse("priorities", args=[make.network.pk])).text


def test_an_old_survey_is_ranked_by_its_forecast_and_again_each_month(make):
    cracked(make, widths=[3], days=15 * 365)
    condition = Condition.objects.get()
    assert (condition.index > 85, condition.priority.index < 55) == (True, True)
    assert condition.priority.work.treatment.name != "Seal the cracks"
    Asset.objects.update(ranked_on=ago(32))
    Condition.objects.update(tier=None)
    grading.catch_up()
    assert len(listed()) == 1


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (2, 1, 0)])
def test_the_trend_is_the_same_in_whatever_order_surveys_arrive(make, order):
    road = make.asset(length_m=4, width_m=2)
    for year in order:
        cracked(make, road, [8] * (1, 3, 7)[year], days=1200 - 365 * year)
    indices = [each.index for each in Condition.objects.order_by("survey__date")]
    current = Condition.objects.get(is_current=True)
    assert current.fall == pytest.approx(indices[1] - indices[2])
    assert current.priority.subject.decay.loss_per_year == pytest.approx((indices[0] - indices[2]) / 2, abs=0.1)


def test_an_older_and_worse_survey_uploaded_late_is_no_deterioration(make):
    cracked(make, road := make.asset(length_m=4, width_m=2), [3], days=30)
    cracked(make, road, [40] * 5, days=400)
    assert Condition.objects.get(is_current=True).fall is None


def test_a_width_that_steps_over_a_limit_within_its_error_is_no_fall(make):
    cracked(make, road := make.asset(length_m=4, width_m=2), [4.95] * 4, days=400)
    cracked(make, road, [5.05] * 4)
    earlier, later = Condition.objects.order_by("survey__date")
    assert (earlier.index - later.index > 10, later.fall) == (True, None)


def test_the_error_band_narrows_as_more_is_seen(make):
    glimpse, whole = (cracked(make, make.asset(length_m=size, width_m=2)).conditions.get() for size in (100, 4))
    assert glimpse.index == whole.index
    assert glimpse.index_low < whole.index_low < whole.index < whole.index_high < glimpse.index_high


def test_the_networks_history_carries_each_section_forward_and_weighs_it_by_area(make, engineer):
    small, large = make.asset(length_m=100), make.asset(length_m=300)
    for asset, year, widths in (small, 2020, [8]), (large, 2021, []), (small, 2023, [8] * 3):
        make.photo(make.survey(asset, date(year, 5, 1)), widths, mm_per_px=2)
    first, _, last = (each.index for each in Condition.objects.order_by("survey__date"))
    (card,) = engineer.get(reverse("history", args=[make.network.pk])).context["cards"]
    years = {year.year: (year.sections, year.index_range[1], year.lengths_m[1]) for year, _ in card["years"]}
    assert years[2020] == pytest.approx((1, first, 2))
    assert years[2021] == years[2022] == pytest.approx((2, first / 4 + 75, 2))
    assert years[timezone.localdate().year - 1] == pytest.approx((2, last / 4 + 75, 6))


def test_the_api_orders_finishes_and_prices(make, engineer):
    section = cracked(make)
    (row,) = engineer.get("/api/v1/priorities/").json()["results"]
    order = {"section": section.pk, "from_treatment": row["outlook"]["work"]["treatment"]["id"]}
    work = engineer.post("/api/v1/work-orders/", order).json()
    assert (work["estimate"], work["treatment"]) == (row["cost"], row["action"])
    url = f"/api/v1/work-orders/{work['id']}/"
    assert engineer.patch(url, {"done_on": ago(-2)}, "application/json").status_code == 400
    assert engineer.patch(url, {"done_on": ago(0)}, "application/json").status_code == 200
    assert engineer.get("/api/v1/priorities/").json()["count"] == 0
    bridge_work = Treatment.objects.filter(kind="bridge").first()
    assert engineer.post("/api/v1/work-orders/", order | {"from_treatment": bridge_work.pk}).status_code == 400
    assert engineer.delete(f"/api/v1/treatments/{bridge_work.pk}/").status_code == 403


def test_a_signed_survey_is_priced_for_the_section_as_it_is_now(make):
    section = cracked(make, widths=[40] * 20)
    Survey.objects.update(is_signed=True)
    section.width_m, section.material = 14, "concrete"
    save_section(section)
    condition = Condition.objects.get()
    work = condition.priority.work
    assert (condition.extent_m2, condition.priority.subject.quantities["section"]) == (2800, 5600)
    assert (work.treatment, work.quantity) in works.choices(section)


def test_a_repair_on_the_day_of_the_survey_is_named_as_the_reason(make, engineer):
    section = finish(make, cracked(make), "Mill and overlay", days=30).section
    assert "repaired since its survey" in engineer.get(section.get_absolute_url()).text


def test_a_fall_that_has_been_repaired_says_so(make, engineer):
    cracked(make, road := make.asset(length_m=4, width_m=2), [3], days=400)
    finish(make, cracked(make, road, [40] * 5), "Rebuild")
    assert "It has been repaired since." in engineer.get(make.network.get_absolute_url()).text


def test_a_sealed_deck_that_stays_in_cs2_has_passed_its_check(make):
    deck = cracked(make, make.asset("bridge"), [6], mm_per_px=0.1, days=400)
    finish(make, deck, "Seal the surface", days=200)
    cracked(make, deck.asset, [6], mm_per_px=0.1)
    work = WorkOrder.objects.get()
    assert (work.before.worst_rank, work.after.worst_rank, work.has_helped) == (2, 2, True)


def test_a_survey_that_could_not_tell_does_not_use_up_the_check(make):
    section = finish(make, cracked(make, days=400), "Rebuild", days=300).section
    make.photo(unsure := make.survey(section.asset, ago(200)), mm_per_px=2)
    make.photo(unsure, [8])
    assert WorkOrder.objects.get().after is None
    cracked(make, section.asset, [])
    assert WorkOrder.objects.get().has_helped


@pytest.mark.parametrize(
    ("typed", "cost"), [("12.500", 12_500), ("1,250,000", 1_250_000), ("1.250,50", 1250.5), ("12,5", 12.5)]
)
def test_an_actual_cost_is_read_as_it_is_written(make, engineer, typed, cost):
    work = finish(make, cracked(make), "Rebuild")
    engineer.post(work.get_absolute_url(), {"done_on": work.done_on, "cost": typed})
    assert WorkOrder.objects.get().cost == cost


def test_the_order_form_presumes_no_treatment_no_quantity_and_no_century(make, engineer):
    url = reverse("work-order-add", args=[make.asset().sections.get().pk])
    page = engineer.get(url)
    (blank, _), (first, _), *_ = page.context["form"].fields["choice"].choices
    assert blank == "" and "Seal the cracks: not measured, so at least 1,000" in page.text
    assert "Check the year" in engineer.post(url, {"choice": first, "due_on": "0027-03-01"}).text


def test_the_ranking_gives_an_index_with_its_error_band_also_for_a_hazard(make, engineer):
    cracked(make, make.asset("runway"), [40] * 3)
    condition = Condition.objects.get()
    low, index, high = map(round, condition.index_range)
    page = engineer.get(reverse("priorities", args=[make.network.pk])).text
    assert (condition.tier, low < index < high) == (1, True)
    assert f"PCI {index} ({low}–{high}) when surveyed" in page and "The widest is 80" in page
