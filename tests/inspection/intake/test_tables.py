import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from django.core.exceptions import ValidationError

from inspection.intake import table_files
from inspection.intake.table_files import read_table

CLEAN = "name,length,day\nBrücke Süd,12.5,2024-05-13\nMill Road,1200,2024-05-02\n"
MEANT = [("Brücke Süd", 12.5, date(2024, 5, 13)), ("Mill Road", 1200, date(2024, 5, 2))]


def values(content):
    table = read_table(content, names=["name"])
    name, length, day = map(table.column, ("name", "length", "day"))
    return [(name.text(row), length.number(row), day.day(row)) for row in table.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_usual_encoding_reads_alike(encoding):
    assert values(CLEAN.encode(encoding)) == MEANT


@pytest.mark.parametrize(
    "text",
    [
        "NAME;Length;Day\r\nBrücke Süd;12,5;13.05.2024\r\n;;\r\nMill Road;1.200;02.05.2024\r\n",
        'Assets, 2024\n\nname,length,day\nBrücke Süd, 12.5 ,5/13/2024\nMill Road,"1,200",5/2/2024\n',
        "sep=\t\nname\tlength\tday\nBrücke Süd\t12.5\t13 May 2024\nMill Road\t1 200\t2024/05/02\n",
        "name|length|day\rBrücke Süd|1.25E1|13/05/24\rname|length|day\rMill Road|1200|02/05/24",
    ],
)
def test_other_spellings_give_the_clean_result(text):
    assert values(text.encode()) == MEANT


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet()
    for row in (["Assets"], [], ["name", "length", "day"], *MEANT, ["Lane", 1.234]):
        sheet.append(row)
    book.save(file)
    assert values(file.getvalue()) == [*MEANT, ("Lane", 1.234, None)]
    assert [row.line for row in read_table(file.getvalue()).rows] == [4, 5, 6]


def test_rows_are_numbered_as_an_editor_shows_them():
    assert [row.line for row in read_table(b'a,b\n\n"two\nlines",1\nx,2').rows] == [3, 5]


def test_a_moment_keeps_its_zone():
    table = read_table(b"time,n\n2024-05-13T10:00:01.5Z,1")
    assert table.column("time").moment(table.rows[0]) == datetime(2024, 5, 13, 10, 0, 1, 500_000, UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name;length;day\nA;1,234;", "could be two numbers"),
        ("name;length;day\nA;1.234;", "could be two numbers"),
        ("name,length,day\nA,1e999,", "is not a number"),
        ("name,length,day\nA,1,01/02/2024", "could be two dates"),
        ("name,length,day\nA,1,May 2024", "not a whole date"),
        ("name,length,day\nA,12,5,2024-05-13", "more cells than the header"),
        ('name,length,day\n"A,1,\nB,2,', "Line 2 has a stray or unclosed"),
        ("\n", "empty"),
        ("PK\x03\x04cut", "damaged"),
        ("\x89PNG\0\0\0", "not a table"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, cause):
    with pytest.raises(ValidationError, match=cause):
        values(text.encode())


def test_the_limits_refuse(monkeypatch):
    monkeypatch.setattr(table_files, "MOST_ROWS", 1)
    monkeypatch.setattr(table_files, "MOST_UNPACKED_BYTES", 10**6)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(10**6 + 1))
    with pytest.raises(ValidationError, match="over 1 rows"):
        read_table(CLEAN.encode())
    with pytest.raises(ValidationError, match="unpacks to over 1 MB"):
        read_table(file.getvalue())


@pytest.mark.parametrize("text", ["file,offset\na.jpg,−1.5\n", "name\nBrücke\n", "name\n桥\n", "a;b\n1\u00a0200;ü\n"])
def test_what_is_valid_utf_8_is_read_as_that(text):
    assert table_files.as_text(text.encode()) == text
