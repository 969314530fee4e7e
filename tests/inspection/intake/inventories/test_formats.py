import io
import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import numpy as np
import pytest
import shapely
from django.core.management import CommandError
from pyogrio import raw

from inspection.intake.inventories.nbi import STATES
from inspection.models import Asset
from inspection.models.inventories import Rating, rated_unsafe

NBI = {
    **{"STATE_CODE_001": "02", "STRUCTURE_NUMBER_008": "       0176", "RECORD_TYPE_005A": 1},
    **{"FEATURES_DESC_006A": "'O'Neil Creek, north'", "FACILITY_CARRIED_007": "'\"A\" Street'"},
    **{"LAT_016": 55212367, "LONG_017": 131422649, "APPR_WIDTH_MT_032": 7.6, "STRUCTURE_KIND_043A": 3},
    **{"MAIN_UNIT_SPANS_045": 2, "APPR_SPANS_046": 1, "STRUCTURE_LEN_MT_049": 49.4, "DECK_WIDTH_MT_052": 6.2},
    **{"DECK_COND_058": 6, "CULVERT_COND_062": "N", "DATE_OF_INSPECT_090": 717, "DECK_STRUCTURE_TYPE_107": 1},
}
# On zone 32's central meridian, 9° east: 500,000 m east by definition.
UTM_LINE = shapely.LineString([(500_000, 5_538_630.7), (500_000, 5_538_830.7)])


def nbi(**by_item):
    return f"{','.join(NBI)}\n" + ",".join(str(by_item.get(f"i{k.rsplit('_')[-1]}", v)) for k, v in NBI.items())


def layer(path, shapes=(UTM_LINE,), crs="EPSG:32632", **options):
    count = len(shapes)
    fields = [np.array([f"Süd {n}" for n in range(count)], object), np.full(count, 7.5), np.full(count, 200)]
    header = ["ROAD_NAME", "WIDTH_M", "LENGTH_M"]
    raw.write(path, shapely.to_wkb(np.array(shapes)), fields, header, crs=crs, geometry_type="Unknown", **options)
    return path.read_bytes()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def shapefile(folder, without=""):
    layer(folder / "roads.shp")
    return {
        f"export/{path.name.upper()}": path.read_bytes() for path in folder.glob("roads.*") if path.suffix != without
    }


@pytest.mark.parametrize("content", [nbi(), zipped({"AK19.txt": nbi()})])
def test_an_nbi_row_becomes_a_bridge(run, content):
    assert run(content)["format"] == "NBI"
    bridge = Asset.objects.get()
    assert (bridge.code, bridge.name) == ("02-0176", '"A" Street over O\'Neil Creek, north')
    assert (bridge.length_m, bridge.width_m, bridge.material, bridge.sections.count()) == (49.4, 6.2, "concrete", 3)
    assert bridge.geometry["coordinates"] == pytest.approx([-131.707358, 55.356575], abs=1e-6)
    assert list(bridge.ratings.values_list("series", "day", "value")) == [("nbi-deck", date(2017, 7, 1), 6)]
    assert run(content)["unchanged"] == 1


@pytest.mark.parametrize("odd", [{"i016": 55602367}, {"i016": 55216000}, {"i017": 13142264}, {"i016": 0, "i017": 0}])
def test_an_odd_nbi_position_is_flagged(run, odd):
    assert run(nbi(**odd))["doubtful_position"] == 1
    assert Asset.objects.get().geometry is None


@pytest.mark.parametrize(
    ("state", "latitude", "longitude", "expected"),
    [(13, 33450000, 84240000, [-84.4, 33.75]), (66, 13300000, 144450000, [144.75, 13.5])],
    ids=["Atlanta", "Guam"],
)
def test_an_nbi_position_takes_its_signs_from_its_state(run, state, latitude, longitude, expected):
    run(nbi(i001=state, i016=latitude, i017=longitude))
    assert Asset.objects.get().geometry["coordinates"] == pytest.approx(expected)


def test_every_states_box_lies_in_the_united_states():
    states = {code: box for code, box in STATES.items() if code < "60"}  # the rest are territories
    assert len(states) == 51
    assert [code for code, (_west, south, east, _north) in states.items() if not (east < -66 and south > 18)] == []


def test_a_culvert_takes_the_approach_width_and_says_so(run):
    run(nbi(i052=0))
    assert Asset.objects.get().width_m == 7.6
    assert "approach" in Asset.objects.get().remarks["width_m"]


def test_a_route_under_a_bridge_is_skipped(run):
    assert run(nbi(i005A=2))["skipped"] == 1


def test_only_the_latest_rating_makes_a_bridge_unsafe(run, make, theirs):
    for change, is_unsafe in [
        ({"i058": 5}, False),
        ({"i058": 4, "i090": 718}, True),
        ({"i058": 8, "i090": 1299}, True),
        ({"i058": "N", "i062": 9, "i090": 720}, False),
        ({"i062": 0, "i090": ""}, True),
        ({"i062": 7, "i090": ""}, False),
    ]:
        run(nbi(**change))
        assert rated_unsafe(make.network).exists() == is_unsafe, change
        assert not rated_unsafe(theirs.network).exists()
    Rating.objects.create(asset=Asset.objects.get(), series="pci", value=3)
    assert not rated_unsafe(make.network).exists()


