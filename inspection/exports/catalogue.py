"""Everything that can be downloaded, of which records and as which kinds of file. Routes and menus follow from it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from inspection.exports.choices import Choice
from inspection.exports.columns import Words
from inspection.exports.formats import delimited, layers, workbook
from inspection.exports.lists import assets, conditions, cracks, growth, photos, plans, ratings, repairs, years
from inspection.exports.scope import Scope
from inspection.exports.streaming import begun
from inspection.exports.tables import Listing, Table
from inspection.models import Asset, Network, Section, Survey
from inspection.models.networks import InNetwork
from inspection.models.plans import Plan

Content = IO[bytes] | Iterator[bytes]
WHOLE_LIST = Choice()


@dataclass(frozen=True)
class Format:
    label: str
    media_type: str


@dataclass(frozen=True)
class Export:
    name: str
    label: Words
    of: tuple[type[InNetwork], ...]
    makers: Mapping[str, Callable[[Scope], Content]]  # by suffix
    choice: Choice = WHOLE_LIST


FORMATS = {
    "csv": Format("CSV", "text/csv"),
    "xlsx": Format("Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "geojson": Format("GeoJSON", "application/geo+json"),
    "gpkg": Format("GeoPackage", "application/geopackage+sqlite3"),
    "dxf": Format("DXF", "image/vnd.dxf"),
    "zip": Format("ZIP", "application/zip"),
}
NOUNS: dict[type[InNetwork], str] = {
    Network: "networks",
    Asset: "assets",
    Section: "sections",
    Survey: "surveys",
    Plan: "plans",
}
_TABLES = {"csv": delimited.stream, "xlsx": workbook.stream}
_ANY = Network, Asset, Section, Survey


def _spooled(write: Callable[[IO[bytes]], None]) -> IO[bytes]:
    """For a format whose first bytes depend on its last."""
    file = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 - the response closes it
    write(file)
    file.seek(0)
    return file


def _listed(name: str, listing: Listing, of: tuple[type[InNetwork], ...], choice: Choice = WHOLE_LIST) -> Export:
    def streamed(stream: Callable[[Table], Iterator[bytes]], scope: Scope) -> Content:
        return begun(stream(Table(name, listing, scope)))

    def geopackage(scope: Scope) -> Content:
        return _spooled(partial(layers.write_geopackage, Table(name, listing, scope)))

    makers: dict[str, Callable[[Scope], Content]] = {key: partial(streamed, each) for key, each in _TABLES.items()}
    if listing.shapes:
        makers |= {"geojson": partial(streamed, layers.stream_geojson), "gpkg": geopackage}
    return Export(name, listing.label, of, makers, choice)


def _crack_map(scope: Scope) -> Content:
    from inspection.exports import crack_map

    return _spooled(partial(crack_map.write, scope))


def _masks(scope: Scope) -> Content:
    from inspection.exports import masks

    return begun(masks.stream(scope))


EXPORTS = {
    export.name: export
    for export in (
        _listed("assets", assets.ASSETS, (Network,), assets.ASSET_CHOICE),
        _listed("sections", assets.SECTIONS, _ANY),
        _listed("surveys", assets.SURVEYS, (Network, Asset)),
        _listed("ratings", ratings.RATINGS, (Network, Asset)),
        _listed("photos", photos.PHOTOS, _ANY, photos.PHOTO_CHOICE),
        _listed("unfiled", photos.UNFILED, (Network,), photos.PHOTO_CHOICE),
        _listed("review-queue", photos.QUEUE, (Network,), photos.QUEUE_CHOICE),
        _listed("cracks", cracks.CRACKS, _ANY, cracks.CRACK_CHOICE),
        _listed("conditions", conditions.CONDITIONS, _ANY),
        _listed("quantities", conditions.QUANTITIES, _ANY),
        _listed("history", years.YEARS, (Network,)),
        _listed("worse", conditions.WORSE, (Network,), conditions.WORSE_CHOICE),
        _listed("comparisons", growth.COMPARISONS, (Survey,), growth.GROWTH_CHOICE),
        _listed("growth", growth.CHANGES, (Survey,), growth.GROWTH_CHOICE),
        _listed("priorities", repairs.PRIORITIES, (Network,), repairs.PRIORITY_CHOICE),
        _listed("work-orders", repairs.WORK_ORDERS, (Network,), repairs.WORK_CHOICE),
        _listed("treatments", repairs.TREATMENTS, (Network,)),
        _listed("works", plans.WORKS, (Plan,), plans.LineChoice()),
        Export("crack-map", _("Crack map"), (Asset, Section, Survey), {"dxf": _crack_map}),
        Export("labels", _("Reviewed photos and masks"), (Network, Asset, Survey), {"zip": _masks}),
    )
}


def route_name(model: type[InNetwork], name: str, suffix: str) -> str:
    return f"download-{NOUNS[model]}-{name}-{suffix}"
