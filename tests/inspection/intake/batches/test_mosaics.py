import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.transform import Affine

from detection.surface import plane
from inspection.editing import photos
from inspection.grading import regions
from inspection.models import Photo

WIDTH, HEIGHT = 400, 300
CORNERS = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]], float)
IN_FEET = "+proj=tmerc +lat_0=59 +lon_0=10 +k=0.9999 +x_0=200000 +ellps=GRS80 +units=us-ft"


def grid(field, crs, size, turn_deg=0):
    centre = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*field.at(200, 1))
    placed = Affine.translation(*centre) @ Affine.rotation(turn_deg) @ Affine.scale(size, -size)
    return placed @ Affine.translation(-WIDTH / 2, -HEIGHT / 2)


def tiff(crs, transform, pixels=None, mask=None, **options):
    pixels = np.full((3, HEIGHT, WIDTH), 120, np.uint8) if pixels is None else pixels
    shape = {"width": WIDTH, "height": HEIGHT, "count": len(pixels), "dtype": "uint8", "photometric": "RGB"}
    with rasterio.MemoryFile() as file:
        with file.open(driver="GTiff", crs=crs, transform=transform, **shape, **options) as raster:
            raster.write(pixels)
            if mask is not None:
                raster.write_mask(mask)
        return file.read()


@pytest.mark.parametrize(
    ("crs", "size", "turn_deg"),
    [
        ("EPSG:32632", 0.005, 0),
        ("EPSG:25833", 0.005, 37),
        ("EPSG:3857", 0.01, 0),
        ("EPSG:4326", 5e-8, 0),
        ("EPSG:4326", 5e-8, 20),
        (IN_FEET, 0.02, -100),
    ],
)
def test_a_tile_is_scaled_and_placed_as_geodesics_say(make, field, crs, size, turn_deg):
    field.road()
    transform = grid(field, crs, size, turn_deg)
    photo = make.upload(content=tiff(crs, transform), name="tile.tif").photo
    geod = pyproj.Geod(ellps="WGS84")
    degrees = np.array(
        pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*(transform @ tuple(CORNERS.T)))
    )

    corners_mm = photo.calibration.to_mm(CORNERS)
    for a, b in [(0, 1), (1, 2), (0, 2)]:
        true_m = geod.inv(*degrees[:, a], *degrees[:, b])[2]
        assert np.linalg.norm(corners_mm[a] - corners_mm[b]) / 1000 == pytest.approx(true_m, rel=1e-4)
    spots = plane.apply(regions.to_section(photo, photo.calibration), CORNERS - 0.5)
    assert max(geod.inv(*field.at(*spot), *true)[2] for spot, true in zip(spots, degrees.T, strict=True)) < 0.1
    assert (photo.scale_source, photo.placed_by) == ("mosaic", "mosaic")


@pytest.mark.parametrize("kind", ["alpha", "nodata", "mask"])
def test_margins_and_holes_are_not_seen_surface(make, field, kind):
    field.road()
    shown = np.ones((HEIGHT, WIDTH), bool)
    shown[:, 100:200] = shown[100:200, 250:350] = False
    pixels = np.full((3, HEIGHT, WIDTH), 120, np.uint8) * shown
    pixels[:, 50:54] = 0  # a black crack
    options = {
        "alpha": {"pixels": np.vstack([pixels, 255 * shown[None]]).astype(np.uint8), "alpha": "YES"},
        "nodata": {"pixels": pixels, "nodata": 0},
        "mask": {"pixels": pixels, "mask": shown},
    }[kind]
    photo = make.upload(content=tiff("EPSG:32632", grid(field, "EPSG:32632", 0.002), **options)).photo
    photo = make.finish(photo, make.findings())
    inside_edges_px = WIDTH * HEIGHT - 106 * HEIGHT - 106**2
    assert photo.seen_m2 == pytest.approx(inside_edges_px * 0.002**2, rel=0.005)
    assert not photo.outline_needs_a_look

    photos.move(Photo.objects.filter(pk=photo.pk), make.survey(make.asset("bridge")), None)
    assert Photo.objects.get().seen_m2 == pytest.approx(photo.seen_m2)


def test_a_tile_that_cannot_say_where_it_is_gives_no_scale_or_spot(make, field):
    field.road()
    utm = grid(field, "EPSG:32632", 0.005)
    for content in (tiff(None, utm), tiff("EPSG:4326", utm)):
        receipt = make.upload(content=content)
        assert (receipt.photo.mm_per_px, receipt.photo.position, "no scale" in receipt.message) == (None, None, True)
    mirrored = make.upload(content=tiff("EPSG:32632", utm @ Affine.scale(1, -1) @ Affine.translation(0, -HEIGHT))).photo
    assert (mirrored.mm_per_px, mirrored.station_m) == (pytest.approx(5, rel=1e-3), None)
    blank = make.upload(content=tiff("EPSG:32632", utm, np.zeros((3, HEIGHT, WIDTH), np.uint8), nodata=0))
    assert (blank.outcome, "all margin" in blank.message) == ("refused", True)


def test_a_tile_that_is_wider_than_its_road_says_so(make, field):
    field.road()
    along_the_road_deg = 28.5
    narrow, wide = (
        tiff("EPSG:32632", grid(field, "EPSG:32632", size, along_the_road_deg)) for size in (0.01, 14 / 300)
    )
    assert "outside its section" not in make.upload(content=narrow).message
    assert "50% of it lies outside its section" in make.upload(content=wide).message