def test_ourairports_gives_paved_runways_only(run):
    ends = "le_ident,le_latitude_deg,le_longitude_deg,he_ident,he_latitude_deg,he_longitude_deg"
    receipt = run(
        f"id,airport_ident,length_ft,width_ft,surface,{ends}\n1,KAAA,3650,100,ASPH-G,18,40.01,-90,36,40,-90\n"
        "2,KBBB,3000,75,CON,9,,,27,,\n3,KCCC,80,80,CONC,H1,,,,,\n4,KDDD,900,50,WATER,N,,,S,,\n5,KEEE,900,50,Turf,1,,,19,,"
    )
    assert (receipt["without_position"], receipt["skipped_for"]) == (1, {"helipad": 1, "water": 1, "turf": 1})
    assert list(Asset.objects.values_list("code", "name", "length_m", "width_m", "material")) == [
        ("OA-1", "KAAA 18/36", 1112.52, 30.48, "asphalt"),
        ("OA-2", "KBBB 09/27", 914.4, 22.86, "concrete"),
    ]


@pytest.mark.parametrize("suffix", ["gpkg", "geojson", "zip"])
def test_a_layer_is_brought_from_its_own_coordinate_system(run, tmp_path, suffix):
    run(zipped(shapefile(tmp_path)) if suffix == "zip" else layer(tmp_path / f"roads.{suffix}"))
    road = Asset.objects.get()
    assert (road.name, road.width_m) == ("Süd 0", 7.5)
    assert road.geometry["coordinates"][0] == pytest.approx([9, 50], abs=1e-6)


def test_without_a_coordinate_system_positions_are_flagged(run, tmp_path):
    assert "no known coordinate system" in run(zipped(shapefile(tmp_path, without=".prj")))["said"][1]


def test_a_crs_link_is_not_followed(run, tmp_path):
    document = json.loads(layer(tmp_path / "roads.geojson"))
    shapefile(tmp_path)
    document["crs"] = {"type": "link", "properties": {"href": str(tmp_path / "roads.prj")}}
    assert run(json.dumps(document))["doubtful_position"] == 1


def test_pieces_are_joined_only_where_they_meet(run, tmp_path):
    meet = [[(9, 50), (9, 50.001)], [(9, 50.001), (9, 50.002)]]
    shapes = [shapely.MultiLineString(meet), shapely.MultiLineString([meet[0], [(8, 50), (8, 51)]]), None]
    receipt = run(layer(tmp_path / "roads.gpkg", [*shapes, shapely.box(9, 50, 9.002, 50.002)], "EPSG:4326"))
    assert [road.geometry and road.geometry["type"] for road in Asset.objects.all()] == [
        "LineString",
        None,
        None,
        "Point",
    ]
    assert list(receipt["said"]) == [2]


def test_one_of_several_layers_must_be_chosen(run, tmp_path):
    layer(tmp_path / "all.gpkg", layer="old")
    content = layer(tmp_path / "all.gpkg", [UTM_LINE] * 2, layer="new")
    with pytest.raises(CommandError, match="layers: new, old"):
        run(content)
    assert run(content, "--layer", "new")["created"] == 2


def test_gdal_is_never_led_to_another_file(run, tmp_path):
    parts = shapefile(tmp_path)
    source = f"<SrcDataSource>{tmp_path}/roads.shp</SrcDataSource>"
    vrt = f'<OGRVRTDataSource><OGRVRTLayer name="roads">{source}</OGRVRTLayer></OGRVRTDataSource>'
    layer(path := tmp_path / "view.gpkg")
    with closing(sqlite3.connect(path)) as database:
        database.executescript('ALTER TABLE "view" RENAME TO t; CREATE VIEW "view" AS SELECT * FROM t')
    for content in (vrt, zipped(parts | {"export/ROADS.SHP": vrt}), zipped({"a.gpkg": vrt}), path.read_bytes()):
        with pytest.raises(CommandError, match="is not"):
            run(content)


def test_nbi_codes_that_a_spreadsheet_has_dressed_as_numbers_read_alike(run):
    run(nbi())
    receipt = run(nbi(i001=2.0, i005A=1.0, i016='"55,212,367"', i058=6.0, i090=717.0))
    assert (receipt["unchanged"], receipt["doubtful_position"]) == (1, 0)


def test_text_that_no_database_can_store_is_dropped(run):
    properties = {"road name": "Mill\xa0Road\0\ud800", "length_m": 90, "width_m": 7}
    run(json.dumps({"type": "Feature", "properties": properties, "geometry": None}))
    assert Asset.objects.get().name == "Mill Road"
