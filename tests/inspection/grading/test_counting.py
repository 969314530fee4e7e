"""Each crack counts once, in its sample unit, slab or square foot."""

from datetime import date

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from detection.synthetic import Site, render_site, to_jpeg
from detection.synthetic.views import overlapping_views
from inspection import grading
from inspection.editing import assets, photos, review, runs, scales, signing
from inspection.editing.assets import save_section, save_survey
from inspection.jobs import runner
from inspection.models import Asset, Matching, Photo, Section
from inspection.undo import deletion
from inspection.views import worksheets


def figures(survey):
    runner.work("cpu")
    runner.sweep()
    runner.work("cpu")
    condition = survey.conditions.get()
    return sum(booking["length_m"] for booking in condition.bookings), condition.seen_m2


def test_nine_overlapping_photos_give_what_one_does_and_a_deleted_one_hands_its_part_on(make):
    image = render_site(Site("road_asphalt", "mixed", 3, 1200, 1000, worst_width_mm=12), age=1, visit=0).image
    whole, tiled = make.survey(), make.survey()
    make.upload(whole, content=to_jpeg(image), mm_per_px=2.5)
    for view, _ in overlapping_views(np.random.default_rng(0), image, 0.55, shake=0.3):
        make.upload(tiled, content=to_jpeg(view), mm_per_px=2.5)
    assert figures(tiled) == pytest.approx(figures(whole), rel=0.05)
    deletion.delete(tiled.photos.all()[4])
    assert figures(tiled) == pytest.approx(figures(whole), rel=0.05)


def test_photos_on_one_spot_that_cannot_be_matched_wait_for_the_engineers_choice(make, engineer):
    survey = make.survey()
    first, second = (make.place(make.photo(survey, [2], mm_per_px=2), station_m) for station_m in (10, 10.5))
    for photo in first, second:
        make.edit(photo, review.mark_reviewed)
    assert figures(survey) == (4, 16)
    assert (survey.conditions.get().gap, survey.conditions.get().band) == ("clash", "unknown")
    assert "may overlap another" in engineer.get(survey.get_absolute_url()).text
    engineer.post(
        second.get_absolute_url(), {"action": "overlap", "overlapping": "out", "step": Photo.objects.last().step}
    )
    assert figures(survey) == (2, 8)
    signing.sign(survey, by=make.engineer)


def test_a_sections_pci_is_the_mean_of_its_sample_units_and_follows_a_hand_picked_one(make, engineer):
    survey = make.survey(make.asset(length_m=450, width_m=7.5))
    make.place(make.photo(survey, [10], mm_per_px=2), 10)
    make.place(make.photo(survey, mm_per_px=2), 40)
    condition = survey.conditions.get()
    (cracked, worse), (sound, better) = condition.average.ratings
    assert [(unit["start_m"], unit["end_m"]) for unit in (cracked, sound)] == [(0, 30), (30, 60)]
    assert (better.index, condition.index) == (100, pytest.approx((worse.index + 100) / 2))
    page = engineer.post(condition.get_absolute_url(), {"unit": 1, "additional": "on"}, follow=True)
    assert survey.conditions.get().index == pytest.approx(100 - (100 - worse.index) * 8 / 3375)
    for figure in (worse.index, worse.lines[0].cost):
        assert f"{figure:.1f}" in page.text


def test_concrete_gets_a_pci_once_its_slabs_are_confirmed_and_its_cracked_photos_placed(make):
    survey = make.survey(make.asset(material="concrete", width_m=8))
    photo = make.photo(survey, [5], mm_per_px=4, size=(2000, 2000), lines=[[[100, 300], [900, 300]]])
    photo.section.slab_length_m = photo.section.slab_width_m = 4
    assets.save_section(photo.section)
    assert survey.conditions.values_list("index", "grade").get() == (None, "Medium")
    make.place(photo, 12)
    ((unit, rating),) = survey.conditions.get().average.ratings
    assert (unit["slabs"], rating.lines[0].density_pct) == (4, 25)
    assert [(cell["row"], cell["column"]) for cell in Photo.objects.get().cells if cell["cracks"]] == [(3, 0)]


def test_a_decks_states_add_up_to_the_deck(make):
    survey = make.survey(make.asset("bridge", length_m=20, width_m=10))
    make.photo(survey, [5], mm_per_px=1, lines=[[[1010, 510], [1290, 510]]])
    states = survey.conditions.get().states
    assert (states["amounts"], states["not_seen"]) == (pytest.approx([2 - 0.0929, 0, 0.0929, 0], abs=1e-4), 198)


def test_the_roads_outline_bounds_the_cracks_and_the_area_and_an_engineers_stands(make):
    photo = make.photo(make.survey(), [4, 4], mm_per_px=2, lines=[[[10, 0], [10, 900]], [[1500, 0], [1500, 900]]])
    left_half = [[-0.5, -0.5], [999.5, -0.5], [999.5, 999.5], [-0.5, 999.5]]
    make.edit(photo, review.set_outline, left_half)
    runs.request(Photo.objects.all(), "road")
    assert figures(photo.survey) == pytest.approx((1.8, 4))
    assert photo.analyses.get(method="road").state == "done"


