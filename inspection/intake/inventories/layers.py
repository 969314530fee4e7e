"""GIS files as a table, with a shape in degrees for each row.

GDAL picks its driver by content, and some drivers follow paths and addresses. So it sees only files whose first bytes
have been checked, alone in a folder, under names of ours. GeoJSON, whose "crs" may be a link, never reaches it.
"""

import json
import re
import sqlite3
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake import table_files
from inspection.intake.tables import Row, Table

SHAPEFILE_MARK = b"\0\0\x27\x0a"
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")


@dataclass
class Source:
    format: str
    table: Table
    shapes: list[Any] | None = None  # per row: a geometry, None, or in words why it cannot be used
    layers: list[str] = field(default_factory=list)


class LayerError(ValidationError):
    def __init__(self, layers: list[str]) -> None:
        super().__init__(_("Choose one of the file's layers: %(names)s.") % {"names": ", ".join(layers)})
        self.layers = layers


def choose(layers: list[str], wanted: str) -> str:
    if wanted not in layers and (wanted or len(layers) > 1):
        raise LayerError(layers)
    return wanted or layers[0]


def read_geojson(text: str) -> Source:
    try:
        document = json.loads(text)
        features = [document] if document["type"] == "Feature" else document["features"]
        table_files.check_size(len(features))
        records = [(each.get("properties") or {}) for each in features]
        records = [{"id": f["id"]} | r if "id" in f else r for f, r in zip(features, records, strict=True)]
        header = list(dict.fromkeys(name for record in records for name in record))
        table_files.check_size(0, len(header))
        table = _table(header, [[record.get(name) for record in records] for name in header], len(records))
        drawn = [each.get("geometry") and json.dumps(each["geometry"]) for each in features]
        crs = json.dumps(document.get("crs") or "CRS84")
    except json.JSONDecodeError as error:
        raise ValidationError(_("The GeoJSON is broken at line %(line)d.") % {"line": error.lineno}) from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise ValidationError(_("This JSON is not a GeoJSON FeatureCollection.")) from None
    code = re.search(r"EPSG\W+(?:[\d.]+[:/])?(\d+)", crs, re.IGNORECASE)
    system = f"EPSG:{code[1]}" if code else "EPSG:4326" if "CRS84" in crs else None
    shapes = shapely.from_geojson(np.array([each or None for each in drawn], object), on_invalid="ignore")
    return Source("GeoJSON", table, _in_degrees(shapes, drawn, system))


def read_geopackage(content: bytes, layer: str) -> Source:
    """Only plain tables: a view or a virtual table is code."""
    query = """SELECT table_name FROM gpkg_contents JOIN sqlite_master ON name = table_name
               WHERE data_type = 'features' AND rootpage > 0 ORDER BY 1"""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "layer.gpkg").write_bytes(content)
        try:
            with closing(sqlite3.connect(path)) as database:
                code = "SELECT 1 FROM sqlite_master WHERE name LIKE 'gpkg%' AND type != 'trigger' AND rootpage = 0"
                names = [] if database.execute(code).fetchone() else [name for (name,) in database.execute(query)]
        except sqlite3.Error:
            names = []
        if not names:
            raise ValidationError(_("This is not a GeoPackage with a table of features, or it is damaged."))
        return Source("GeoPackage", *_read_layer(f"GPKG:{path}", choose(names, layer)), names)


def read_shapefile(parts: dict[str, bytes], names: list[str]) -> Source:
    if missing := [suffix for suffix in SHAPEFILE_PARTS[:3] if suffix not in parts]:
        raise ValidationError(_("The Shapefile lacks its %(part)s file.") % {"part": missing[0]})
    if not parts[".shp"].startswith(SHAPEFILE_MARK):
        raise ValidationError(_("The .shp file is not a Shapefile."))
    with tempfile.TemporaryDirectory() as folder:
        for suffix, content in parts.items():
            (Path(folder) / f"layer{suffix}").write_bytes(content)
        return Source("Shapefile", *_read_layer(f"{folder}/layer.shp", "layer"), names)


def _read_layer(path: str, layer: str) -> tuple[Table, list[Any]]:
    from pyogrio import errors, raw  # slow to load, and few requests need it

    try:
        with warnings.catch_warnings(action="ignore"):
            facts, _ids, drawn, values = raw.read(
                path, layer=layer, force_2d=True, max_features=table_files.MOST_ROWS + 1, datetime_as_string=True
            )
    except (errors.DataSourceError, errors.DataLayerError, LookupError, ValueError):
        raise ValidationError(_("The layer is damaged, and cannot be read.")) from None
    if drawn is None:
        raise ValidationError(_("The layer holds no shapes."))
    table_files.check_size(len(drawn), len(values))
    table = _table(list(facts["fields"]), [column.tolist() for column in values], len(drawn))
    return table, _in_degrees(shapely.from_wkb(drawn, on_invalid="ignore"), drawn, facts["crs"])


def _table(header: list[str], columns: list[list[Any]], count: int) -> Table:
    header = [str(table_files.as_cell(name)) for name in header]
    return Table(header, [Row(n + 1, [table_files.as_cell(column[n]) for column in columns]) for n in range(count)])


def _in_degrees(shapes: np.ndarray, drawn: Sequence[Any], crs: str | None) -> list[Any]:
    import pyproj

    try:
        system = pyproj.CRS(crs or "")
        if re.match("undefined", system.name, re.IGNORECASE):
            raise pyproj.exceptions.CRSError(system.name)
        transformer = pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        return [_("The file names no known coordinate system.") if each else None for each in drawn]
    moved = shapely.transform(shapes, transformer.transform, interleaved=False)
    at_origin = shapely.equals_exact(shapes, shapely.Point(0, 0))
    moved[at_origin] = shapes[at_origin]  # 0, 0 is "no position" in any system
    broken = _("Its geometry is broken.")
    return [broken if given and shape is None else shape for shape, given in zip(moved, drawn, strict=True)]
