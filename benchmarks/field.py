"""Hand in photos from the phone page over a link that keeps failing, and check what the server holds.

python -m benchmarks.field [--photos 100] [--megapixels 12]
"""

import argparse
import hashlib
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.field_link import Link, Moment
from benchmarks.server import PASSWORD, USERNAME, Server, wait_for
from detection.synthetic import to_jpeg

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
CUTS: tuple[Moment, ...] = ("sending", "answering", "sending", "answering", "sending")
PATIENCE_MS = 900_000


@dataclass(frozen=True)
class Outcome:
    sent: list[str]  # SHA-256 of each photo
    held: list[str]  # and of each original, fetched back
    surveys: int
    cuts: int
    photo_bytes: int
    link_bytes: int
    seconds: float


@contextmanager
def phone(url: str) -> Iterator[Page]:
    """With a profile on disk, as a phone's browser has."""
    path = next(filter(None, map(shutil.which, BROWSERS)))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        browser = playwright.chromium.launch_persistent_context(
            profile, executable_path=path, base_url=url, viewport={"width": 375, "height": 740}, has_touch=True
        )
        try:
            yield browser.pages[0]
        finally:
            browser.close()


def sign_in(page: Page, username: str = USERNAME) -> None:
    page.fill("[name=username]", username)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def open_section(server: Server, page: Page) -> None:
    """A new account, a bridge of two spans, and the phone at the first."""
    server.create_account()
    bridge = {"network": 1, "kind": "bridge", "name": "Mill Bridge", "length_m": 30, "width_m": 9, "spans": 2}
    server.api("POST", "assets/", json=bridge)
    page.goto("/networks/1/field/")
    sign_in(page)
    page.get_by_role("link", name="Mill Bridge").tap()
    page.locator("#visit .choices a").first.tap()
    expect(page.locator(".standing")).to_contain_text("Not covered yet")


def write_photos(folder: Path, count: int, megapixels: float) -> list[Path]:
    """Grain like concrete's, so that they are as large as a phone's."""
    width = round((megapixels * 1e6 * 4 / 3) ** 0.5)
    paths = [folder / f"IMG_{number:04}.jpg" for number in range(count)]
    for seed, path in enumerate(paths):
        grain = np.random.default_rng(seed).integers(90, 170, (width * 3 // 8, width // 2), np.uint8)
        path.write_bytes(to_jpeg(np.dstack([cv2.resize(grain, None, fx=2, fy=2)] * 3).astype(np.uint8)))
    return paths


def unsent(page: Page) -> int:
    figure = re.match(r"\d+", page.locator(".outbox-count").inner_text())
    return int(figure[0]) if figure else 0


def until(page: Page, condition: Callable[[], object]) -> None:
    wait_for(lambda: page.wait_for_timeout(20) or condition(), seconds=PATIENCE_MS / 1000)  # type: ignore[func-returns-value]


def originals(server: Server) -> list[str]:
    photos: list[dict[str, int]] = []
    number = 1
    while (listed := server.api("GET", f"photos/?page={number}"))["next"]:
        photos, number = photos + listed["results"], number + 1
    urls = (f"{server.url}/api/v1/photos/{photo['id']}/original/" for photo in photos + listed["results"])
    return sorted(hashlib.sha256(server.session.get(url).content).hexdigest() for url in urls)


def hand_in(server: Server, photos: list[Path]) -> Outcome:
    """The link is cut five times, and after the third the page is reloaded."""
    with Link(server.port) as link, phone(link.url) as page:
        open_section(server, page)
        started, cuts = time.monotonic(), 0
        page.set_input_files("#choose", photos)
        for moment in CUTS:
            until(page, lambda: unsent(page) <= len(photos) * (1 - cuts / (len(CUTS) + 1)))  # noqa: B023
            link.cut_while(moment)
            until(page, lambda: not link.is_up or not unsent(page))
            cuts += not link.is_up
            expect(page.locator(".outbox-why")).to_contain_text("No connection", timeout=PATIENCE_MS)
            link.is_up = True
            if cuts == 3:
                page.reload()
                expect(page.locator(".outbox-count")).to_contain_text("not yet on the server")
        expect(page.locator(".outbox-count")).to_have_text("All photos are safe on the server", timeout=PATIENCE_MS)
        seconds = time.monotonic() - started
    sent = sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in photos)
    surveys, size = server.api("GET", "surveys/")["count"], sum(path.stat().st_size for path in photos)
    return Outcome(sent, originals(server), surveys, cuts, size, link.bytes_sent, seconds)


def seconds_to_advice(server: Server, first: Path, photo: Path) -> float:
    """From choosing a photo to reading what is wrong with it, once the workers have loaded their model."""
    blurred = photo.with_name("blurred.jpg")
    blurred.write_bytes(to_jpeg(cv2.blur(np.asarray(cv2.imread(str(photo))), (25, 25)).astype(np.uint8)))
    with phone(server.url) as page:
        open_section(server, page)
        page.set_input_files("#choose", first)
        expect(page.locator(".advice .callout")).to_have_count(1, timeout=PATIENCE_MS)
        started = time.monotonic()
        page.set_input_files("#choose", blurred)
        expect(page.locator(".advice img[alt='blurred.jpg']")).to_have_count(1, timeout=PATIENCE_MS)
        return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100)
    parser.add_argument("--megapixels", type=float, default=12)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        photos = write_photos(Path(first), options.photos, options.megapixels)
        with Server(Path(first)) as server:
            got = hand_in(server, photos)
        print(f"{len(got.sent)} photos, {got.photo_bytes / 1e6:.0f} MB, {got.cuts} cuts, 1 reload: {got.seconds:.0f} s")
        print(f"held: {len(got.held)} in {got.surveys} survey; each once and byte for byte: {got.held == got.sent}")
        print(f"sent beyond the photos' own bytes: {got.link_bytes / got.photo_bytes - 1:.1%}", flush=True)
        with Server(Path(second)) as server:
            print(f"from choosing a photo to its advice: {seconds_to_advice(server, *photos[:2]):.1f} s")
    raise SystemExit(got.held != got.sent)


if __name__ == "__main__":
    main()
