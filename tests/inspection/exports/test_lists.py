import html
import re
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from inspection.editing import assets, plans, review, signing, works
from inspection.exports import scope
from inspection.models import Network, Photo, Survey, WorkOrder
from inspection.models.growth import Comparison

DOWN = [[[100, 0], [100, 999]], [[500, 0], [500, 999]], [[900, 0], [900, 999]]]


def column(rows, heading):
    return [row[heading] for row in rows]


def total(rows, heading):
    return sum(float(row[heading] or 0) for row in rows)


def test_the_menu_on_a_list_keeps_its_filter_and_order_and_covers_every_page(make, reader, monkeypatch):
    monkeypatch.setattr(scope, "BATCH", 7)
    names = [make.asset(name=f"Road {number * 7 % 55:02}").name for number in range(55)]
    make.asset("bridge", name="Road bridge")
    page = reader.client.get(reverse("assets", args=[make.network.pk]), {"kind": "road", "sort": "-name", "page": 2})
    (url,) = re.findall(r'href="([^"]+\.csv[^"]*)"', page.text)
    lines = reader.client.get(html.unescape(url)).getvalue().decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == sorted(names, reverse=True)


def test_only_what_counts_is_listed_and_every_list_adds_up_to_the_same_length(make, reader):
    survey = make.survey()
    photo = make.photo(survey, [2, 8, 3], mm_per_px=2, lines=DOWN)
    make.edit(photo, review.rule, [3], is_crack=False)
    make.edit(photo, review.exclude, [[400, -1], [600, -1], [600, 500], [400, 500]])
    cracks = reader.rows(survey, "cracks")
    assert [(row["Crack number"], row["Severity"], row["Mean width (mm)"]) for row in cracks] == [
        ("1", "Low", "4.0"),
        ("2", "Medium", "16.0"),
    ]
    assert total(cracks, "Length (m)") == pytest.approx(3, abs=0.02)
    for name in "photos", "sections", "conditions", "quantities":
        assert total(reader.rows(survey, name), "Crack length (m)") == pytest.approx(total(cracks, "Length (m)"), 1e-3)
    assert float(reader.rows(make.network, "history")[0]["Level 2 cracks (m)"]) == pytest.approx(1, abs=0.02)


def test_a_crack_that_two_surveys_saw_is_listed_once_unless_both_are_asked_for(make, reader):
    asset = make.asset()
    for year, width_px in (2024, 3), (2022, 2):
        make.photo(make.survey(asset, date(year, 5, 1)), [width_px], mm_per_px=2)
    make.photo(make.survey(asset, date(2025, 5, 1)), quality="blurred", mm_per_px=2)
    for record in make.network, asset, asset.sections.get():
        assert column(reader.rows(record, "cracks"), "Mean width (mm)") == ["6.0"]
    assert column(reader.rows(asset, "cracks", surveys="all"), "Survey date") == ["2022-05-01", "2024-05-01"]
    assert column(reader.rows(asset, "conditions"), "Section stands at this survey") == ["No", "Yes", "No"]


def test_a_surveys_cracks_are_listed_before_its_conditions_are_worked_out(make, reader):
    survey = make.photo(make.survey(), [2], mm_per_px=2).survey
    survey.conditions.all().delete()
    assert len(reader.rows(survey, "cracks")) == 1


def test_an_unscaled_crack_has_pixels_and_no_millimetres_in_any_list(make, reader):
    survey = make.survey()
    make.photo(survey, [4])
    for name in "cracks", "photos", "conditions", "sections":
        (row,) = reader.rows(make.network, name)
        measures = [value for key, value in row.items() if re.search(r"(crack|width|length).*\(m", key, re.IGNORECASE)]
        assert set(measures) - {"7.0"} == {""}, name
        assert "no scale" in row.values()
    (crack,) = reader.rows(survey, "cracks")
    assert (crack["Length (px)"], crack["Severity"]) == ("1000.0", "")


def test_rows_say_their_standard_their_scale_and_whether_they_are_signed(make, reader):
    survey = make.survey()
    make.edit(make.photo(survey, [50], mm_per_px=2), review.mark_reviewed)
    names = "cracks", "photos", "sections", "conditions", "quantities", "priorities"
    for status, unsigned in ("Provisional", "1"), ("Signed off", "0"):
        for name in names:
            (row,) = reader.rows(make.network, name)
            assert (row["Status"], "D6433" in row["Standard"], "typed" in row.values()) == (status, True, True), name
        assert column(reader.rows(make.network, "assets"), "Status") == [status]
        assert reader.rows(make.network, "history")[0]["Sections still provisional"] == unsigned
        if status == "Provisional":
            signing.sign(Survey.objects.get(), by=make.engineer)
    (row,) = reader.rows(make.network, "surveys")
    assert (row["Signed by"], row["Photos"], row["Area seen (m²)"]) == (make.engineer.username, "1", "8.0")


