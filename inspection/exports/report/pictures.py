"""A photo as it is printed: reduced, with its cracks and its scale bar."""

import math

import numpy as np
from django.core.files.storage import default_storage
from PIL import Image

from inspection import photo_files, units
from inspection.exports.report.blocks import ScaleBar, colour
from inspection.exports.report.canvas import round_down, svg
from inspection.models import Photo
from inspection.photo_files import TILE_PX

LONGEST_PX = 900  # 275 dots an inch across half a page
QUALITY = 72
BAR_X, BAR_Y, BAR_LONGEST = 0.04, 0.95, 0.4  # shares of the picture


def file_name(photo: Photo) -> str | None:
    """None until an analysis has made its tiles, after which it makes the thumbnail."""
    return f"{photo.pk}.jpg" if default_storage.exists(photo_files.thumbnail_path(photo)) else None


def reduced(photo: Photo) -> Image.Image:
    """From the viewer's tiles, so that no original is decoded."""
    top = photo_files.top_level(photo)
    halvings = min(top, math.floor(math.log2(max(max(photo.size_px) / LONGEST_PX, 1))))
    width, height = (math.ceil(side / 2**halvings) for side in photo.size_px)
    picture = Image.new("RGB", (width, height))
    for row in range(math.ceil(height / TILE_PX)):
        for column in range(math.ceil(width / TILE_PX)):
            with default_storage.open(photo_files.tile_path(photo, top - halvings, column, row)) as file:
                picture.paste(Image.open(file), (column * TILE_PX, row * TILE_PX))
    picture.thumbnail((LONGEST_PX, LONGEST_PX))
    return picture


def cracks_svg(photo: Photo) -> str:
    paths = (
        f'<path d="{path}" fill="none" stroke="{colour(rank)}" stroke-width="1.3"/>' for rank, path in photo.sketch
    )
    return svg(*photo.sketch_box, paths)


def scale_bar(photo: Photo) -> ScaleBar | None:
    """A round length, measured on the surface along the very pixels that the bar covers."""
    calibration = photo.calibration
    if calibration is None or photo.is_tilted:
        return None
    shares = np.linspace(0, BAR_LONGEST, 20)
    points_mm = calibration.to_mm([((BAR_X + share) * photo.width_px, BAR_Y * photo.height_px) for share in shares])
    along_mm = np.linalg.norm(points_mm - points_mm[0], axis=1)
    long_mm = 1000 * units.length().size
    unit_mm = long_mm if along_mm[-1] >= long_mm else units.width().size
    length_mm = unit_mm * round_down(along_mm[-1] / unit_mm)
    return ScaleBar(BAR_X, BAR_Y, float(np.interp(length_mm, along_mm, shares)), units.span(length_mm))
