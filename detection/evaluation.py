"""Runs a method over labelled photos and scores it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from detection import methods, pipeline, scoring
from detection.training.labelled import Mask, labels_folder, read_labelled


def evaluate(
    method: str,
    photos: Sequence[Path],
    *,
    weights: Path | None = None,
    threads: int = 1,
    report: Callable[[float], None] = lambda share: None,
) -> dict[str, float]:
    def pairs() -> Iterator[tuple[Mask, Mask]]:
        for done, photo in enumerate(photos):
            report(done / len(photos))
            image, labelled = read_labelled(photo, labels_folder(method))
            if method == methods.ROAD_FINDER:
                found = pipeline.filled(pipeline.pavement(image, weights), image.shape)
            else:
                found = pipeline.analyse(image, method=method, weights=weights, threads=threads).mask
            yield labelled, found > 0

    if method == methods.ROAD_FINDER:
        return scoring.score_pavement(pairs())
    cell_px = methods.load(method, threads=threads, weights=weights).cell_px
    return scoring.score(pairs(), patch_px=cell_px if methods.KINDS[method].patches_only else None)