def test_pages_give_the_readers_units_and_the_api_metric_ones(make, reader):
    survey = make.survey()
    make.photo(survey, [12.7], mm_per_px=2, length_px=1524)
    reader.prefer_us_units()
    (crack,) = reader.rows(survey, "cracks")
    assert (crack["Length (ft)"], crack["Mean width (in)"]) == ("10.0", "1.0")
    assert reader.rows(survey, "quantities")[0].items() >= {"Quantity": "10.0", "Unit": "ft"}.items()
    text = reader.client.get(f"/api/v1/exports/surveys/{survey.pk}/cracks/").getvalue().decode()
    assert "Length (m)" in text and ",3.048,25.4," in text and "width 25.4 mm" in text


@pytest.mark.parametrize("is_us", [False, True])
def test_a_cost_and_a_score_can_be_redone_from_the_files(make, reader, is_us):
    photo = make.photo(make.survey(), [50], mm_per_px=2)
    if is_us:
        reader.prefer_us_units()
    (work,) = reader.rows(make.network, "priorities")
    (treatment,) = (
        row
        for row in reader.rows(make.network, "treatments")
        if (row["Treatment"], row["Kind of asset"]) == (work["Work"], "Road segment") and row["Material"] != "Concrete"
    )
    cost = float(work["Quantity"]) * float(treatment["Unit cost (USD)"]) + float(treatment["Fixed cost (USD)"])
    assert (work["Unit"], float(work["Cost (USD)"])) == (treatment["Per"], pytest.approx(cost, abs=1))
    area, unit = (2800 / 0.3048**2, "ft²") if is_us else (2800, "m²")
    score = int(work["Gain (points)"]) * int(work["Lasts (years)"]) * area / cost
    assert float(work[f"Score (point-years × {unit}/USD)"]) == pytest.approx(score, rel=1e-3)

    chosen = photo.section.conditions.get().priority.work.treatment.id
    works.order(WorkOrder(section=photo.section, due_on=date(2020, 1, 1)), chosen, by=make.engineer)
    (order,) = reader.rows(make.network, "work-orders", state="overdue", sort="-estimate")
    assert (order["Estimate (USD)"], order["Actual cost (USD)"]) == (work["Cost (USD)"], "")
    assert reader.rows(make.network, "work-orders", state="checked") == []


def test_concrete_is_counted_in_slabs_once_it_has_a_grid_and_a_deck_by_state(make, reader):
    survey = make.survey(make.asset(material="concrete", width_m=8))
    photo = make.place(make.photo(survey, [5], mm_per_px=4, size=(2000, 2000), lines=[[[100, 300], [900, 300]]]), 12)
    assert column(reader.rows(survey, "quantities"), "Quantity") == [""]
    photo.section.slab_length_m = photo.section.slab_width_m = 4
    assets.save_section(photo.section)
    (row,) = reader.rows(survey, "quantities")
    assert (row["Quantity"], row["Unit"], row["Crack length (m)"]) == ("1.0", "slabs", "3.2")

    deck = make.survey(make.asset("bridge", length_m=10, width_m=5))
    make.photo(deck, [5], mm_per_px=0.1, lines=DOWN[:1])
    (row,) = reader.rows(deck, "conditions")
    amounts = [float(value) for key, value in row.items() if re.match("Element (in|not)", key)]
    assert (sum(amounts), row["Element unit"], amounts[1] > 0) == (pytest.approx(50, abs=1e-3), "m²", True)


def test_the_tray_the_queue_and_what_got_worse_list_what_their_pages_do(make, reader):
    asset = make.asset()
    make.photo(make.survey(asset, date(2022, 5, 1)), mm_per_px=2)
    severe = make.photo(make.survey(asset), [50, 50], mm_per_px=2)
    loose = make.photo(None, [2])
    assert column(reader.rows(make.network, "unfiled"), "Photo id") == [str(loose.pk)]
    assert column(reader.rows(make.network, "photos", show="cracked", sort="worst"), "Cracks") == ["2", "1"]
    assert column(reader.rows(make.network, "review-queue"), "Photo id")[0] == str(severe.pk)
    assert column(reader.rows(make.network, "review-queue", why=3), "Reason") == ["Nothing flagged."]
    (worse,) = reader.rows(make.network, "worse")
    assert int(worse["Fall of the index (points)"]) == round(severe.survey.conditions.get().fall)
    assert reader.rows(make.network, "worse", q="elsewhere") == []


