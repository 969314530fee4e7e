"""What people wait for on an idle server: the help, a restart, the network's map, and one photo's result on the page.

python -m benchmarks.waits FOLDER PHOTO

FOLDER is from benchmarks.agency. PHOTO is uploaded into it several times, and must show a crack.
"""

import argparse
import statistics
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import desktop
from benchmarks.server import Server, wait_for

RUNS = 5
MAP_MOVES = """async () => {
  const { map, features } = document.querySelector("network-map");
  const [home, times] = [map.getZoom(), []];
  for (let step = 0; step < 40; step++) {
    const started = performance.now();
    map.setView(features[step].bounds.getCenter(), home + (step % 8), { animate: false });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push((performance.now() - started) / 1000);
  }
  return times;
}"""


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def show(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s", flush=True)


def restart(server: Server) -> float:
    """From starting the process to the first page."""
    started = time.perf_counter()
    with server:
        server.session.get(f"{server.url}/sign-in/").raise_for_status()
        return time.perf_counter() - started


def open_map(page: Page) -> None:
    page.goto("/networks/1/")
    page.locator("network-map .cluster").first.wait_for()


def upload(server: Server, page: Page, photo: Path) -> float:
    """From choosing the file to its count of cracks."""
    wait_for(lambda: not any(server.api("GET", f"analyses/?state={each}")["count"] for each in ("queued", "running")))
    page.goto(f"/surveys/{server.new_survey()}/")
    (copy := server.log.with_name(photo.name)).write_bytes(photo.read_bytes() + uuid.uuid4().bytes)
    page.wait_for_timeout(3000)
    started = time.perf_counter()
    page.set_input_files("photo-drop input[type=file]", copy)
    page.wait_for_function("() => /\\d+ crack/.test(document.querySelector('li.photo')?.textContent)", polling=20)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("photo", type=Path)
    options = parser.parse_args()
    server = Server(options.folder)
    show("crackline --help", [timed(lambda: server.command("--help")) for _ in range(RUNS)])
    show("A restart", [restart(server) for _ in range(RUNS)])
    with server:
        server.sign_in()
        with desktop(server) as page:
            first, *later = (upload(server, page, options.photo) for _ in range(RUNS + 1))
            show(f"Upload to result on the page (the first after a start took {first:.2f} s)", later)
            show("Opening the map", [timed(lambda: open_map(page)) for _ in range(RUNS)])
            show("Drawing it after a move", page.evaluate(MAP_MOVES))


if __name__ == "__main__":
    main()
