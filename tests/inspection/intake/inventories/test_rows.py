import json
import os
import subprocess
from datetime import date

import pytest
from django.core.management import CommandError

from benchmarks.server import MANAGE
from inspection.editing.assets import save_asset
from inspection.intake.inventories import merging
from inspection.models import Asset, Network
from inspection.models.inventories import Rating

ROADS = "code,name,kind,length_m,width_m,material\nA,Mill Road,road,1000,7,asphalt\nB,Quay,road,400,6,PCC\n"


def test_the_command_needs_no_server_and_no_account(tmp_path):
    (path := tmp_path / "roads.csv").write_text(ROADS)
    command = [*MANAGE, "import_assets", path, "--network", "County", "--json"]
    receipt = json.loads(subprocess.check_output(command, env=os.environ | {"CRACKLINE_DATA_DIR": tmp_path / "data"}))
    assert [receipt[key] for key in ("rows", "created", "updated", "rejected", "without_position")] == [2, 2, 0, 0, 2]


def test_an_imported_asset_is_like_one_typed_in(run, make):
    run(ROADS)
    typed, imported = make.asset(name="Mill Road", length_m=1000), Asset.objects.get(code="A")
    own = {"id", "code", "ranked_on", "_state"}
    assert {k: v for k, v in vars(imported).items() if k not in own} == {
        k: v for k, v in vars(typed).items() if k not in own
    }
    assert list(imported.sections.values_list("name", "start_m", "length_m")) == [
        ("Section 1", 0, 500),
        ("Section 2", 500, 500),
    ]


@pytest.mark.parametrize("text", [ROADS, "name,kind,length_m,width_m,pci\nMill Road,road,9,7,50\nQuay,road,8,7,\n"])
def test_importing_twice_changes_nothing(run, text):
    run(text)
    revision = Network.objects.get().revision
    assert run(text)["unchanged"] == Asset.objects.count() == 2
    assert Network.objects.get().revision == revision


def test_a_dry_run_changes_nothing(run):
    assert run(ROADS, "--dry-run", "--network", "New")["created"] == 2
    assert (Asset.objects.count(), Network.objects.count()) == (0, 1)


@pytest.mark.parametrize(
    ("header", "length_m"),
    [
        ("Length (ft)", 0.6096),
        ("LENGTH_MI", 3218.688),
        ("length in km", 2000),
        ("LengthMeters", 2),
        ("Length [yd]", 1.8288),
    ],
)
def test_a_header_gives_the_unit(run, header, length_m):
    run(f"Road ID,{header},width_m\nA,2,7")
    assert Asset.objects.values_list("kind", "length_m").get() == ("road", length_m)


def test_a_unit_is_never_guessed(run):
    text = "code,kind,Length,Breite mm\nA,road,2,20"
    with pytest.raises(CommandError, match="“Length” names no unit"):
        run(text)
    with pytest.raises(CommandError, match="“Breite mm” names no unit"):
        run(text, "--unit", "length=mi", "--column", "width=Breite mm")
    run(text, "--unit", "length=mi", "--column", "width=Breite mm", "--unit", "width=ft")
    assert Asset.objects.values_list("length_m", "width_m").get() == (3218.688, 6.096)


def test_each_bad_row_is_named_and_the_others_go_on(run):
    bad = {
        "C,x,road,long,7,": "“long” is not a number",
        "D,x,road,-4,7,": "Length -4 m",
        "E,x,tunnel,4,7,": "not a bridge, a runway or a road",
        "F,x,road,4,,": "no width",
        "G,x,road,,7,": "no length",
        "H,x,road,4,7,steel": "asphalt or concrete",
        "A,Other,road,4,7,": "Line 2 has the same code",
        ",,road,4,7,": "neither a code nor a name",
        "I,x,,4,7,": "Choose the file's kind",
    }
    receipt = run(ROADS + "\n".join(bad) + "\nJ,x,helipad,4,7,\nK,x,runway,4,7,Grass")
    assert (receipt["created"], receipt["rejected"], receipt["skipped_for"]) == (2, 9, {"helipad": 1, "turf": 1})
    for line, cause in enumerate(bad.values(), 4):
        assert cause in receipt["said"][line]


