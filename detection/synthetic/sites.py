"""One spot on a road, runway or bridge, photographed again and again while its cracks grow."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic import light
from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.distress import Distress, Layout
from detection.synthetic.growth import Fracture, Growing, grown
from detection.synthetic.halos import draw_halo
from detection.synthetic.lines import Line
from detection.synthetic.noise import across
from detection.synthetic.scenes import SCENES, Kind, Scene

FRAMING_SHIFT = 0.006  # the most that the camera is off, as a share of the photo's shorter side
TREE_SHARE = 0.25  # of roads
OVERBAND_WIDTHS = 4
SEALANT = Look(darkness=0.7, ragged=0.4, filled=1, fill=(38, 38, 41))


@dataclass(frozen=True)
class Site:
    kind: Kind
    distress: Distress
    seed: int
    width_px: int = 1440
    height_px: int = 1920
    mm_per_px: float = 2.5
    worst_width_mm: float = 10  # the main crack's mean width at age 1

    def __post_init__(self) -> None:
        if self.kind not in SCENES:
            raise ValueError(f"There is no kind of site called {self.kind!r}")

    @property
    def margin_px(self) -> int:
        return round(FRAMING_SHIFT * min(self.width_px, self.height_px))


@dataclass(frozen=True)
class Rendered:
    image: Pixels  # (height, width, 3), RGB
    mask: Pixels  # (height, width), 0 or 255
    cracks: list[Line]  # what is in view of them, beginning with the main crack


def render_site(site: Site, *, age: float, visit: int, sealed_at: float | None = None) -> Rendered:
    """A photo of a site. Cracks grow with `age`, from 0 to 1; `visit` changes only the light and the framing.

    From the age `sealed_at` on, the cracks stay as they were then, under a band of sealant. The mask and the lines
    are still those of the cracks. The latest site's surface is kept, so its visits are cheapest one after another.
    """
    if not 0 <= age <= 1:
        raise ValueError(f"Age goes from 0 to 1, not {age}")
    is_sealed = sealed_at is not None and sealed_at <= age
    age = age if sealed_at is None else min(age, sealed_at)
    scene, cracks = _lay_out(site)
    image, lines = scene.image.copy(), grown(cracks, age)
    if lines:
        draw_halo(np.random.default_rng(site.seed), image, lines, scene.halo, strength=0.3 + 0.7 * age)
    mask = draw_cracks(image, lines, scene.look, seed=site.seed)
    if is_sealed:
        draw_cracks(image, [_overband(line) for line in lines], SEALANT, seed=site.seed)

    rng = np.random.default_rng([site.seed, 2, visit])
    left, top = rng.integers(0, 2 * site.margin_px + 1, 2)
    frame = np.s_[top : top + site.height_px, left : left + site.width_px]
    image = _photograph(rng, site, image[frame])
    in_view = [part for line in lines for part in line.moved((-left, -top)).inside(image.shape)]
    return Rendered(image, mask[frame].copy(), in_view)


def _overband(crack: Line) -> Line:
    return Line(crack.points, np.maximum(OVERBAND_WIDTHS * crack.mean_width_px, 1.5 * crack.widths_px))


@lru_cache(maxsize=1)
def _lay_out(site: Site) -> tuple[Scene, list[Growing]]:
    rng = np.random.default_rng([site.seed, 0])
    size = np.array([site.width_px, site.height_px]) + 2 * site.margin_px
    scene = SCENES[site.kind](rng, (int(size[1]), int(size[0])), site.mm_per_px)
    width_px = site.worst_width_mm / site.mm_per_px
    leg_px = min(max(3, scene.stone_mm / site.mm_per_px, 0.9 * width_px), size.min() / 16)
    fracture = Fracture(leg_px, scene.roughness, 0.33)
    layout = Layout(rng, size.astype(np.float64), site.mm_per_px, width_px, fracture, scene.track)
    cracks = layout.cracks(site.distress)
    if cracks:
        in_view = cracks[0].final.inside(scene.image.shape)[0]
        cracks = [crack.widened(width_px / in_view.mean_width_px) for crack in cracks]
    return scene, cracks


def _photograph(rng: Generator, site: Site, image: Pixels) -> Pixels:
    lasting = np.random.default_rng([site.seed, 1])
    if site.kind == "road_asphalt" and lasting.random() < TREE_SHARE and rng.random() < 0.7:
        shape = (site.height_px // 4 + 1, site.width_px // 4 + 1)
        cover = across(shape, lasting.uniform(0, 360) + rng.normal(0, 15)) * (7 / max(shape)) - rng.uniform(0.8, 1.6)
        amount = light.foliage(rng, shape, 12 / site.mm_per_px, np.minimum(cover, 0.9), softness=0.6)
        light.draw_shadow(image, cv2.resize(amount, (site.width_px, site.height_px)), rng.uniform(0.35, 0.48))
    level, warmth = rng.uniform(0.94, 1.08), rng.normal(0.003, 0.008)
    light.expose(rng, image, (level * (1 + warmth), level, level * (1 - warmth)), uneven=0.025, vignette=0.1)
    return light.photograph(rng, image, blur_px=rng.uniform(0.45, 0.55), noise=rng.uniform(1.5, 2.5), sharpen=0.6)
