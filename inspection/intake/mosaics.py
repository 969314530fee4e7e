"""What a GeoTIFF tile of a mosaic says of itself: its scale, its place on the Earth, and which pixels are margin."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pyproj
import rasterio
import shapely
from rasterio import features
from rasterio.enums import MaskFlags
from scipy import ndimage
from shapely.geometry import shape

from detection.surface import plane
from detection.surface.plane import Matrix, Region

MASK_PX = 2000
EDGE_PX = 3  # the step from margin to surface looks like a crack
THINNEST_MARGIN_PX = 25  # the no-data colour is often black, as the bottom of a crack is
SLIT_PX = 0.02
MOST_PIECES = 50


@dataclass(frozen=True)
class Ground:
    longitude: float  # of the tile's centre
    latitude: float
    to_mm: Matrix  # from pixels to millimetres east and south

    @property
    def heading_deg(self) -> float:
        """Of the tile's top."""
        east, south = -self.to_mm[:2, 1]
        return math.degrees(math.atan2(east, -south)) % 360

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.to_mm) < 0)


@dataclass(frozen=True)
class Tile:
    has_grid: bool = False  # it maps pixels to coordinates, though perhaps not to known ones
    ground: Ground | None = None
    imaged: list[list[float]] | None = None  # the outline of all that is not margin; None if there is no margin


def read_tile(stream: BinaryIO) -> Tile:
    """A TIFF that GDAL cannot open is an ordinary photo."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.MemoryFile(stream.read()) as file,
            file.open(driver="GTiff") as raster,
        ):
            return Tile(not raster.transform.is_identity, _ground(raster), _imaged(raster))
    except rasterio.errors.RasterioError:
        return Tile()
    finally:
        stream.seek(0)


def _ground(raster: Any) -> Ground | None:
    """Measured on the ellipsoid, since a map's metre is not one: Web Mercator's is half a metre at 60° north."""
    if raster.transform.is_identity or not raster.crs:
        return None
    half_width, half_height = raster.width / 2, raster.height / 2
    columns, rows = half_width * np.array([1, 0, 2, 1, 1]), half_height * np.array([1, 1, 1, 0, 2])
    try:
        to_degrees = pyproj.Transformer.from_crs(raster.crs.to_wkt(), "EPSG:4326", always_xy=True)
        longitudes, latitudes = to_degrees.transform(*raster.xy(rows, columns, offset="ul"))
    except pyproj.exceptions.ProjError:
        return None
    if not (np.abs(latitudes) <= 90).all() or not (np.abs(longitudes) <= 360).all():
        return None
    centre = np.full(4, longitudes[0]), np.full(4, latitudes[0])
    azimuths_deg, _back, distances_m = pyproj.Geod(ellps="WGS84").inv(*centre, longitudes[1:], latitudes[1:])
    turns = np.radians(azimuths_deg)
    left, right, top, bottom = (1000 * distances_m * np.array([np.sin(turns), -np.cos(turns)])).T
    to_mm = np.eye(3)
    to_mm[:2, 0], to_mm[:2, 1] = (right - left) / raster.width, (bottom - top) / raster.height
    return Ground(float((longitudes[0] + 180) % 360 - 180), float(latitudes[0]), to_mm)


def _imaged(raster: Any) -> list[list[float]] | None:
    flags = raster.mask_flag_enums[0]
    if MaskFlags.all_valid in flags:
        return None
    step = math.ceil(max(raster.shape) / MASK_PX)
    margin = raster.dataset_mask(out_shape=tuple(math.ceil(side / step) for side in raster.shape)) < 128
    if MaskFlags.nodata in flags:
        size = math.ceil(THINNEST_MARGIN_PX / step) | 1
        inner = ndimage.minimum_filter(np.pad(margin, size, constant_values=True), size)
        margin = ndimage.maximum_filter(inner, size)[size:-size, size:-size]
    if not margin.any():
        return None
    surface = ~ndimage.maximum_filter(margin, 2 * math.ceil(EDGE_PX / step) + 1)
    zoom = raster.width / margin.shape[1], raster.height / margin.shape[0]
    pieces = [shape(piece) for piece, _value in features.shapes(surface.view(np.uint8), surface)]
    largest = sorted(pieces, key=lambda piece: -piece.area)[:MOST_PIECES]
    region = shapely.transform(shapely.MultiPolygon(largest).simplify(1), lambda points: points * zoom - 0.5)
    return _as_one_ring(plane.polygonal(region))


def _as_one_ring(region: Region) -> list[list[float]]:
    """An outline is one ring, so hair-thin necks join its islands and slits open its holes."""
    while len(parts := shapely.get_parts(region)) > 1:
        region |= shapely.shortest_line(parts[0], shapely.union_all(parts[1:])).buffer(2 * SLIT_PX, quad_segs=1)
    whole = plane.largest(region)
    while whole.interiors:
        slit = shapely.shortest_line(whole.exterior, shapely.MultiLineString(list(whole.interiors)))
        whole = plane.largest(whole - slit.buffer(SLIT_PX, quad_segs=1))
    ring: list[list[float]] = shapely.get_coordinates(whole)[:-1].round(4).tolist()
    return ring
