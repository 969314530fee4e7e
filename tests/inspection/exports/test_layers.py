import json
import sqlite3
from contextlib import closing

import numpy as np
import pyogrio.raw
import pytest
import shapely
from pyproj import Geod

from detection.surface.calibration import Calibration
from inspection import geography
from inspection.editing import photos, review
from inspection.exports.formats import layers
from inspection.models import Photo

EARTH = Geod(ellps="WGS84")
START = -122.3, 47.6
UP_ON_THE_RIGHT = [[[1499.5, 999.5], [1499.5, -0.5]]]  # at 2 mm a pixel: 1 m right of the centre, and 2 m long


def go(start, *legs):
    """Each leg is an azimuth and a distance."""
    for azimuth, distance_m in legs:
        start = EARTH.fwd(*start, azimuth, distance_m)[:2]
    return list(start)


def apart_m(one, other):
    return EARTH.inv(*one, *other)[2]


def road(make, *points, **fields):
    return make.asset(geometry={"type": "LineString", "coordinates": [list(point) for point in points]}, **fields)


@pytest.fixture(params=["geojson", "gpkg"])
def layer(request, reader, tmp_path):
    def read(record, name):
        path = tmp_path / f"{name}.{request.param}"
        path.write_bytes(reader.file(record, path.name).read())
        meta, _, shapes, fields = pyogrio.raw.read(path)
        assert meta["crs"] == "EPSG:4326"
        return shapely.from_wkb(shapes), dict(zip(meta["fields"], fields, strict=True))

    return read


@pytest.mark.parametrize(("azimuth", "turn"), [(0, 0), (60, 0), (200, 90)])
def test_a_crack_lies_where_geodesics_put_it_and_keeps_its_length(make, layer, azimuth, turn):
    asset = road(make, START, go(START, (azimuth, 400)))
    make.place(make.photo(make.survey(asset), [3], mm_per_px=2, lines=UP_ON_THE_RIGHT), 300, -2, turn)
    (line,), fields = layer(asset, "cracks")
    beside = go(START, (azimuth, 300), (azimuth - 90, 2), (azimuth + turn + 90, 1))
    first, last = shapely.get_coordinates(line)
    assert apart_m(first, go(beside, (azimuth + turn, -1))) < 0.02
    assert apart_m(last, go(beside, (azimuth + turn, 1))) < 0.02
    assert EARTH.geometry_length(line) == pytest.approx(fields["length_m"][0], abs=0.001) == 2
    assert (fields["mean_width_mm"][0], str(fields["survey_date"][0])) == (6, "2024-05-01")


def test_a_photo_placed_by_its_camera_comes_back_to_that_spot_beyond_a_bend(make, layer):
    corner = go(START, (0, 900))
    asset = road(make, START, corner, corner, go(corner, (90, 700)), length_m=2000)
    photo = make.photo(make.survey(asset), [3], mm_per_px=2, lines=[[[999.5, 499.5], [999.5, 0]]])
    spot = geography.locate(asset.geometry, camera := go(corner, (90, 350), (180, 2)))
    make.place(photo, spot.share * 2000, spot.offset_m, section=asset.sections.all()[3])
    (line,), fields = layer(asset, "cracks")
    assert apart_m(shapely.get_coordinates(line)[0], camera) < 0.1
    assert EARTH.geometry_length(line) == pytest.approx(0.999, abs=0.001)
    assert fields["on_the_map"][0] == "Approximate: the line is 80% of the asset's length."


def test_only_the_part_that_counts_is_drawn_and_a_tilted_view_is_flattened(make, layer):
    asset = road(make, START, go(START, (30, 400)))
    photo = make.photo(make.survey(asset), [3], mm_per_px=2, lines=UP_ON_THE_RIGHT)
    tilted = Calibration.upright(np.array([[2, 0, 0], [0, 2, 0], [0, 4e-4, 1]]), 0.02, photo.size_px)
    photos.change(Photo.objects.all(), homography=tilted.matrix.tolist())
    make.edit(make.place(photo, 50), review.exclude, [[0, 400], [1999, 400], [1999, 600], [0, 600]])
    (line,), fields = layer(asset, "cracks")
    ends = tilted.to_mm([[1499.5, y] for y in (0, 400, 600, 999.5)]) / 1000
    assert len(line.geoms) == 2
    assert EARTH.geometry_length(line) == pytest.approx(fields["length_m"][0], abs=0.002)
    assert fields["length_m"][0] == pytest.approx(np.hypot(*(ends[1::2] - ends[::2]).T).sum(), abs=0.02)


