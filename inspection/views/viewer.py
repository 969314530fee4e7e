"""What the photo viewer is told."""

from typing import Any

import shapely
from django.urls import reverse

from detection.surface.plane import Region
from inspection import photo_files, units
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack
from inspection.models import Analysis, Photo

MARKS = {"rejected": "x", "filtered": "f", "outside": "o", "carried": "c"}


def settings(
    photo: Photo,
    cracks: list[GradedCrack],
    selection: list[GradedCrack],
    *,
    region: Region,
    opinion: Analysis | None,
    upcoming: Photo | None,
) -> dict[str, Any]:
    """`marks` has a character for each crack number: its rank, one of MARKS, or a dash if there is no such crack."""
    marks = {each.crack.number: _mark(each) for each in cracks}
    of_run = photo.analysis.crack_count if photo.analysis else 0
    return {
        **tiling(photo),
        "lines": reverse("lines", args=[photo.analysis_id]) if photo.analysis_id else None,
        "drawn": {each.crack.number: each.crack.points for each in cracks if each.crack.number > of_run},
        "marks": "".join(marks.get(number, "-") for number in range(1, max(marks, default=0) + 1)),
        "region": rings(photo, region),
        "outline": photo.outline,
        "missed": photo.disputes.get("missed", []),
        "heat": opinion and reverse("picture", args=[opinion.pk]),
        "score": reverse("box-score", args=[photo.pk]),
        "selected": [each.crack.number for each in selection],
        "units": scale_units(photo),
        "upcoming": _first_files(upcoming) if upcoming else [],
    }


def tiling(photo: Photo) -> dict[str, Any]:
    return {
        "width": photo.width_px,
        "height": photo.height_px,
        "tileSize": photo_files.TILE_PX,
        "topLevel": photo_files.top_level(photo),
        "tiles": reverse("tile", args=[photo.pk, 0, 0, 0]).removesuffix("0/0_0.jpg"),
    }


def rings(photo: Photo, region: Region) -> list[Any] | None:
    """Of the part that counts, unless that is the whole photo."""
    if regions.is_whole(photo, region):
        return None
    return [shapely.get_coordinates(ring).round(1).tolist() for ring in shapely.get_rings(shapely.get_parts(region))]


def scale_units(photo: Photo) -> list[tuple[str, float]]:
    """For the scale bar: each unit, and how much of it a pixel is."""
    length, width, mm = units.length(), units.width(), None if photo.is_tilted else photo.mm_per_px
    return [(length.symbol, mm / 1000 / length.size), (width.symbol, mm / width.size)] if mm else [("px", 1)]


def _mark(crack: GradedCrack) -> str:
    return MARKS.get("carried" if crack.carried == "rejected" else crack.status) or str(crack.rank)


def _first_files(photo: Photo) -> list[str]:
    """To fetch ahead."""
    level = min(1, photo_files.top_level(photo))
    shrink = 2 ** (photo_files.top_level(photo) - level) * photo_files.TILE_PX
    spots = [(level, x, y) for x in range(-(-photo.width_px // shrink)) for y in range(-(-photo.height_px // shrink))]
    tiles = [reverse("tile", args=[photo.pk, *spot]) for spot in dict.fromkeys([(0, 0, 0), *spots])]
    return [reverse("lines", args=[photo.analysis_id]), *tiles]
