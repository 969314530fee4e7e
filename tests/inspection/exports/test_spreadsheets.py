from datetime import datetime
from urllib.parse import unquote

import openpyxl
import pyogrio.raw
import pytest

from inspection.exports import streaming
from inspection.exports.catalogue import EXPORTS
from inspection.exports.formats import workbook
from inspection.exports.lists import assets, cracks
from inspection.exports.scope import Scope
from inspection.exports.tables import Table
from inspection.models import Network

TRICKY = ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "{=1+1}", "<r>x</r>", "http://example.org", "007", "桥 جسر 🌉"]


def test_excel_has_numbers_and_dates_as_such_and_says_what_it_lists(make, reader):
    survey = make.survey()
    make.photo(survey, [6], mm_per_px=2)
    book = openpyxl.load_workbook(reader.file(survey.asset, "cracks.xlsx", surveys="all"))
    row = dict(zip(*book["Cracks"].values, strict=True))
    assert (row["Length (m)"], row["Mean width (mm)"], row["Survey date"]) == (2, 12, datetime(2024, 5, 1))
    assert (row["Gauged width (mm)"], row["Sealed"]) == (None, "No")
    assert ("Filter", "surveys = all") in book["About"].values


def test_names_stay_text_in_excel(make, reader):
    for name in [*TRICKY, "bell\x07\x1b", "a &amp; b"]:
        make.asset(name=name)
    cells = openpyxl.load_workbook(reader.file(make.network, "assets.xlsx")).active["A"][1:]
    assert {(cell.value, cell.data_type, cell.hyperlink) for cell in cells} == {
        (name, "s", None) for name in [*TRICKY, "bell  ", "a &amp; b"]
    }


def test_csv_is_marked_as_utf8_and_no_cell_starts_a_formula_whatever_the_separator(make, reader, tmp_path):
    place = {"type": "Point", "coordinates": [-122.5, 47.5]}
    for name in [*TRICKY, "\t=1", "a;=1+1", 'say "x",\n=1']:
        make.asset(name=name, geometry=place)
    content = reader.file(make.network, "assets.csv").read()
    assert content.startswith(b"\xef\xbb\xbfAsset,")
    (tmp_path / "assets.csv").write_bytes(content)
    _, _, _, (names, longitudes) = pyogrio.raw.read(tmp_path / "assets.csv", columns=["Asset", "Longitude (deg)"])
    guarded = ["'=1+1", "'+1", "'-2+3", "'@SUM(A1)", "' =1", "a;'=1+1", 'say "x",\n\'=1']
    assert (set(names), set(longitudes)) == ({*guarded, *TRICKY[5:]}, {"-122.5"})


@pytest.mark.parametrize(("count", "sizes"), [(0, [0]), (3, [3]), (7, [3, 3, 1])])
def test_a_list_beyond_excels_last_row_goes_on_in_more_sheets(make, reader, monkeypatch, count, sizes):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    monkeypatch.setattr(workbook, "SAMPLE_ROWS", 2)
    names = [make.asset(name=f"Road {number}").name for number in range(count)]
    sheets = openpyxl.load_workbook(reader.file(make.network, "assets.xlsx")).worksheets[:-1]
    assert [(sheet["A1"].value, sheet.max_row - 1) for sheet in sheets] == [("Asset", size) for size in sizes]
    assert [cell.value for sheet in sheets for cell in sheet["A"][1:]] == names
    assert [sheet.auto_filter.ref.rpartition(":")[2][-1] for sheet in sheets] == [str(size + 1) for size in sizes]


def test_a_sheet_also_ends_before_it_is_too_large_for_a_plain_zip(make, reader, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_BYTES", 1)
    monkeypatch.setattr(workbook, "SAMPLE_ROWS", 2)
    monkeypatch.setattr(streaming, "ROWS_A_PIECE", 2)
    names = [make.asset(name=f"Road {number}").name for number in range(3)]
    sheets = openpyxl.load_workbook(reader.file(make.network, "assets.xlsx")).worksheets[:-1]
    assert [[cell.value for cell in sheet["A"][1:]] for sheet in sheets] == [names[:2], names[2:]]


def test_a_files_name_holds_letters_of_any_script_and_nothing_else_of_the_assets(make, reader):
    survey = make.survey(make.asset(name='../大桥 "A"\r\nX-Y: 1'))
    disposition = reader.get(survey, "cracks.csv")["Content-Disposition"]
    assert unquote(disposition) == "attachment; filename*=utf-8''大桥-a-x-y-1_cracks_2024-05-01.csv"


def test_no_two_columns_share_a_heading_or_a_field_name(make, reader):
    survey = make.survey()
    for name, export in EXPORTS.items():
        if "csv" in export.makers and name != "works":
            record = make.network if Network in export.of else survey
            headings = reader.file(record, f"{name}.csv").readline().split(b",")
            assert len(headings) == len(set(headings)), name
    for listing in assets.SECTIONS, cracks.CRACKS:
        keys = Table("", listing, Scope(survey)).keys
        assert len(keys) == len(set(keys))
