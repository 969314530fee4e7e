"""Many photos at once: one to a core, or several cores to a photo when there are few."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from detection import outputs, photos
from detection.pipeline import analyse, pavement
from detection.results import Findings, Quality

MEGAPIXELS_AT_ONCE = 300  # bounds the memory that many cores take together, to about 4 GB


@dataclass(frozen=True)
class Outcome:
    photo: Path
    message: str
    failed: bool = False


def detect_all(
    stems: dict[Path, str],
    *,
    out: Path,
    cores: int,
    method: str,
    weights: Path | None,
    road_mask: bool,
    mm_per_px: float | None,
) -> Iterator[Outcome]:
    """Analyse each photo and write its outputs under its stem. One photo's failure never stops the others."""
    megapixels = {photo: _megapixels(photo) for photo in stems}
    largest = max([*megapixels.values(), 1e-6])
    workers = max(1, min(cores, round(sum(megapixels.values()) / largest), int(MEGAPIXELS_AT_ONCE / largest)))

    def detect(photo: Path) -> Outcome:
        try:
            image = photos.decode(photo)
            within = pavement(image) if road_mask else None
            findings = analyse(image, method=method, threads=cores // workers, weights=weights, within=within)
            outputs.write(findings, image, out=out, stem=stems[photo], source=photo, mm_per_px=mm_per_px)
        except photos.UnreadablePhotoError as error:
            return Outcome(photo, str(error), failed=True)
        except Exception as error:
            return Outcome(photo, f"The photo could not be finished ({type(error).__name__}: {error}).", failed=True)
        renamed = "" if stems[photo] == photo.stem else f", written as {stems[photo]}"
        return Outcome(photo, _summary(findings, mm_per_px) + renamed)

    pool = ThreadPoolExecutor(workers)
    try:
        largest_first = sorted(stems, key=lambda photo: -megapixels[photo])  # so that no core ends up working alone
        for future in as_completed([pool.submit(detect, photo) for photo in largest_first]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _megapixels(photo: Path) -> float:
    try:
        header = photos.read_header(photo)
    except Exception:  # its turn will report it
        return 0
    return header.width_px * header.height_px / 1e6


def _summary(findings: Findings, mm_per_px: float | None) -> str:
    verdict = findings.quality.replace("_", " ")
    if findings.outline is not None and not len(findings.outline):
        return "could not tell (no pavement found)"
    if findings.patches and (marked := int(findings.patches.marked.sum())):
        return f"{marked} of {findings.patches.marked.size} patches marked; this method measures no widths"
    if not findings.cracks:
        return "no cracks" if findings.quality is Quality.OK else f"could not tell ({verdict})"
    unit, scale = ("px", 1.0) if mm_per_px is None else ("mm", mm_per_px)
    count = len(findings.cracks)
    length = scale * sum(crack.length_px for crack in findings.cracks)
    widest = scale * max(crack.max_width_px for crack in findings.cracks)
    summary = f"{count} crack{'s' * (count > 1)}, {length:,.0f} {unit} long, up to {widest:.2f} {unit} wide"
    return summary if findings.quality is Quality.OK else f"{summary} ({verdict}: there may be more)"
