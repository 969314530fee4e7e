"""GIS layers in WGS 84. What has no known place is a feature all the same, with no geometry."""

import shutil
from collections.abc import Iterator
from datetime import date
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import msgspec
import numpy as np
import shapely
from django.conf import settings

from inspection.exports import streaming
from inspection.exports.columns import Value
from inspection.exports.tables import Table

BATCH = 5000
_DTYPES: dict[type, str] = {str: "object", int: "int64", float: "float64", bool: "bool", date: "datetime64[D]"}


def stream_geojson(table: Table) -> Iterator[bytes]:
    before = b'{"type":"FeatureCollection","name":%b,"features":[\n' % msgspec.json.encode(table.name)
    for piece in streaming.in_pieces(table.features()):
        yield before + b",\n".join(_feature(shape, dict(zip(table.keys, row, strict=True))) for shape, row in piece)
        before = b",\n"
    yield b"\n]}\n"


def _feature(shape: shapely.Geometry | None, properties: dict[str, Value]) -> bytes:
    geometry = None if shape is None else msgspec.Raw(shapely.to_geojson(shape))
    return msgspec.json.encode({"type": "Feature", "geometry": geometry, "properties": properties})


def write_geopackage(table: Table, file: IO[bytes]) -> None:
    from pyogrio import raw

    assert table.listing.shapes
    features = table.features()
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        path = Path(scratch, f"{table.name}.gpkg")
        for number in count():
            batch = list(islice(features, BATCH))
            if number and not batch:
                break
            columns = [[row[index] for _shape, row in batch] for index in range(len(table.columns))]
            raw.write(
                str(path),
                shapely.to_wkb(np.array([shape for shape, _row in batch], object)),
                [_typed(values, column.kind.type) for values, column in zip(columns, table.columns, strict=True)],
                table.keys,
                field_mask=[np.array([value is None for value in values], bool) for values in columns],
                layer=table.name,
                driver="GPKG",
                geometry_type=table.listing.shapes.type,
                crs="EPSG:4326",
                append=number > 0,
                layer_metadata={"DESCRIPTION": " ".join(map(str, table.listing.notes))},
                dataset_options={"VERSION": "1.2"},  # GDAL before 3.7.1 warns of the newest
            )
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _typed(values: list[Value], kind: type) -> np.ndarray:
    blank = 0 if kind in (int, float, bool) else None  # the mask makes it null
    return np.array([blank if value is None else value for value in values], _DTYPES[kind])
