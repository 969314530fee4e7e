from datetime import date, datetime

import pytest
from django.core.exceptions import ValidationError

from inspection.intake.batches import steering

MAY = datetime(2024, 5, 1, 10)


def test_a_manifest_gives_section_station_date_and_scale(make, field):
    road = field.road(length_m=1000, start_m=12_000)
    first, second = road.sections.all()
    manifest = (
        "Photo;Section;Chainage (m);Date;GSD (cm/px);Pilot\n"
        "D:\\jobs\\run\\a\\1.JPG;;12+612,5;13.05.2024;0,15;Ada\n"
        f"b/1;{first.name.upper()};;02.06.2023;;Ada\n"
        "gone.jpg;;;;;Ada\n"
    )
    files = {name: make.jpeg(taken_at=MAY) for name in ("run/a/1.jpg", "run/b/1.jpg", "run/2.jpg")}
    lines = field.lines(field.take(files | {"run/list.csv": manifest}, asset=road))

    a, b = lines["run/a/1.jpg"].photo, lines["run/b/1.jpg"].photo
    assert (a.section, a.station_m, a.placed_by, a.survey.date) == (second, 612.5, "manifest", date(2024, 5, 13))
    assert (a.mm_per_px, a.scale_source) == (1.5, "manifest")
    assert (b.section, b.station_m, b.mm_per_px, b.survey.date) == (first, None, None, date(2023, 6, 2))
    assert "no row for it" in lines["run/2.jpg"].message
    assert (lines["gone.jpg"].outcome, "Line 4" in lines["gone.jpg"].message) == ("missing", True)
    assert "not used: Pilot" in lines["run/list.csv"].message


def test_a_stray_copy_does_not_take_the_place_of_the_file_that_the_manifest_names(make, field):
    road, photo = field.road(), make.jpeg(taken_at=MAY)
    files = {"1 - Copy.jpg": photo, "1.jpg": photo, "list.csv": "file,station_m,scale\n1.jpg,40,1.5"}
    assert field.outcomes(field.take(files, asset=road))["1 - Copy.jpg"] == "duplicate"
    again = field.lines(field.take(files | {"list.csv": "file,scale\n1.jpg,3"}, asset=road))["1.jpg"]
    assert (again.photo.name, again.photo.station_m, again.photo.mm_per_px) == ("1.jpg", 40, 1.5)
    assert "manifest changes nothing" in again.message


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("file,date\na/1.jpg,01/02/2024", "could be two dates"),
        ("file,date\na/1.jpg,2091-01-02", "between 1950"),
        ("file,scale\na/1.jpg,0", "between 0.001"),
        ("file,scale\na/1.jpg,0,5", "more cells"),
        ("file,section\na/1.jpg,Apron", "Apron"),
        ("file,asset\na/1.jpg,E18", "not the asset"),
        ("file,scale\na/1.jpg,1\na/1.jpg,2", "earlier row"),
        ("file,scale\n1.jpg,1", "Give the folder"),
    ],
)
def test_a_doubtful_row_holds_its_file_back_until_it_is_put_right(make, field, manifest, cause):
    road, files = field.road(), {name: make.jpeg(taken_at=MAY) for name in ("a/1.jpg", "b/1.jpg", "2.jpg")}
    batch = field.take(files | {"manifest.csv": manifest}, asset=road)
    assert (batch.stage, cause in batch.found["faults"][0]) == ("asking", True)
    steering.answer(batch)
    outcomes = field.outcomes(field.work())
    assert (outcomes["a/1.jpg"], outcomes["2.jpg"]) == ("refused", "stored")
    again = field.take(files | {"manifest.csv": "file,scale\na/1.jpg,0.5"}, asset=road)
    assert field.lines(again)["a/1.jpg"].photo.mm_per_px == 0.5


def test_a_row_for_a_missing_file_does_not_take_its_namesake(make, field):
    files = {"b/1.jpg": make.jpeg(), "m.csv": "file,scale\na/1.jpg,1\nC:\\x\\c\\1.jpg,2"}
    batch = field.take(files)
    assert (batch.counts["missing"], field.lines(batch)["b/1.jpg"].photo.mm_per_px) == (2, None)


def test_the_unit_of_stations_is_asked_and_a_run_against_them_is_turned_and_mirrored(make, field):
    files = {"1.jpg": make.jpeg(), "2.jpg": make.jpeg(), "m.csv": "file,station\n1.jpg,10+00\n2.jpg,4000"}
    batch = field.take(files, survey=make.survey(field.road()))
    with pytest.raises(ValidationError, match="unit"):
        steering.answer(batch)
    steering.answer(batch, station_unit="ft", direction="against", lane_offset_m=1.75)
    lines = field.lines(field.work())
    photo = lines["1.jpg"].photo
    assert (photo.station_m, photo.offset_m, photo.rotation_deg) == (304.8, -1.75, 180)
    assert (lines["2.jpg"].outcome, "1,219.2" in lines["2.jpg"].message) == ("refused", True)


def test_a_manifest_names_assets_across_the_network(make, field):
    bridge = make.asset("bridge", code="007")
    files = {"1.jpg": make.jpeg(), "m.csv": "file,asset,station_m\n1.jpg,007,20"}
    assert field.take(files).found["asks"] == ["day"]
    steering.answer(field.work(), day=date(2022, 3, 4))
    photo = field.lines(field.work())["1.jpg"].photo
    assert (photo.survey.asset, photo.survey.date, photo.station_m) == (bridge, date(2022, 3, 4), 20)


def test_an_unreadable_manifest_is_put_to_a_person_before_anything_is_stored(make, field):
    batch = field.take({"1.jpg": make.jpeg(), "manifest.csv": "picture no,scale\n1,2"})
    assert (batch.stage, batch.counts["stored"]) == ("asking", 0)
    assert "column named file" in batch.found["unreadable"][0]


def test_a_name_matches_whatever_its_spaces_and_accents_are_made_of(make, field):
    batch = field.take({"Bru\u0308cke 2.jpg": make.jpeg(), "m.csv": "file,scale\nBrücke\u00a02.JPG,1.5"})
    assert field.lines(batch)["Brücke 2.jpg"].photo.mm_per_px == 1.5
