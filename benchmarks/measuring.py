"""Every figure in docs/measuring.md, from the pipeline that the workers run.

    python benchmarks/measuring.py DATA [--split val] [--only NAME ...]

DATA holds the sets named in docs/measuring.md. Choose settings with `--split val`; the test split is only for
reporting. Needs the `train` extra.
"""

import argparse
import csv
import itertools
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection import synthetic
from detection.measure.lines import Lines
from detection.measure.quality import judge
from detection.photos import decode
from detection.pipeline import analyse
from detection.results import Crack, Pixels, Quality
from detection.synthetic import Line, Look
from detection.training.fitting import confidence, width
from detection.training.labelled import read_mask
from detection.training.segmenter.recipes import SHIPPED

WIDTHS_PX = (1.5, 2, 3, 5, 8, 15, 25, 40)
ANGLES_DEG = (0, 20, 45, 70, 90, 150)
LOOKS = {
    "clean edges": Look(),
    "weathered": Look(ragged=0.6, fading=0.3, rim=0.4, chips=0.4, depth=0.5),
    "sunlit wall": Look(ragged=0.3, lit_floor=0.6),
    "faint (65% dark)": Look(darkness=0.65),
}
SETS = {
    "test": ("open/cracksc/test", "research/cfd/test", "research/deepcrack/test", "research/bridges/test"),
    "val": ("research/deepcrack/train", "research/bridges/val"),
}


def photos_in(folder: Path) -> list[Path]:
    return sorted((folder / "images").iterdir())


def total_px(cracks: list[Crack]) -> float:
    return sum(crack.length_px for crack in cracks)


def photographed(lines: list[Line], look: Look, seed: int, shape: tuple[int, int] = (900, 900)) -> Pixels:
    image = synthetic.surface(("concrete", "asphalt")[seed % 2], *shape, seed=seed)
    synthetic.draw_cracks(image, lines, look, seed=seed)
    return synthetic.photograph(np.random.default_rng(seed), image, blur_px=0.6, noise=2)


def wandering(seed: int, width_px: float, angle_deg: float) -> Line:
    """Legs are at least two widths long: a line that zigzags inside its own width has no length to find."""
    ends = synthetic.straight((450, 450), angle_deg, 720)
    return Line.of(synthetic.meander(np.random.default_rng(seed), *ends, leg_px=max(16, 2 * width_px)), width_px)


def gauged(data: Path, _: str) -> None:
    profiles = width.read_gauged(data / "widths/profiles.csv")
    error_px, uncertainty_px = width.cross_validate(profiles)
    print(f"  mean error {np.abs(error_px).mean():.3f} px, bias {error_px.mean():+.3f} px")
    print(f"  within 0.1 mm {np.mean(np.abs(error_px) * profiles.mm_per_px <= 0.1):.1%}")
    print(f"  within the uncertainty {np.mean(np.abs(error_px) <= uncertainty_px):.1%}")


def rendered(_: Path, split: str) -> None:
    for name, look in LOOKS.items():
        passed: Counter[str] = Counter()
        length_errors = []
        cases = list(itertools.product(WIDTHS_PX, ANGLES_DEG))
        for seed, (width_px, angle_deg) in enumerate(cases, start=1000 * (split == "test")):
            line = wandering(seed, width_px, angle_deg)
            if cracks := analyse(photographed([line], look, seed)).cracks:
                error_px = abs(cracks[0].mean_width_px - width_px)
                passed["width"] += error_px <= max(0.3, 0.1 * width_px)
                passed["covered"] += error_px <= cracks[0].width_uncertainty_px
                length_errors.append(total_px(cracks) / line.length_px - 1)
                passed["length"] += abs(length_errors[-1]) <= 0.03
                passed["one entry"] += len(cracks) == 1
        print(f"  {name}, of {len(cases)}:", ", ".join(f"{what} {count}" for what, count in passed.items()))
        print(f"    length error: median {np.median(length_errors):+.1%}, worst {max(length_errors, key=abs):+.1%}")


