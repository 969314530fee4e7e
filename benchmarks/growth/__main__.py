"""Every figure in docs/growth-measuring.md.

    python -m benchmarks.growth DATA [--split val] [--only NAME ...] [--cache FOLDER]

Choose settings with `--split val`; the test split is only for reporting.
"""

import argparse
import itertools
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree

from benchmarks.growth import retakes
from benchmarks.growth.cases import SETS, SPOILT, Case, Shot, cases, evenly, shot
from benchmarks.surface import DISTRESSES, KINDS
from detection.growth import Change, Finding, compare, register_visits
from detection.photos import decode
from detection.results import Pixels, Points
from detection.surface import plane
from detection.surface.matching import describe
from detection.surface.retrieval import likely_pairs_between
from detection.synthetic import Site, render_site

GROWTH = (Change.NEW, Change.GROWN)
NEAR_PX = 10


def findings(before: Shot, after: Shot) -> list[Finding] | None:
    matrix = register_visits(before.features, after.features)
    return None if matrix is None else compare(before.visit, after.visit, matrix)


def share_near(points: Points, lines: list[Points]) -> float:
    return float(np.mean(KDTree(np.vstack(lines)).query(points)[0] < NEAR_PX)) if lines else 0


def outcomes(case: Case) -> Iterator[tuple[str, bool]]:
    """Cracks that were not seen are left out of the false alarms' divisor. Every failure counts as a miss."""
    shots, later = case.shots, case.shots["later"]
    for name in ("earlier", *(how for how in SPOILT if how in shots)):
        found = findings(shots[name], later)
        yield f"{name}: registered", found is not None
        for finding in found or []:
            yield f"{name}: not seen", finding.change == Change.NOT_SEEN
            if finding.change != Change.NOT_SEEN:
                yield f"{name}: false growth", finding.change in GROWTH
        for finding in findings(later, shots[name]) or []:
            if finding.change != Change.NOT_SEEN:
                yield "false repair", finding.change == Change.REPAIRED
    if case.crack is None or case.end is None:
        return
    found = findings(shots["shorter"], later)
    is_found = share_near(case.end, [line for finding in found or [] for line in finding.added]) > 0.1
    yield "lengthened: found", is_found
    if found is not None and share_near(case.end, [trace.points for trace in later.visit.traces]) > 0.5:
        yield "lengthened: found, if registered and the end is traced", is_found
    wider = shots["wider"]
    lines = [wider.visit.traces[i] for f in findings(shots["earlier"], wider) or [] if f.widened_px for i in f.after]
    yield "widened: found", share_near(case.crack, [line.points for line in lines]) > 0.3


def show(title: str, results: list[tuple[str, bool]]) -> None:
    counts, totals = Counter(name for name, outcome in results if outcome), Counter(name for name, _ in results)
    print(f"  {title}")
    for name, total in sorted(totals.items()):
        print(f"    {name}: {counts[name]} of {total}, {counts[name] / total:.1%}", flush=True)


def real(options: argparse.Namespace) -> None:
    everything = []
    for folder, count in SETS[options.split].items():
        results = [result for case in cases(options.data / folder, count, options.cache) for result in outcomes(case)]
        show(folder, [result for result in results if not result[0].startswith(SPOILT)])
        everything += results
    show("all", everything)


def whole(image: Pixels) -> Shot:
    return shot(image, plane.frame(image.shape[1::-1]))


def rendered(options: argparse.Namespace) -> None:
    results, ratios = [], []
    for seed in range(1000 * (options.split == "test"), 1000 * (options.split == "test") + 12):
        kind = KINDS[seed % 4]
        scale = (0.1, 0.7) if kind == "bridge_concrete" else (2, 9)
        site = Site(kind, DISTRESSES[seed % 6], seed, 720, 960, *scale)
        first, again, older = (render_site(site, age=age, visit=visit) for visit, age in enumerate((0.5, 0.5, 0.75)))
        sealed, before = render_site(site, age=1, visit=3, sealed_at=0.5), whole(first.image)
        same, grown, covered = (findings(before, whole(each.image)) for each in (again, older, sealed))
        results += [("registered", found is not None) for found in (same, grown, covered)]
        results += [("false growth", finding.change in GROWTH) for finding in same or []]
        results += [("sealant as added length", finding.added_px > 0) for finding in covered or []]
        results += [("sealant as repaired", finding.change == Change.REPAIRED) for finding in covered or []]
        results.append(("sites with growth found", any(finding.change in GROWTH for finding in grown or [])))
        true_px = np.diff([sum(crack.length_px for crack in each.cracks) for each in (first, older)])[0]
        ratios.append(sum(finding.added_px for finding in grown or []) / true_px)
    show("12 sites", results)
    print(f"    added length over the true one: least, median, most {np.quantile(ratios, (0, 0.5, 1)).round(2)}")


def strangers(options: argparse.Namespace) -> None:
    """Every pair within a set. Sets hold overlapping crops, so each match is named, to be looked at."""
    before, after = [], []
    for folder, count in SETS[options.split].items():
        names = [photo.name for photo in evenly(options.data / folder, count)]
        shots = [case.shots for case in cases(options.data / folder, count, options.cache)]
        old, new = ([each[name].features for each in shots] for name in ("earlier", "later"))
        pairs = list(itertools.permutations(range(len(shots)), 2))
        matched = [(names[i], names[j]) for i, j in pairs if register_visits(old[i], new[j]) is not None]
        print(f"  {folder}: {len(matched)} of {len(pairs)} {matched}", flush=True)
        before.extend(old)
        after.extend(new)
    order = np.random.default_rng(0).permutation(len(after))
    proposed = likely_pairs_between(before, [after[index] for index in order])
    true = sum(i == order[j] for i, j in proposed)
    print(f"  shuffled: {true} of {len(after)} true pairs among {len(proposed)} proposed")


def speed(options: argparse.Namespace) -> None:
    photo = max(evenly(options.data / f"research/bridges/{options.split}", 20), key=lambda path: path.stat().st_size)
    for size_px in (1224, 816), (6000, 4000):
        image, rng = np.asarray(cv2.resize(decode(photo), size_px), np.uint8), np.random.default_rng(0)
        matrix = retakes.framing(rng, size_px)
        before, after = whole(image), whole(retakes.retaken(rng, image, matrix))
        times = [time.process_time()]
        register_visits(describe(before.visit.image), describe(after.visit.image))
        times.append(time.process_time())
        compare(before.visit, after.visit, matrix)
        describing, comparing = np.diff([*times, time.process_time()])
        traces = len(before.visit.traces) + len(after.visit.traces)
        print(f"  {size_px}, {traces} traces: describe and register {describing:.2f} s, compare {comparing:.2f} s")


def main() -> None:
    parts = {part.__name__: part for part in (real, rendered, strangers, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=SETS, default="test")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the analysed visits between runs")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for name in options.only:
        print(name, flush=True)
        parts[name](options)


if __name__ == "__main__":
    main()