def test_growth_lists_each_crack_once_and_only_the_change_that_the_page_shows(make, reader):
    asset = make.asset()
    before, after = (make.photo(make.survey(asset, date(year, 5, 1)), [2], mm_per_px=2) for year in (2022, 2024))
    facts = {"survey": after.survey, "earlier": before, "outcome": "compared", "counts": {"grown": 1, "unchanged": 1}}
    comparison, _ = Comparison.objects.update_or_create(network=make.network, photo=after, defaults=facts)
    for change, is_counted in ("grown", True), ("grown", False), ("unchanged", True):
        lines = {"numbers": [1], "sources": [], "lines": [], "earlier_lines": [], "added_px": 150, "added_mm": 300}
        comparison.changes.create(earlier=before, change=change, is_counted=is_counted, **lines)
    rows = reader.rows(after.survey, "growth")
    assert [(row["Change"], row["Longer by at least (m)"]) for row in rows] == [("Grown", "0.3"), ("Unchanged", "")]
    assert column(reader.rows(after.survey, "growth", show="grown"), "Earlier survey") == ["2022-05-01"]
    assert column(reader.rows(after.survey, "comparisons"), "Grown") == ["1"]


def test_a_plans_works_add_up_to_what_it_spends_in_the_currency_that_it_was_made_in(make, reader):
    for name, length_m in ("Short", 200), ("Long", 400):
        make.photo(make.survey(make.asset(name=name, length_m=length_m), date.today()), [20], mm_per_px=1)
    make.asset(name="Never seen")
    plan = plans.create_plan(make.network, name="Base", by=None, money={"road": [10**7]})
    Network.objects.update(currency="EUR")
    rows = reader.rows(plan, "works", sort="-cost")
    assert (column(rows, "Asset"), total(rows, "Cost (USD)")) == (["Long", "Short"], plan.summary.spent)
    assert column(reader.rows(plan, "works", sort="cost"), "Asset") == ["Short", "Long"]
    (row,) = reader.rows(plan, "works", show="left_out")
    assert (row["Asset"], row["Funded"], row["Cost (USD)"], row["Why"]) == ("Never seen", "No", "", "Not surveyed")
    assert reader.client.get(f"/api/v1/exports/plans/{plan.pk}/works/", {"year": 1999}).status_code == 404


def test_what_came_with_an_inventory_goes_out_with_its_doubts(make, reader):
    bridge = make.asset("bridge", remarks={"width_m": "It is the roadway's."})
    bridge.ratings.create(series="nbi-deck", day=date(2017, 7, 1), precision="month", value=4)
    (row,) = reader.rows(make.network, "ratings")
    assert list(row.values())[3:] == ["NBI deck", "4.0", "9", "2017-07-01", "month"]
    assert column(reader.rows(make.network, "assets"), "Remarks from its import") == ["It is the roadway's."]


def test_nothing_of_another_network_or_asset_is_in_a_list(make, theirs, reader):
    ours = make.asset(name="Kept")
    for workshop, asset in (theirs, theirs.asset(name="Foreign")), (make, make.asset(name="Other")), (make, ours):
        workshop.photo(workshop.survey(asset), [50], mm_per_px=2)
    for name in "sections", "surveys", "photos", "cracks", "conditions", "quantities":
        assert sorted(column(reader.rows(make.network, name), "Asset")) == ["Kept", "Other"]
        assert column(reader.rows(ours, name), "Asset") == ["Kept"]
    assert reader.get(theirs.network, "cracks.csv").status_code == 404


@pytest.mark.parametrize(
    "name", ["assets", "sections", "surveys", "photos", "quantities", "priorities", "review-queue"]
)
def test_more_rows_take_no_more_queries(make, reader, name):
    counts = []
    for _ in range(2):
        make.photo(make.survey(), [50], mm_per_px=2)
        with CaptureQueriesContext(connection) as queries:
            assert len(reader.rows(make.network, name)) == Photo.objects.count()
        counts.append(len(queries))
    assert counts[0] == counts[1]
