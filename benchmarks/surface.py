"""Every figure in docs/scale.md.

    python benchmarks/surface.py DATA [--split val] [--only NAME ...]

Choose settings with `--split val`; the test split is only for reporting.
"""

import argparse
import io
import itertools
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import shapely

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection import synthetic
from detection.photos import decode
from detection.pipeline import analyse
from detection.results import Pixels
from detection.surface import plane
from detection.surface.card import find_card
from detection.surface.matching import Features, describe, likely_pairs, register
from detection.surface.overlap import owned_regions
from detection.surface.sources import from_camera, scale_errors
from detection.synthetic import Distress, Kind, Site
from detection.synthetic.views import lay_card, overlapping_views

KINDS: tuple[Kind, ...] = ("road_asphalt", "runway_asphalt", "runway_concrete", "bridge_concrete")
DISTRESSES: tuple[Distress, ...] = ("longitudinal", "transverse", "diagonal", "mixed", "block", "alligator")
OVERLAPS = (0.3, 0.5, 0.7)
CROWD = (
    "research/deepcrack/train",
    "open/cracksc/train",
    "open/walls/train",
    "open/lookalikes/train",
    "open/masonry/train",
    "open/highways/train",
)
SIZE_PX, FOCAL_PX = (2000, 1500), 1600


def photos(data: Path, folder: str, every: int = 1) -> Iterator[Pixels]:
    return map(decode, sorted((data / folder / "images").iterdir())[::every])


def size_of(image: Pixels) -> plane.Size:
    return image.shape[1], image.shape[0]


def bridges(data: Path, split: str) -> Iterator[Pixels]:
    """Halved if over 8 megapixels."""
    for image in photos(data, f"research/bridges/{split}"):
        yield np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5), np.uint8) if image.size > 24e6 else image


def sites(split: str, count: int) -> Iterator[Pixels]:
    for seed in range(1000 * (split == "test"), 1000 * (split == "test") + count):
        site = Site(KINDS[seed % 4], DISTRESSES[seed % 6], seed)
        yield synthetic.render_site(site, age=1, visit=0).image


def bent(points: np.ndarray, distortion: float) -> np.ndarray:
    """Where a perfect lens would have put these pixels."""
    offsets = points - (np.array(SIZE_PX) - 1) / 2
    return points + distortion * offsets * (offsets**2).sum(axis=-1, keepdims=True) / (np.hypot(*SIZE_PX) / 2) ** 2


def card(_: Path, split: str) -> None:
    rng = np.random.default_rng(int(split == "test"))
    grounds = [synthetic.surface(material, *SIZE_PX[::-1], seed=1) for material in ("concrete", "asphalt")]
    points, pixels = plane.grid(SIZE_PX, 9), np.indices(SIZE_PX).T
    lens = bent(pixels, 1).astype(np.float32) - pixels.astype(np.float32)
    for flawed, card_px in itertools.product((False, True), (700, 300)):
        near, far, stated, covered = [], [], [], []
        for case, tilt_deg in enumerate(np.repeat((0, 10, 20, 30, 40), 4)):
            distance_mm = 240 * FOCAL_PX / card_px * np.cos(np.radians(tilt_deg))
            truth = from_camera(FOCAL_PX, SIZE_PX, distance_mm, tilt_deg)
            middle = (0.5 + rng.uniform(-0.15, 0.15, 2)) * SIZE_PX
            distortion, misprint = flawed * rng.uniform(-1, 1, 2) * (0.01, 0.003)
            to_px = np.linalg.inv(truth.matrix) @ plane.similarity(1 + misprint, 0, truth.to_mm(middle))
            image = lay_card(grounds[case % 2], to_px, turn_deg=rng.uniform(0, 360))
            if flawed:
                sources = np.ascontiguousarray(pixels + distortion * lens, np.float32)
                image = np.asarray(cv2.remap(image, sources, None, cv2.INTER_LINEAR), np.uint8)  # type: ignore[call-overload]
            image = synthetic.photograph(rng, image, blur_px=rng.uniform(0.6, 2), noise=rng.uniform(2, 8))
            if found := find_card(decode(io.BytesIO(synthetic.to_jpeg(image, quality=85))), FOCAL_PX):
                errors = []
                for point in (middle, *points):
                    square = point + plane.corners((1, 1))
                    local = plane.fit(square, truth.to_mm(bent(square, distortion)))
                    errors.append(scale_errors(found.calibration.matrix, local, point))
                near.append(errors[0])
                far.append(max(errors))
                stated.append(found.calibration.uncertainty)
                covered.append(far[-1] <= stated[-1])
        print(
            f"  {'flawed' if flawed else 'perfect'} lens and print, card {card_px} px long: found {len(near)} of 20; "
            f"worst at the card {max(near):.2%}; worst spot in the frame, median {np.median(far):.2%}, "
            f"worst {max(far):.2%}; stated, median {np.median(stated):.1%}, covers it for {sum(covered)}"
        )


