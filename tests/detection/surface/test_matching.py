import cv2
import numpy as np
import pytest
import shapely

from detection import synthetic
from detection.pipeline import analyse
from detection.surface import plane
from detection.surface.matching import Features, describe, likely_pairs, register
from detection.surface.overlap import owned_regions
from detection.synthetic.noise import clouds
from detection.synthetic.views import lay_card, overlapping_views

SIZE = (640, 480)


def ground(seed, material="concrete", size_px=SIZE):
    """From close up, all rendered asphalt is the same few stones, and so does show one spot."""
    return synthetic.surface(material, *size_px[::-1], mm_per_px=3 if material == "asphalt" else 1, seed=seed)


def with_joints(image, pitch_px=90):
    image[np.arange(len(image)) % pitch_px < 4] //= 4
    image[:, np.arange(image.shape[1]) % pitch_px < 4] //= 4
    return image


def with_grooves(image):
    image[np.arange(len(image)) % 9 < 3] //= 2
    return image


def with_mesh(image):
    return with_joints(image, 28)


def with_painted_grooves(image):
    return with_grooves(with_paint(image))


def with_paint(image):
    return cv2.putText(image, "27R", (40, 360), cv2.FONT_HERSHEY_SIMPLEX, 10, (235, 235, 235), 30)


def with_caption(image):
    for row in (380, 420, 460):
        cv2.putText(image, f"2026-05-{row} N51.47 W0.45 CAM 3", (10, row), cv2.FONT_HERSHEY_SIMPLEX, 1, (255,) * 3, 2)
    return image


def with_bonnet(image):
    image[300:] = ground(99)[300:]
    return image


def with_card(image):
    return lay_card(image, plane.similarity(1.5, 0, (320, 240)))


@pytest.mark.parametrize("material", ["plain", "asphalt"])
@pytest.mark.parametrize(
    "marked",
    [with_joints, with_mesh, with_grooves, with_painted_grooves, with_paint, with_caption, with_bonnet, with_card],
)
def test_different_spots_with_the_same_marks_do_not_match(marked, material):
    assert register(describe(marked(ground(1, material))), describe(marked(ground(2, material)))) is None


@pytest.mark.parametrize("marked", [with_joints, with_grooves, with_paint])
def test_one_spot_matches_through_its_marks(marked):
    image = marked(ground(1, "asphalt", (900, 480)))
    matrix = register(describe(image[:, :640]), describe(image[:, 260:]))
    assert plane.apply(matrix, (500, 200)) == pytest.approx((240, 200), abs=0.5)


def test_a_stamped_surface_does_not_match_its_next_repeat():
    def stained(seed):
        stains = clouds(np.random.default_rng(seed), SIZE[::-1], 60, 30)[..., None]
        return np.clip(synthetic.surface("asphalt", *SIZE[::-1]) + 15 * stains, 0, 255).astype(np.uint8)

    assert register(describe(stained(1)), describe(stained(2))) is None


def test_a_caption_does_not_hide_the_true_overlap():
    image = ground(1, size_px=(900, 480))
    matrix = register(*(describe(with_caption(image[:, left : left + 640].copy())) for left in (0, 200)))
    assert plane.apply(matrix, (500, 200)) == pytest.approx((300, 200), abs=0.5)


def test_what_is_ignored_is_no_evidence():
    first, second = ground(1), ground(2)
    second[100:] = first[100:]
    assert register(describe(first), describe(second)) is not None
    assert register(describe(first, shapely.box(-5, 100, 700, 500)), describe(second)) is None


def test_a_photo_matches_itself_turned_and_resized_after_storage():
    image = ground(3, size_px=(1600, 1200))
    stored = describe(image).to_bytes()
    matrix = register(Features.from_bytes(stored), describe(cv2.resize(np.rot90(image), None, fx=0.5, fy=0.5)))
    assert len(stored) < 100_000
    assert plane.apply(matrix, (100.5, 200.5)) == pytest.approx((100, 749), abs=0.5)
    with pytest.raises(ValueError):
        Features.from_bytes(stored[:5000])


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (480, 640)])
def test_a_blank_photo_matches_nothing(shape):
    blank = Features.from_bytes(describe(np.full((*shape, 3), 128, np.uint8)).to_bytes())
    assert register(blank, blank) is None
    assert likely_pairs([blank] * 20, [0]) == [(0, 1), (0, 2)]


def test_a_return_to_an_earlier_spot_is_proposed_without_trying_every_pair():
    wide = ground(0, size_px=(480, 240))
    images = [wide[:, :320], *(ground(seed, size_px=(320, 240)) for seed in range(1, 15)), wide[:, 160:]]
    features = [describe(image) for image in images]
    pairs = likely_pairs(features, [15])
    assert {(0, 15), (14, 15)} <= set(pairs) and len(pairs) < 6 and all(j == 15 for _, j in pairs)
    assert likely_pairs(features, []) == likely_pairs([], []) == []


def test_nine_photos_count_as_much_crack_as_one():
    image = synthetic.render_site(synthetic.Site("road_asphalt", "mixed", 2, 1200, 1200), age=1, visit=0).image
    photos, to_photos = zip(*overlapping_views(np.random.default_rng(0), image, 0.4, shake=0.5), strict=True)
    features = [describe(photo) for photo in photos]
    links = {(i, j): register(features[i], features[j]) for i, j in likely_pairs(features, range(9))}
    regions = [plane.frame(features[0].size_px) & plane.warp(matrix, plane.frame((1200, 1200))) for matrix in to_photos]
    owned = owned_regions(regions, {pair: link for pair, link in links.items() if link is not None})

    def lines(photo):
        return shapely.MultiLineString([crack.points for crack in analyse(photo).cracks])

    counted = [
        plane.warp(np.linalg.inv(matrix), lines(photo) & region)
        for photo, matrix, region in zip(photos, to_photos, owned, strict=True)
    ]
    assert shapely.length(counted).sum() == pytest.approx(lines(image).length, rel=0.05)
