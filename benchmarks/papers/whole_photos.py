"""Every crack method on the same whole photos, through the pipeline that `detect` and the workers use."""

import time
from pathlib import Path

from benchmarks.papers.findings import table, verdict
from detection import methods
from detection.evaluation import evaluate
from detection.training.labelled import photos_in, read_photo

LEAST_TOUCHED = 0.9


def repeat(data: Path, plots: Path) -> str:
    cracked, sound = (photos_in(data / f"research/{name}/test") for name in ("cfd", "sound"))
    large = read_photo(photos_in(data / "research/bridges/val")[0])
    rows = []
    for name in methods.METHODS:
        found, alarms = evaluate(name, cracked), evaluate(name, sound)["false_alarms"]
        most_alarms = {"segmenter": 0.04, "vgg16": 0.1}.get(name, 0.4)
        started = time.process_time()
        methods.load(name, threads=1).probability(large)
        seconds_per_mp = (time.process_time() - started) / (large.shape[0] * large.shape[1] / 1e6)
        rows.append(
            [
                f"`{name}`",
                f"{found['touched']:.0%}, {verdict(found['touched'] >= LEAST_TOUCHED)}",
                f"{alarms:.0%}, {verdict(alarms <= most_alarms)} (at most {most_alarms:.0%})",
                f"{found['line_f1']:.3f}" if "line_f1" in found else "patches only",
                f"{seconds_per_mp:.3f}",
                f"{methods.shipped_weights(name).stat().st_size / 1000:,.0f}",
            ]
        )
    header = [
        "Method",
        "Crack touched (90%)",
        "Sound walls flagged",
        "Line F1",
        "Core-seconds an MP",
        "Weights, kB",
    ]
    return (
        f"## Whole photos\n\nOn CrackForest's {len(cracked)} cracked photos and {len(sound)} sound walls. "
        f"Speed is of the method's map alone, on a bridge photo.\n\n{table(header, rows)}"
    )