def no_card(data: Path, split: str) -> None:
    for folder in (f"research/bridges/{split}", "open/lookalikes/train", "open/masonry/train", "open/sut/train"):
        seconds, megapixels, found = 0.0, 0.0, []
        for image in photos(data, folder):
            start = time.process_time()
            found.append(find_card(image) is not None)
            seconds, megapixels = seconds + time.process_time() - start, megapixels + image.size / 3e6
        each_ms, rate_ms = 1000 * seconds / len(found), 1000 * seconds / megapixels
        print(f"  {folder}: {sum(found)} of {len(found)}, {each_ms:.1f} ms a photo, {rate_ms:.1f} ms a megapixel")


def length_px(image: Pixels, *regions: plane.Region) -> list[float]:
    lines = [shapely.LineString(crack.points) for crack in analyse(image).cracks]
    return [shapely.length(shapely.intersection(lines, region)).sum() if lines else 0 for region in regions]


def nine_against_one(rng: np.random.Generator, image: Pixels, overlap: float, shake: float) -> np.ndarray:
    """Length in one photo, in nine, in nine with the true links and in nine unmatched; and their area over its own."""
    views = list(overlapping_views(rng, image, overlap, shake=shake))
    features = [describe(view) for view, _ in views]
    registered = {(i, j): register(features[i], features[j]) for i, j in likely_pairs(features, range(9))}
    links = {pair: link for pair, link in registered.items() if link is not None}
    true_links = {(i, j): views[j][1] @ np.linalg.inv(views[i][1]) for i, j in itertools.combinations(range(9), 2)}
    regions = [plane.frame(size_of(view)) & plane.warp(to_view, plane.frame(size_of(image))) for view, to_view in views]
    owned, ideal = owned_regions(regions, links), owned_regions(regions, true_links)
    backs = [np.linalg.inv(to_view) for _, to_view in views]
    seen = shapely.union_all(list(map(plane.warp, backs, regions)))
    nine = np.zeros(3)
    for (view, _), back, *parts in zip(views, backs, owned, ideal, regions, strict=True):
        zoom = np.mean(plane.stretches(plane.jacobians(back, np.divide(size_of(view), 2))))
        nine += zoom * np.array(length_px(view, *parts))
    area = sum(part.area for part in map(plane.warp, backs, owned))
    return np.array([*length_px(image, seen), *nine, area / seen.area])


def spread(lengths_px: np.ndarray, wanted_px: np.ndarray) -> str:
    errors = lengths_px[wanted_px > 0] / wanted_px[wanted_px > 0] - 1
    return (
        f"total {lengths_px.sum() / wanted_px.sum() - 1:+.1%}; median {np.median(np.abs(errors)):.1%}, "
        f"within 5% for {np.sum(np.abs(errors) <= 0.05)} of {len(errors)}, worst {max(errors, key=abs):+.1%}"
    )


def once(data: Path, split: str) -> None:
    for name, images, shake in (
        ("renders, shaken", sites(split, 12), 1),
        ("bridges, cut", bridges(data, split), 0),
        ("bridges, shaken", bridges(data, split), 1),
    ):
        rng = np.random.default_rng(0)
        rows = [nine_against_one(rng, image, OVERLAPS[case % 3], shake) for case, image in enumerate(images)]
        one, nine, ideal, unmatched, areas = np.transpose(rows)
        print(f"  {name}: {spread(nine, one)}\n    against true links: {spread(nine, ideal)}")
        print(f"    unmatched: {spread(unmatched, one)}\n    area: {spread(areas, np.ones(len(areas)))}")


def retaken(data: Path, split: str) -> None:
    """One photo against one other, shaken alike: what the method itself varies by, with no seams."""
    rng, rows = np.random.default_rng(0), []
    for image in bridges(data, split):
        view, to_view = next(overlapping_views(rng, image, 1))
        frame, back = plane.frame(size_of(image)), np.linalg.inv(to_view)
        shared = frame & plane.warp(to_view, frame)
        zoom = np.mean(plane.stretches(plane.jacobians(back, np.divide(size_of(view), 2))))
        rows.append((zoom * length_px(view, shared)[0], *length_px(image, plane.warp(back, shared))))
    print(f"  bridges: {spread(*np.transpose(rows))}")


