"""What a survey's page says of its figures, and the next step that it offers."""

import pytest
from django.utils.html import strip_tags

from inspection.editing import placing, review, signing
from inspection.editing.assets import save_section
from inspection.lists.history import Visit
from inspection.models import Photo

NORTHWARD = {"type": "LineString", "coordinates": [[10, 50], [10, 50.0036]]}


def said(client, record):
    return " ".join(strip_tags(client.get(record.get_absolute_url()).text).split())


def visit_of(survey):
    return Visit(survey, list(survey.conditions.all()))


@pytest.mark.parametrize(
    ("geometry", "near", "far"),
    [
        (NORTHWARD, (50.01, 10.01), (50.002, 10.02)),
        ({"type": "Point", "coordinates": [10, 50]}, (49.989, 10), (49.98, 10)),
        ({"type": "Point", "coordinates": [179.9999, -16]}, (-16, -179.9999), (-17, 179.9999)),
    ],
)
def test_a_photo_taken_far_from_the_asset_is_named_and_can_be_unfiled(make, crew, geometry, near, far):
    survey = make.survey(make.asset(geometry=geometry))
    kept = [make.photo(survey, camera={"position": near}), make.photo(survey)]
    stray = make.photo(survey, camera={"position": far})
    assert "1 photo was taken far from this asset" in said(crew, survey)
    assert ["taken far from" in said(crew, each) for each in (*kept, stray)] == [False, False, True]
    crew.post(survey.get_absolute_url(), {"action": "unfile-strays"})
    assert list(survey.photos.all()) == kept


def test_a_photo_that_somebody_has_placed_is_no_stray(make):
    survey = make.survey(make.asset(geometry=NORTHWARD))
    make.place(make.photo(survey, camera={"position": (51, 10)}), 20)
    assert not placing.strays(survey)


def test_the_altitude_scales_only_unscaled_photos_that_record_one(make, crew):
    survey, flown = make.survey(), {"altitude_m": 3, "focal_px": 1500, "tilt_deg": 0}
    make.photo(survey, camera=flown)
    make.photo(survey, camera=flown, mm_per_px=5)
    make.photo(survey, size=(1000, 800))
    assert "1 photo records a drone's altitude" in said(crew, survey)
    assert "These come in 2 sizes" in said(crew, survey)
    crew.post(survey.get_absolute_url(), {"action": "altitude-rest"})
    assert [photo.mm_per_px for photo in survey.photos.all()] == [pytest.approx(2, rel=0.01), 5, None]


def test_a_camera_scale_shows_what_was_typed_until_another_replaces_it(make, crew):
    photo = make.photo(make.survey(), camera={"focal_px": 1500, "tilt_deg": 0})
    crew.post(photo.get_absolute_url(), {"action": "camera", "step": 0, "distance_m": 2.5, "tilt_deg": 20})
    assert "(from 2.5 m, tilt 20°)" in said(crew, photo)
    assert crew.get(photo.get_absolute_url()).context["forms"]["camera"]["tilt_deg"].value() == "20"
    crew.post(photo.survey.get_absolute_url(), {"action": "scale", "photos": photo.pk, "mm_per_px": 1})
    assert "tilt 20°" not in said(crew, photo)


def test_photos_with_no_section_do_not_make_the_asset_larger(make):
    survey = make.survey(make.asset(length_m=1000, width_m=10))
    for section in (*survey.asset.sections.all(), None):
        make.photo(survey, section=section, mm_per_px=1)
    assert visit_of(survey).share_seen == pytest.approx(3 * 2 / 10_000)


def test_the_mean_index_weighs_sections_by_area_and_leaves_loose_photos_out(make, crew):
    survey = make.survey(make.asset(length_m=1000, width_m=10))
    narrow, wide = survey.asset.sections.all()
    narrow.width_m = 2.5
    save_section(narrow)
    for section, widths_px in (narrow, [30]), (wide, []), (None, [90]):
        make.photo(survey, widths_px, section=section, mm_per_px=1)
    mean = 0.2 * narrow.conditions.get().index + 0.8 * 100
    assert visit_of(survey).mean_index.range[1] == pytest.approx(mean)
    assert f"All sectionsMean, weighted by area{mean:.0f} (" in said(crew, survey)


@pytest.mark.parametrize(("kind", "name"), [("bridge", "Widest crack"), ("road", "Largest mean width")])
def test_a_width_is_named_as_its_standard_takes_it(make, crew, kind, name):
    survey = make.survey(make.asset(kind, material="concrete"))
    make.photo(survey, [20], mm_per_px=1)
    for record in survey, survey.asset, survey.conditions.get():
        assert [each for each in ("Widest crack", "Largest mean width") if each in said(crew, record)] == [name]


def test_concrete_without_a_pci_says_what_is_missing(make, engineer):
    survey = make.survey(make.asset(material="concrete"))
    photo, section = (
        make.photo(survey, mm_per_px=1, widths_px=[20], lines=[[[900, 0], [900, 999]]]),
        survey.asset.sections.get(),
    )
    assert "slabs is not known" in said(engineer, survey.conditions.get())
    form = {"name": "All", "start_m": 0, "length_m": 400, "width_m": 7, "slab_length_m": 5, "slab_width_m": 3.5}
    assert engineer.post(f"/sections/{section.pk}/edit/?survey={survey.pk}", form).url == survey.get_absolute_url()
    assert "1 cracked photo is not placed" in said(engineer, survey.conditions.get())
    make.place(Photo.objects.get(pk=photo.pk), 22, 1.5)
    assert "show less than half of most of the slabs" in said(engineer, survey.conditions.get())


def test_a_reviewed_survey_is_offered_for_signing_which_asks_for_the_report(make, engineer):
    def offered():
        return list(engineer.get(f"/networks/{make.network.pk}/review/").context["ready"])

    survey = make.survey()
    photo = make.photo(survey, [12], mm_per_px=1)
    assert offered() == []
    make.edit(photo, review.mark_reviewed)
    assert offered() == [survey]
    engineer.post(f"/surveys/{survey.pk}/sign-off/", {"action": "sign", "read": signing.figures_key(survey)})
    assert (survey.reports.get().state, offered()) == ("queued", [])