def maximum(_: Path, __: str) -> None:
    for name in ("alone", "junction", "pit"):
        ratios = []
        for seed, (width_px, angle_deg) in enumerate(itertools.product((3, 5, 10, 20), ANGLES_DEG)):
            line = wandering(seed, width_px, angle_deg)
            middle = line.points[len(line.points) // 2]
            beside = {
                "alone": [],
                "junction": [Line.of(synthetic.straight(middle, angle_deg + 60, 300), width_px)],
                "pit": [Line.of(synthetic.straight(middle, 0, 0.1), 4 * width_px)],
            }
            cracks = analyse(photographed([line, *beside[name]], Look(), seed)).cracks
            ratios.append(max((crack.max_width_px for crack in cracks), default=0) / width_px)
        print(f"  {name}: maximum width over the true one, median {np.median(ratios):.2f}, worst {max(ratios):.2f}")


def moved(data: Path, split: str) -> None:
    moves: dict[str, Callable[[Pixels], Pixels]] = {
        "shifted": lambda image: np.pad(image, ((13, 0), (7, 0), (0, 0)), mode="reflect"),
        "quarter turn": lambda image: np.ascontiguousarray(np.rot90(image)),
    }
    rng = np.random.default_rng(0)
    long_lines = [Line.of(synthetic.meander(rng, (90, 200), (3900, 2300), leg_px=16), size) for size in (2, 3, 6, 12)]
    renders = [photographed([line], LOOKS["weathered"], seed, (2500, 4000)) for seed, line in enumerate(long_lines)]
    print("  entries for a crack 4,400 px long:", [len(analyse(image).cracks) for image in renders])
    real = [decode(photo) for photo in photos_in(data / SETS[split][-2])[::3]]
    for name, images in (("renders", renders), (SETS[split][-2], real)):
        before = np.array([total_px(analyse(image).cracks) for image in images])
        for move, apply in moves.items():
            after = np.array([total_px(analyse(apply(image)).cracks) for image in images])
            change = np.abs(after - before) / np.maximum(before, 1)
            print(
                f"  {name}, {move}: total {after.sum() / before.sum() - 1:+.1%}; per photo, median "
                f"{np.median(change):.1%}, under 2% for {np.sum(change < 0.02)} of {len(change)}"
            )


def dominant_pattern(cracks: list[Crack], box: np.ndarray) -> str:
    """The pattern with the most length inside the (2, 2) box."""
    lengths_px: Counter[str] = Counter()
    for crack in cracks:
        points = Lines(crack.points, np.array([len(crack.points)])).resampled(np.ones(1))[0].points
        lengths_px[crack.pattern] += int(((points >= box[0]) & (points <= box[1])).all(axis=1).sum())
    return lengths_px.most_common(1)[0][0] if lengths_px.total() else "missed"


def patterns(data: Path, split: str) -> None:
    folder = data / "open/patterns" / ("test" if split == "test" else "train")
    (boxed,) = (source for source in SHIPPED.sources if source.drawing.boxed)
    photos = photos_in(folder) if split == "test" else boxed.held_out(data)
    found = {photo.name: analyse(decode(photo)).cracks for photo in photos}
    named: dict[str, Counter[str]] = {kind: Counter() for kind in ("longitudinal", "transverse", "alligator")}
    for row in csv.DictReader((folder / "boxes.csv").read_text().splitlines()):
        if row["kind"] in named and row["image"] in found:
            box = np.array([[row["x0"], row["y0"]], [row["x1"], row["y1"]]], float)
            named[row["kind"]][str(dominant_pattern(found[row["image"]], box))] += 1
    for kind, counts in named.items():
        print(f"  {kind}: {dict(counts.most_common())}")
    right, boxes = sum(named[kind][kind] for kind in named), sum(counts.total() for counts in named.values())
    print(f"  right for {right} of {boxes} boxes, {right / boxes:.1%}")


def quality(data: Path, split: str) -> None:
    folders = (*SETS[split], f"research/sound/{split}")
    greys = [cv2.cvtColor(decode(photo), cv2.COLOR_RGB2GRAY) for name in folders for photo in photos_in(data / name)]
    spoilt: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "as taken": lambda grey: grey,
        "blurred by 3 px": lambda grey: cv2.GaussianBlur(grey, (0, 0), 3),
        "shaken by 21 px": lambda grey: cv2.blur(grey, (21, 1)),
        "an eighth as bright": lambda grey: grey // 8,
        "three times as bright": lambda grey: cv2.convertScaleAbs(grey, alpha=3),
    }
    for name, spoil in spoilt.items():
        print(f"  {name}: {sum(judge(spoil(grey)) is not Quality.OK for grey in greys)} of {len(greys)} marked")


def calibration(data: Path, split: str) -> None:
    stated, real = [], []
    for photo in (photo for name in (*SETS[split], f"research/sound/{split}") for photo in photos_in(data / name)):
        if cracks := analyse(decode(photo)).cracks:
            lines = Lines(np.vstack([crack.points for crack in cracks]), np.array([len(c.points) for c in cracks]))
            real += confidence.is_real(lines.resampled(np.ones(len(lines)))[0], read_mask(photo)).tolist()
            stated += [crack.confidence for crack in cracks]
    band = np.minimum(np.array(stated) * 5, 4).astype(int)
    counts, promised, kept = (np.bincount(band, weights, 5) for weights in (None, stated, real))
    for count, expected, found in zip(counts, promised, kept, strict=True):
        if count:
            print(f"  stated {expected / count:.2f}, real {found / count:.2f}, {count} cracks")
    print(f"  expected calibration error {np.abs(promised - kept).sum() / counts.sum():.3f}")


def main() -> None:
    parts = {part.__name__: part for part in (gauged, rendered, maximum, moved, patterns, quality, calibration)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=SETS, default="test")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        print(name, flush=True)
        parts[name](options.data, options.split)


if __name__ == "__main__":
    main()