def test_a_width_given_for_rows_without_one_is_remarked_until_it_is_corrected(run):
    run("code,kind,length_m,material\nA,road,90,AC", "--width-m", "6")
    asset = Asset.objects.get()
    assert (asset.width_m, list(asset.remarks)) == (6, ["width_m"])
    asset.width_m = 6.5
    save_asset(asset)
    assert run("code,kind,length_m,material\nA,road,90,AC", "--width-m", "6")["unchanged"] == 1
    assert Asset.objects.values_list("width_m", "remarks").get() == (6.5, None)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("0,0,,", "0, 0"),
        ("47.6,,,", "only one of"),
        ("-122.3,47.6,,", "within ±90"),
        ("47.6,122.3,,", "sign wrong"),
        ("north,west,,", "not a number"),
        ("47.6,-122.3,47.7,-122.3", "Its line is 11120 m long"),
    ],
)
def test_a_doubtful_position_is_flagged_and_left_out(run, position, cause):
    good = "".join(f"{n},road,200,7,47.6,-122.3,47.601,-122.3\n" for n in range(3))
    receipt = run(f"code,kind,length_m,width_m,start lat,start lon,end lat,end lon\n{good}X,road,200,7,{position}")
    assert (receipt["created"], receipt["without_position"], receipt["doubtful_position"]) == (4, 1, 1)
    assert cause in receipt["said"][5]
    assert Asset.objects.get(geometry__isnull=True).code == "X"


def test_a_line_gives_the_length_that_the_row_lacks(run):
    run('code,kind,width_m,WKT\nA,road,7,"LINESTRING (10 50, 10 50.01)"')
    assert Asset.objects.get().length_m == 1112
    run('code,WKT\nA,"LINESTRING (10 50, 10 50.02)"')
    assert Asset.objects.get().length_m == 2223.9


def test_a_second_file_keeps_what_it_does_not_hold(run, make):
    place = {"type": "Point", "coordinates": [10, 50]}
    make.asset(code="A", name="Mill Road", material="concrete", geometry=place, traffic=10, importance=3)
    assert run("code,name,material,aadt,lat,lon\nA,,,900,0,0")["updated"] == 1
    kept = Asset.objects.values_list("name", "material", "geometry", "traffic", "importance").get()
    assert kept == ("Mill Road", "concrete", place, 900, 3)


def test_untouched_sections_follow_and_peoples_sections_stay(run):
    run(ROADS + "C,Lane,road,400,6,\nD,Row,road,400,6,")
    Asset.objects.get(code="B").sections.update(name="By the crane")
    ids = list(Asset.objects.get(code="A").sections.values_list("pk", flat=True))
    Asset.objects.get(code="D").sections.update(name="Mine")
    receipt = run("code,length_m\nA,900\nB,300\nC,1000\nD,1000")
    assert (receipt["updated"], receipt["rejected"]) == (3, 1)
    assert "By the crane would end beyond" in receipt["said"][3]
    lengths = {a.code: (a.length_m, [s.length_m for s in a.sections.all()]) for a in Asset.objects.all()}
    assert lengths == {"A": (900, [450, 450]), "B": (400, [400]), "C": (1000, [500, 500]), "D": (1000, [400])}
    assert list(Asset.objects.get(code="A").sections.values_list("pk", flat=True)) == ids


def test_a_surveyed_asset_is_graded_again(run, make):
    asset = make.asset("bridge", code="A")
    make.photo(make.survey(asset), [3], section=asset.sections.get(), mm_per_px=1)
    assert Asset.objects.get().grade
    run("code,material,interval_months\nA,steel,6")
    assert Asset.objects.values_list("grade", "due_on").get() == ("", date(2024, 11, 1))


def test_an_edit_between_planning_and_storing_is_not_undone(run, make, monkeypatch):
    plan = merging._plan

    def plan_then_edit(*arguments):
        found = plan(*arguments)
        if not Asset.objects.exists():
            make.asset(code="A", traffic=5)
        return found

    monkeypatch.setattr(merging, "_plan", plan_then_edit)
    assert run(ROADS)["created"] == 1
    assert Asset.objects.values_list("name", "traffic").get(code="A") == ("Mill Road", 5)


def test_past_pci_values_are_a_series_of_their_own(run):
    head = "code,kind,length_m,width_m,PCI 2015,PCI,PCI date\n"
    receipt = run(f"{head}A,road,90,7,88,71,2019-05-02\nA,road,90,7,,64,2022\nB,road,90,7,,140,2022\nA,,,,,9,2022")
    assert (receipt["created"], receipt["skipped"], receipt["rejected"], receipt["ratings"]) == (1, 1, 2, 3)
    assert list(Rating.objects.order_by("day").values_list("day", "precision", "value")) == [
        (date(2015, 1, 1), "year", 88),
        (date(2019, 5, 2), "day", 71),
        (date(2022, 1, 1), "year", 64),
    ]
    assert Asset.objects.values_list("index", "band").get() == (None, "unknown")


def test_a_total_is_no_asset(run):
    assert run(ROADS + "Total,,,1400,13,", "--kind", "road")["skipped_for"] == {"a total": 1}


def test_a_name_whose_accents_a_mac_has_taken_apart_is_the_same_asset(run):
    rows = "road name,length_m,width_m\nCa{}on Road,900,7"
    assert run(rows.format("ñ"))["created"] == 1
    assert run(rows.format("n\N{COMBINING TILDE}"))["unchanged"] == 1
