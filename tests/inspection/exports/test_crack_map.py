from collections import defaultdict

import ezdxf
import pyogrio.raw
import pytest
import shapely

from inspection.editing.assets import save_section
from inspection.models import Section

UP_THEN_RIGHT = [[999.5, 999.5], [999.5, 499.5], [1499.5, 499.5]]


@pytest.fixture
def drawing(reader, tmp_path):
    def read(record):
        """GDAL's shapes by layer, its texts, and ezdxf's document."""
        (path := tmp_path / "map.dxf").write_bytes(reader.file(record, "crack-map.dxf").read())
        _, _, shapes, (names, texts) = pyogrio.raw.read(path, columns=["Layer", "Text"])
        layers = defaultdict(list)
        for name, shape in zip(names, shapely.from_wkb(shapes), strict=True):
            layers[name].append(shape)
        document = ezdxf.readfile(path)
        assert not document.audit().has_errors
        return layers, list(filter(None, texts)), document

    return read


@pytest.mark.parametrize(("is_us", "unit_m", "code"), [(False, 1, 6), (True, 0.3048, 2)])
def test_a_crack_is_drawn_at_real_size_and_still_turns_right(make, reader, drawing, is_us, unit_m, code):
    survey = make.survey()
    make.place(make.photo(survey, [8, 2], mm_per_px=2, lines=[UP_THEN_RIGHT, [[0, 0], [0, 500]]]), 100, 1)
    make.photo(survey, [8], mm_per_px=2)
    if is_us:
        reader.prefer_us_units()
    layers, texts, document = drawing(survey)
    (crack,), (section,), (seen,) = layers["CRACKS-ASTM-D6433-MEDIUM"], layers["SECTIONS"], layers["AREA-SEEN"]
    assert document.header["$INSUNITS"] == code
    assert shapely.get_coordinates(crack).ravel() * unit_m == pytest.approx([99, -1, 100, -1, 100, -2], abs=1e-4)
    assert [end * unit_m for end in section.bounds] == pytest.approx([0, -3.5, 400, 3.5], abs=1e-4)
    assert [end * unit_m for end in seen.bounds] == pytest.approx([99, -3, 101, 1], abs=1e-3)
    assert len(layers["CRACKS-ASTM-D6433-LOW"]) == 1
    assert {"2024-05-01, Provisional", "Scale from: typed.", "200 ft" if is_us else "100 m"} <= set(texts)
    assert "1 more crack is not drawn, as its photo has no place or no scale." in texts


def test_sections_that_share_stations_are_drawn_apart_each_with_its_own_cracks(make, drawing):
    asset = make.asset("bridge", length_m=20, width_m=10)
    save_section(girder := Section(asset=asset, name="Girder", length_m=20, width_m=1))
    make.place(make.photo(make.survey(asset), [8], section=girder, mm_per_px=0.1, lines=[UP_THEN_RIGHT]), 5)
    layers, texts, _ = drawing(asset)
    deck, beam = (shapely.box(*outline.bounds) for outline in layers["SECTIONS"])
    assert deck.disjoint(beam) and beam.contains(layers["CRACKS-AASHTO-CS2"][0]) and "Not surveyed" in texts
    assert len(drawing(girder)[0]["SECTIONS"]) == 1


@pytest.mark.parametrize("name", ["大桥 Ünï", "x\n  0\nEOF", "50%%d ^J \\U+0041^"])
def test_a_name_is_drawn_as_it_was_typed(make, drawing, name):
    layers, _, document = drawing(make.asset(name=name))
    assert "LEGEND" in layers
    texts = [ezdxf.decode_dxf_unicode(text.plain_text()) for text in document.modelspace().query("TEXT")]
    assert "Crack map: " + name.replace("\n", " ") in texts
    handles = [int(entity.dxf.handle, 16) for entity in document.modelspace()]
    assert len(set(handles)) == len(handles) and max(handles) < int(document.header["$HANDSEED"], 16)
