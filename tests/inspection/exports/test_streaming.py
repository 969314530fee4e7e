"""A list is sent while it is made."""

import io
import json
import zipfile

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from inspection.exports import scope, streaming, traces
from inspection.exports.formats import workbook


@pytest.fixture
def survey(make, monkeypatch):
    """Three photos, each of which is a piece of the file."""
    for module, name in (streaming, "ROWS_A_PIECE"), (scope, "BATCH"), (workbook, "SAMPLE_ROWS"):
        monkeypatch.setattr(module, name, 1)
    survey = make.survey()
    for _ in range(3):
        make.photo(survey, [12.7], mm_per_px=2)
    return survey


def lose_the_database(monkeypatch):
    def fail(photo):
        raise OperationalError

    monkeypatch.setattr(traces, "graded_cracks", fail)


def sent_before_a_failure(response, monkeypatch):
    lose_the_database(monkeypatch)
    sent = io.BytesIO()
    with pytest.raises(OperationalError):
        sent.writelines(response.streaming_content)
    return sent


def test_rows_made_after_the_view_has_returned_are_in_the_readers_units_too(survey, reader):
    reader.prefer_us_units()
    assert ["width 1 in" in row["Rule"] for row in reader.rows(survey, "cracks")] == [True] * 3


def test_each_further_photo_takes_one_query(make, reader):
    survey, counts = make.survey(), []
    for _ in range(2):
        make.photo(survey, [6], mm_per_px=2)
        with CaptureQueriesContext(connection) as queries:
            reader.file(survey, "cracks.csv")
        counts.append(len(queries))
    assert counts[1] == counts[0] + 1


def test_geojson_in_pieces_is_one_document(survey, reader):
    assert len(json.load(reader.file(survey, "cracks.geojson"))["features"]) == 3


def test_csv_that_fails_halfway_says_so_in_its_last_row(survey, reader, monkeypatch):
    sent = sent_before_a_failure(reader.get(survey, "cracks.csv"), monkeypatch)
    _headings, _row, last = sent.getvalue().decode().splitlines()
    assert "INCOMPLETE" in last


@pytest.mark.parametrize(("suffix", "opener"), [("xlsx", zipfile.ZipFile), ("geojson", json.load)])
def test_another_file_that_fails_halfway_does_not_open(survey, reader, monkeypatch, suffix, opener):
    sent = sent_before_a_failure(reader.get(survey, f"cracks.{suffix}"), monkeypatch)
    assert sent.tell() > 0
    sent.seek(0)
    with pytest.raises((zipfile.BadZipFile, json.JSONDecodeError)):
        opener(sent)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "geojson"])
def test_a_failure_at_the_start_is_an_error_and_no_file(survey, reader, monkeypatch, suffix):
    lose_the_database(monkeypatch)
    reader.client.raise_request_exception = False
    assert reader.get(survey, f"cracks.{suffix}").status_code == 500
