"""The three files that `detect` writes for a photo."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from detection.patterns import linear_pattern, net_pattern
from detection.results import Crack, CrackedArea, Findings, PatchGroup, Pattern, Pixels, Points

OVERLAY_SIDE_PX = 2000  # a larger photo's overlay is reduced by a whole factor to fit

_CRACK_BGR = (0, 94, 255)
_AREA_BGR = (233, 180, 86)
_OUTLINE_BGR = (66, 228, 240)
_SUBPIXEL_BITS = 4
_QUICK_PNG = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 1),
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_RLE),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE),
)


def write(findings: Findings, image: Pixels, *, out: Path, stem: str, source: Path, mm_per_px: float | None) -> None:
    """The JSON goes last, so where it exists the pictures are whole."""
    report = out / f"{stem}.json"
    report.unlink(missing_ok=True)
    overlay = cv2.imencode(".jpg", draw_overlay(findings, image), (cv2.IMWRITE_JPEG_QUALITY, 88))[1]
    with ThreadPoolExecutor(1) as pool:  # OpenCV lets go of the interpreter, which the JSON needs
        mask = pool.submit(cv2.imencode, ".png", findings.mask, _QUICK_PNG)
        text = json.dumps({"source": str(source)} | as_json(findings, mm_per_px), allow_nan=False)
    (out / f"{stem}.mask.png").write_bytes(mask.result()[1].data)
    (out / f"{stem}.overlay.jpg").write_bytes(overlay.data)
    report.write_text(text + "\n")


def as_json(findings: Findings, mm_per_px: float | None) -> dict[str, object]:
    """With a scale, the size of its pieces names a net and its cracks. Without one, every millimetre is null."""
    patterns = [
        area.pattern if mm_per_px is None else net_pattern(area.piece_size_px * mm_per_px) for area in findings.areas
    ]
    return {
        "width_px": findings.width_px,
        "height_px": findings.height_px,
        "quality": findings.quality,
        "method": findings.method,
        "model_version": findings.model_version,
        "mm_per_px": mm_per_px,
        "patches_only": findings.patches is not None,
        "road_outline": None if findings.outline is None else findings.outline.round(1).tolist(),
        "cracks": [_patches_json(group, mm_per_px) for group in findings.patches.groups]
        if findings.patches
        else [
            _crack_json(crack, crack.pattern if crack.area is None else patterns[crack.area], mm_per_px)
            for crack in findings.cracks
        ],
        "areas": [_area_json(area, name, mm_per_px) for area, name in zip(findings.areas, patterns, strict=True)],
    }


def draw_overlay(findings: Findings, image: Pixels) -> Pixels:
    """The photo as BGR, with the centre lines in orange, cracked areas in blue and the road's outline in yellow."""
    height, width = image.shape[:2]
    shrink = min(math.ceil(max(height, width) / OVERLAY_SIDE_PX), height, width)
    whole = image[: height - height % shrink, : width - width % shrink]
    reduced = cv2.resize(whole, (width // shrink, height // shrink), interpolation=cv2.INTER_AREA)
    overlay = np.asarray(cv2.cvtColor(reduced, cv2.COLOR_RGB2BGR), np.uint8)

    def draw(lines: list[Points], colour: tuple[int, int, int], *, closed: bool) -> None:
        placed = [(((line + 0.5) / shrink - 0.5) * (1 << _SUBPIXEL_BITS)).astype(np.int32) for line in lines]
        cv2.polylines(overlay, placed, closed, colour, thickness=2, shift=_SUBPIXEL_BITS)

    if findings.patches:
        marked = cv2.resize(findings.mask, overlay.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
        overlay[marked] = overlay[marked] * 0.65 + np.multiply(_CRACK_BGR, 0.35)
    if findings.outline is not None and len(findings.outline):
        draw([findings.outline], _OUTLINE_BGR, closed=True)
    draw([area.outline for area in findings.areas], _AREA_BGR, closed=True)
    draw([crack.points for crack in findings.cracks], _CRACK_BGR, closed=False)
    return overlay


def _both_units(name: str, pixels: float, mm_per_px: float | None) -> dict[str, float | None]:
    pixels = round(pixels, 3)
    return {f"{name}_px": pixels, f"{name}_mm": None if mm_per_px is None else round(pixels * mm_per_px, 8)}


def _crack_json(crack: Crack, pattern: Pattern, mm_per_px: float | None) -> dict[str, object]:
    return {
        **_both_units("length", crack.length_px, mm_per_px),
        **_both_units("mean_width", crack.mean_width_px, mm_per_px),
        **_both_units("max_width", crack.max_width_px, mm_per_px),
        **_both_units("width_uncertainty", crack.width_uncertainty_px, mm_per_px),
        "direction_deg": round(crack.direction_deg, 1) % 180,
        "pattern": pattern,
        "area": crack.area,
        "confidence": round(crack.confidence, 3),
        "points": crack.points.round(2).tolist(),
        "widths_px": crack.widths_px.round(2).tolist(),
    }


def _patches_json(group: PatchGroup, mm_per_px: float | None) -> dict[str, object]:
    across, down = group.points[-1] - group.points[0]
    return {
        **_both_units("length", float(np.linalg.norm(np.diff(group.points, axis=0), axis=1).sum()), mm_per_px),
        **dict.fromkeys(f"{name}_width_{unit}" for name in ("mean", "max") for unit in ("px", "mm")),
        "pattern": linear_pattern(math.degrees(math.atan2(across, -down))),
        "confidence": round(group.confidence, 3),
        "points": group.points.round(1).tolist(),
    }


def _area_json(area: CrackedArea, pattern: Pattern, mm_per_px: float | None) -> dict[str, object]:
    return {
        "pattern": pattern,
        "pieces": area.pieces,
        **_both_units("piece_size", area.piece_size_px, mm_per_px),
        "area_px2": round(area.area_px2, 1),
        "area_mm2": None if mm_per_px is None else round(area.area_px2 * mm_per_px**2, 8),
        "outline": area.outline.round(1).tolist(),
    }