def survey(data: Path, split: str) -> None:
    """Nine views of each surface, shuffled among other photos to make 2,000."""
    rng, seconds = np.random.default_rng(0), 0.0
    taken: list[tuple[Features, int, np.ndarray]] = []
    for spot, image in enumerate(itertools.chain(sites(split, 12), bridges(data, split))):
        for view, to_view in overlapping_views(rng, image, OVERLAPS[spot % 3]):
            start = time.process_time()
            taken.append((describe(view), spot, to_view))
            seconds += time.process_time() - start
    print(f"  describe: {1000 * seconds / len(taken):.0f} ms")
    others = itertools.chain.from_iterable(photos(data, folder) for folder in CROWD)
    taken += [(describe(image), -1, np.eye(3)) for image in itertools.islice(others, 2000 - len(taken))]
    features, spots, to_views = zip(*(taken[index] for index in rng.permutation(len(taken))), strict=True)
    print(f"  {len(features)} photos, at most {max(len(photo.to_bytes()) for photo in features)} bytes each")
    start = time.process_time()
    proposed = likely_pairs(features, range(len(features)))
    print(f"  {len(proposed)} pairs proposed in {time.process_time() - start:.1f} s")
    proposed, start = [(i, j) for i, j in proposed if min(spots[i], spots[j]) >= 0], time.process_time()
    registered = {(i, j): register(features[i], features[j]) for i, j in proposed}
    print(f"  register: {1000 * (time.process_time() - start) / len(proposed):.0f} ms")
    links = {pair: link for pair, link in registered.items() if link is not None}
    strangers = [pair for pair in proposed if spots[pair[0]] != spots[pair[1]]]
    joined = Counter(tuple(sorted((spots[i], spots[j]))) for i, j in strangers if (i, j) in links)
    print(f"  links among {len(strangers)} pairs from different images (0 to 11 are renders): {dict(joined)}")
    frames, outcomes, misses_px = [plane.frame(photo.size_px) for photo in features], [], []
    for i, j in itertools.combinations(range(len(features)), 2):
        if spots[i] == spots[j] >= 0:
            truth = to_views[j] @ np.linalg.inv(to_views[i])
            shared = frames[i] & plane.warp(np.linalg.inv(truth), frames[j])
            if shared.area > 0.25 * frames[i].area:
                outcomes.append(((i, j) in registered, (i, j) in links))
            if (i, j) in links:
                edge = shapely.get_coordinates(shared)
                misses_px.append(np.abs(plane.apply(links[i, j], edge) - plane.apply(truth, edge)).max(initial=0))
    print(f"  of {len(outcomes)} pairs that share over a quarter: proposed and linked {np.sum(outcomes, axis=0)}")
    print(f"  error at the overlap's corners: median {np.median(misses_px):.1f} px, worst {max(misses_px):.1f} px")
    owned = owned_regions(frames, {pair: link for pair, link in links.items() if pair not in strangers})
    kept, fair = np.zeros(max(spots) + 1), np.zeros(max(spots) + 1)
    for spot in range(len(kept)):
        own = [(np.linalg.inv(to_views[i]), i) for i in np.flatnonzero(np.equal(spots, spot))]
        kept[spot] = sum(plane.warp(back, owned[i]).area for back, i in own)
        fair[spot] = shapely.union_all([plane.warp(back, frames[i]) for back, i in own]).area
    print(f"  area within 5% for {np.sum(np.abs(kept / fair - 1) < 0.05)} of {len(kept)} surfaces")


def grid(_: Path, __: str) -> None:
    """A drone's flight: 50 rows of 40 photos with 60% overlap, each linked to the eight around it."""
    step_px, links = 0.4 * np.array(SIZE_PX), {}
    for (row, column), (down, across) in itertools.product(np.ndindex(50, 40), ((0, 1), (1, -1), (1, 0), (1, 1))):
        if row + down < 50 and 0 <= column + across < 40:
            photo = 40 * row + column
            links[photo, photo + 40 * down + across] = plane.similarity(shift=-step_px * (across, down))
    start = time.process_time()
    area = shapely.area(owned_regions([plane.frame(SIZE_PX)] * 2000, links)).sum()
    print(f"  {time.process_time() - start:.1f} s, area {area / np.prod(step_px * (39, 49) + SIZE_PX) - 1:+.3%}")


def main() -> None:
    parts = {part.__name__: part for part in (card, no_card, once, retaken, survey, grid)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("val", "test"), default="test")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for name in options.only:
        print(name, flush=True)
        parts[name](options.data, options.split)


if __name__ == "__main__":
    main()