def test_a_crack_with_no_known_spot_is_listed_with_no_geometry_and_says_why(make, layer):
    lined = make.survey(road(make, START, go(START, (0, 400)), name="A"))
    make.photo(lined, [3], mm_per_px=2)
    make.place(make.photo(lined, [3]), 100)
    dot = make.asset(name="B", geometry={"type": "Point", "coordinates": list(START)})
    make.place(make.photo(make.survey(dot), [3], mm_per_px=2), 100)
    shapes, fields = layer(make.network, "cracks")
    assert list(shapes) == [None] * 3
    assert [why.split()[-1] for why in fields["on_the_map"]] == ["placed.", "scale.", "map."]
    np.testing.assert_equal(fields["length_m"], [2, np.nan, 2])
    assert layer(dot, "sections")[0][0] is None


@pytest.mark.parametrize("start", [START, (179.9985, -16.8), (15.6, 78.2)])
def test_sections_are_true_outlines_round_a_bend_and_across_the_antimeridian(make, layer, start):
    corner = go(start, (90, 300))
    asset = road(make, start, corner, end := go(corner, (45, 700)), length_m=1000, width_m=8)
    (first, second), fields = layer(asset, "sections")
    for outline in first, second:
        assert outline.is_valid and max(part.bounds[2] - part.bounds[0] for part in outline.geoms) < 0.1
        assert EARTH.geometry_area_perimeter(outline)[0] == pytest.approx(4000, rel=0.005)  # positive: anticlockwise
    for outline, point in (first, go(start, (0, 4))), (second, go(end, (135, 4))):
        assert min(apart_m(vertex, point) for vertex in shapely.get_coordinates(outline)) < 0.02
    assert first.contains(shapely.Point(go(corner, (45, 190)))) and list(fields["grade"]) == ["Not surveyed"] * 2


def test_a_direction_or_a_side_that_is_only_assumed_is_said_to_be(make, layer):
    asset = road(make, START, go(START, (0, 400)))
    make.place(make.photo(make.survey(asset), [3], mm_per_px=2), 100)
    assert not layer(asset, "cracks")[1]["on_the_map"][0]
    Photo.objects.update(placed_by="position")
    asset.sections.update(width_m=3)
    (remark,) = layer(asset, "cracks")[1]["on_the_map"]
    assert "no heading" in remark and "centred" in remark


def test_an_empty_layer_opens(make, layer):
    assert len(layer(make.network, "cracks")[0]) == 0


def test_a_geopackage_written_in_batches_has_every_row_with_its_types_and_nulls(make, reader, tmp_path, monkeypatch):
    monkeypatch.setattr(layers, "BATCH", 2)
    survey = make.survey(road(make, START, go(START, (0, 400)), name="大桥"))
    make.photo(survey, [3, 3])
    make.place(make.photo(survey, [3, 3, 8], mm_per_px=2), 100)
    (tmp_path / "cracks.gpkg").write_bytes(reader.file(survey, "cracks.gpkg").read())
    with closing(sqlite3.connect(tmp_path / "cracks.gpkg")) as package:
        rows = package.execute("SELECT asset, level, mean_width_mm, geom IS NULL FROM cracks").fetchall()
    assert rows == [("大桥", None, None, 1)] * 2 + [("大桥", 1, 6.0, 0)] * 2 + [("大桥", 2, 16.0, 0)]
    reader.prefer_us_units()
    last = json.load(reader.file(survey, "cracks.geojson"))["features"][-1]["properties"]
    assert (last["mean_width_in"], last["sealed"]) == (0.6299, False)
