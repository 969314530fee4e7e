"""Time review in a real browser: from the key that accepts a photo to the next one's pixels and cracks on the screen.

python -m benchmarks.review FOLDER
"""

import argparse
import json
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.browser import desktop
from benchmarks.server import Server, wait_for

LOOKING_MS = 700
ONE_KEY = """() => new Promise((resolve) => {
  const [viewer, started] = [document.querySelector("photo-viewer"), performance.now()];
  const before = viewer.view.tiles;
  const check = () => viewer.view.tiles !== before && viewer.isShowing
    ? resolve(performance.now() - started) : requestAnimationFrame(check);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
  check();
})"""


def show(name: str, times_ms: list[float]) -> None:
    print(f"{name}: median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms, of {len(times_ms)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="at least three photos")
    paths = sorted(parser.parse_args().folder.iterdir())
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as server, ExitStack() as stack:
        server.create_account()
        server.api("POST", "assets/", json={"network": 1, "kind": "bridge", "name": "B", "length_m": 90, "width_m": 9})
        server.api("POST", "surveys/", json={"asset": 1})
        photos = [server.upload(path.name, path.read_bytes(), survey=1, mm_per_px=0.1) for path in paths]
        wait_for(lambda: server.api("GET", "analyses/?method=vgg16&state=done")["count"] == len(paths), seconds=900)

        def box_ms(photo: int, side: int) -> float:
            started, corners = time.perf_counter(), json.dumps([[0, 0], [side, side]])
            server.session.get(f"{server.url}/photos/{photo}/score.json", params={"points": corners}).raise_for_status()
            return 1000 * (time.perf_counter() - started)

        show("A box's score", [box_ms(photo, side) for photo in photos for side in (100, 1000, 4000)][1:])
        page = stack.enter_context(desktop(server))
        page.goto("/networks/1/review/")
        page.get_by_role("link", name="Start reviewing").click()
        page.wait_for_function("() => document.querySelector('photo-viewer')?.isShowing")
        times_ms = []
        for _ in photos[1:]:
            page.wait_for_timeout(LOOKING_MS)
            times_ms.append(page.evaluate(ONE_KEY))
        show("The next photo", times_ms)


if __name__ == "__main__":
    main()
