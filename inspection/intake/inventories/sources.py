"""Tells a file's format from its content, and reads it as a table."""

import re
import zipfile
import zlib
from pathlib import PurePosixPath

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake import table_files
from inspection.intake.inventories import columns, layers, nbi, ourairports
from inspection.intake.inventories.layers import Source

MOST_BYTES = 100 * 10**6
NAMES = (*columns.NAMES, *nbi.NEEDED, *ourairports.NEEDED)
READABLE_IN_ZIP = (".csv", ".tsv", ".txt", ".geojson", ".json", ".gpkg")


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise ValidationError(_("The file is over %(size)d MB. Split it.") % {"size": MOST_BYTES // 10**6})


def read(content: bytes, layer: str = "") -> Source:
    if content.startswith(b"PK\x03\x04"):
        return _read_zip(content, layer)
    if content.startswith(b"SQLite format 3\0"):
        return layers.read_geopackage(content, layer)
    if content.startswith(layers.SHAPEFILE_MARK):
        raise ValidationError(_("A Shapefile is several files. Zip the .shp with its .shx, .dbf and .prj."))
    if content.startswith(table_files.OLD_EXCEL_MARK):
        return Source("Excel", table_files.read_table(content))
    text = table_files.as_text(content)
    if re.match(r"\s*\{", text):
        return layers.read_geojson(text)
    if re.match(r"\s*(<\?|<!|<\w+[ >]|%PDF)", text):
        raise ValidationError(_("This is not CSV, Excel, GeoJSON, a GeoPackage or a zipped Shapefile."))
    return Source("CSV", table_files.read_text(nbi.requoted(text), names=NAMES))


def _read_zip(content: bytes, layer: str) -> Source:
    archive = table_files.open_archive(content)
    if "[Content_Types].xml" in archive.namelist():
        return Source("Excel", table_files.read_table(content, names=NAMES))
    members = {
        PurePosixPath(name.lower()): name for name in archive.namelist() if not PurePosixPath(name).name.startswith(".")
    }
    if shapes := {name[:-4]: path for path, name in members.items() if path.suffix == ".shp"}:
        path = shapes[layers.choose(list(shapes), layer)]
        beside = {suffix: members.get(path.with_suffix(suffix)) for suffix in layers.SHAPEFILE_PARTS}
        parts = {suffix: _unpack(archive, name) for suffix, name in beside.items() if name}
        return layers.read_shapefile(parts, list(shapes))
    others = [name for path, name in members.items() if path.suffix in READABLE_IN_ZIP]
    if len(others) != 1 or (inner := _unpack(archive, others[0])).startswith(b"PK"):
        raise ValidationError(_("The ZIP must hold a Shapefile, or else one CSV, GeoJSON or GeoPackage file."))
    check_bytes(len(inner))
    return read(inner, layer)


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        with archive.open(name) as member:
            return member.read(archive.getinfo(name).file_size + 1)
    except (EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise ValidationError(_("%(name)s is damaged or has a password.") % {"name": name}) from None