def test_the_network_map_shows_a_past_survey_and_no_later_one(make, engineer):
    bridge = make.asset("bridge", geometry={"type": "Point", "coordinates": [8, 50]})
    for year, width in (2020, 1), (2024, 30):
        make.photo(make.survey(bridge, date(year, 5, 1)), [width], mm_per_px=0.1)

    def band(day):
        places = engineer.get(reverse("places", args=[make.network.pk]), {"on": day}).json()
        return places["features"][0]["properties"]["band"]

    assert [band(day) for day in ("2019-01-01", "2023-01-01", "2024-05-01", "")] == ["unknown", "good", "poor", "poor"]
    later, earlier = bridge.surveys.all()
    save_survey(later, day=date(2018, 5, 1))
    assert [band(day) for day in ("2019-01-01", "2023-01-01", "9999-12-31")] == ["poor", "good", "good"]
    deletion.delete(earlier)
    assert band("2023-01-01") == "poor"
    deletion.delete(later)
    make.photo(make.survey(bridge), [1], mm_per_px=0.1)
    assert band("2025-01-01") == "good"
    save_section(Section(asset=bridge, name="Never seen", length_m=5, width_m=5))
    assert band("2025-01-01") == "unknown"


def test_an_asset_whose_survey_cannot_be_graded_does_not_stay_green(make, monkeypatch):
    bridge = make.asset("bridge")
    make.photo(survey := make.survey(bridge), [1], mm_per_px=0.1)
    assert Asset.objects.get().band == "good"
    monkeypatch.setattr(grading.survey_totals, "work_out", lambda survey: 1 / 0)
    save_survey(survey, day=survey.date)
    assert Asset.objects.values_list("band", "gap").get() == ("unknown", "failed")


def test_a_long_sections_worksheet_opens_at_its_worst_unit_and_pages_through_the_rest(make, engineer, monkeypatch):
    monkeypatch.setattr(worksheets, "UNITS_PER_PAGE", 2)
    survey = make.survey(make.asset(length_m=200))
    for station_m, width_px in (10, 2), (50, 2), (110, 50):
        make.place(make.photo(survey, [width_px], mm_per_px=2), station_m)
    url = survey.conditions.get().get_absolute_url()
    worst, rest = engineer.get(url), engineer.get(url, {"units": 1})
    assert [[unit["number"] for unit, _ in each.context["units"]] for each in (worst, rest)] == [[4], [1, 2]]
    assert 'href="?units=1"' in worst.text


def driven(make, stations_m):
    """The gap and the crack length of a forward-looking rig's frames, half a metre apart by its profile."""
    survey = make.survey()
    for station_m in stations_m:
        frame = make.photo(survey, [8], lines=[[[1000, 500], [1000, 999]]])
        Photo.objects.filter(pk=frame.pk).update(**scales.from_camera(frame, 1.5, 50, 50) | {"spacing_m": 0.5})
        make.place(frame, station_m)
    return round(figures(survey)[0], 1), survey.conditions.get().gap


@pytest.mark.parametrize(
    ("stations_m", "expected"),
    [
        ([10, 10.5, 11, 11.5, 12], (2.5, "")),
        ([10, 10, 11, 11, 12], (2.5, "")),
        ([10, 10.5, 10.5, 10.5, 11], (1.5, "")),
        ([10, 10.5, 11, 11.5, 12, 12.5] * 2, (6, "clash")),
    ],
    ids=["steady", "two frames a fix", "standing", "driven twice"],
)
def test_a_rigs_frames_count_the_lane_once(make, stations_m, expected):
    assert driven(make, stations_m) == expected


def test_a_blurred_photo_does_not_hide_that_it_may_overlap(make):
    survey = make.survey()
    for quality in "ok", "blurred":
        make.place(make.photo(survey, [20], mm_per_px=2, quality=quality), 50)
    figures(survey)
    assert survey.conditions.get().gap == "clash"


def test_a_section_whose_photos_are_all_left_out_is_not_seen(make):
    survey = make.survey(road := make.asset(length_m=1000))
    for section in road.sections.all():
        last = make.photo(survey, section=section, mm_per_px=2)
    photos.change(Photo.objects.filter(pk=last.pk), overlapping="out")
    road.refresh_from_db()
    assert (road.band, road.gap) == ("unknown", "unseen")


def test_a_hand_picked_unit_stays_at_its_station_when_the_units_are_resized(make):
    photo = make.place(make.photo(make.survey(), [40], mm_per_px=2), 50)
    signing.mark_unit(photo.survey, photo.section, 2, additional=True)
    photo.section.unit_length_m = 60
    assets.save_section(photo.section)
    assert [(unit["number"], unit["additional"]) for unit in photo.survey.conditions.get().units] == [(1, True)]


def test_a_photo_that_cannot_be_graded_fails_alone(make):
    broken, fine = (make.photo(make.survey(), [2], mm_per_px=2) for _ in range(2))
    Photo.objects.filter(pk=broken.pk).update(homography=[[0] * 3] * 3)
    photos.change(Photo.objects.all(), mm_per_px=3)
    assert [photo.survey.conditions.get().gap for photo in (broken, fine)] == ["failed", ""]


def test_a_failed_matching_is_tried_again(make):
    survey = make.survey()
    make.photo(survey), make.photo(survey)
    Matching.objects.update(state="failed", finished_at=timezone.now() - runner.RETRY_MATCHING_AFTER)
    runner.sweep()
    runner.work("cpu")
    survey.refresh_from_db()
    assert signing.unsettled(survey) == ""
