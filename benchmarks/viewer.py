"""Time the photo viewer's frames in a real browser, with about 5,000 cracks on a 100 megapixel photo.

python -m benchmarks.viewer [--keep FOLDER]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import desktop
from benchmarks.server import Server
from detection.synthetic import Site, render_site, to_jpeg

PATCH = Site("road_asphalt", "alligator", 2, width_px=1450, height_px=1090, mm_per_px=4, worst_width_mm=14)
COLUMNS, ROWS, PATCH_WIDTH_PX = 9, 8, 1280
FRAMES = 120
# Each is what happens in frame `i`, after the view has come to rest at that many times the fitted size.
MOVES = {
    "Pointing at cracks": (1, "point(i)"),
    "Zooming in and out": (1, "viewer.zoomBy(i < frames / 2 ? 1.05 : 1 / 1.05)"),
    "Panning at twice the fitted size": (2, "pan(i)"),
    "Panning at 4 times": (4, "pan(i)"),
    "Panning at 12 times": (12, "pan(i)"),
}
REST = """(times) => {
  const { viewport } = document.querySelector("photo-viewer").viewer;
  viewport.goHome(true).zoomBy(times, null, true);
}"""
PLAY = """async (frames) => {
  const viewer = document.querySelector("photo-viewer");
  const { viewport } = viewer.viewer;
  const { left, top } = viewer.getBoundingClientRect();
  const pan = (i) => viewport.panBy(
    viewport.deltaPointsFromPixels(new OpenSeadragon.Point(12 * Math.cos(i / 20), 9 * Math.sin(i / 20))), true);
  const point = (i) => viewer.dispatchEvent(
    new PointerEvent("pointermove", { clientX: left + 60 + 6 * i, clientY: top + 100 + 4 * i }));
  const starts = [];
  for (let i = 0; i <= frames; i++) {
    starts.push(await new Promise(requestAnimationFrame));
    %s;
  }
  return starts.slice(1).map((start, i) => start - starts[i]);
}"""


def cracked_photo() -> bytes:
    return to_jpeg(np.tile(render_site(PATCH, age=1, visit=1).image[:, :PATCH_WIDTH_PX], (ROWS, COLUMNS, 1)))


def fill(server: Server) -> None:
    server.create_account()
    server.api("PATCH", "networks/1/", json={"second_opinion": False})
    server.results(server.upload("cracked.jpg", cracked_photo(), survey=server.new_survey(), mm_per_px=PATCH.mm_per_px))


def cpu_seconds(page: Page) -> float:
    """Of all the browser's processes."""
    assert page.context.browser
    found = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return float(sum(process["cpuTime"] for process in found["processInfo"]))


def measure(page: Page) -> None:
    started = time.perf_counter()
    page.goto("/photos/1/")
    page.wait_for_function("() => document.querySelector('photo-viewer')?.isShowing", timeout=120_000)
    seconds, count = time.perf_counter() - started, page.inner_text("#cracks .count")
    megapixels = COLUMNS * PATCH_WIDTH_PX * ROWS * PATCH.height_px / 1e6
    print(f"{count} cracks on {megapixels:.0f} megapixels, on the screen in {seconds:.1f} s")
    for is_drawn in True, False:
        print("With the cracks drawn" if is_drawn else "With the cracks hidden")
        for name, (times, move) in MOVES.items():
            page.evaluate(REST, times)
            page.wait_for_timeout(1500)
            before = cpu_seconds(page)
            median, slow, worst = np.percentile(page.evaluate(PLAY % move, FRAMES), [50, 95, 100])
            cpu_ms = 1000 * (cpu_seconds(page) - before) / FRAMES
            print(f"  {name}: median {median:.0f} ms, 95% {slow:.0f} ms, worst {worst:.0f} ms; {cpu_ms:.0f} ms of CPU")
        page.keyboard.press("c")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder in which the analysed photo is kept for the next run")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        is_filled = (folder / "data").exists()
        with Server(folder, workers=1) as server:
            if is_filled:
                server.sign_in()
            else:
                fill(server)
            with desktop(server) as page:
                measure(page)


if __name__ == "__main__":
    main()
