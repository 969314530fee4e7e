"""Install Crackline as a user would, and use it outside the checkout: python -m scripts.check_install [--way WAY]

`wheel` builds one from a source archive of this folder, and `git` installs the last commit by its URL. Each goes into
a new virtual environment, with the newest dependencies that pyproject.toml allows.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.server import Server, wait_for
from detection import methods
from detection.synthetic import Site, render_site, to_jpeg

ROOT = Path(__file__).resolve().parents[1]


def wheel(folder: Path) -> str:
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder], cwd=ROOT, check=True)
    source = next(folder.glob("*.tar.gz"))
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, source], check=True)
    return str(next(folder.glob("*.whl")))


def git(folder: Path) -> str:
    return f"git+{ROOT.as_uri()}"


WAYS = {"wheel": wheel, "git": git}


def install(requirement: str, folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", requirement], check=True)
    return folder / "bin" / "crackline"


def check_detect(program: Path, photo: Path) -> None:
    for method in methods.METHODS:
        subprocess.run([program, "detect", photo, "--out", method, "--method", method], check=True)
    assert json.loads(Path("segmenter", f"{photo.stem}.json").read_text())["cracks"]


def check_serve(program: Path, photo: Path) -> None:
    server = Server(Path.cwd(), workers=1)
    server.program = [str(program)]

    def fetch(path: str) -> bytes:
        response = server.session.get(server.url + path, allow_redirects=False)
        assert response.status_code == 200, f"{path} answered {response.status_code}"
        return response.content

    with server:
        server.create_account()
        server.session.cookies.clear()
        server.sign_in()
        survey = server.new_survey()
        uploaded = server.upload(photo.name, photo.read_bytes(), survey=survey, mm_per_px=0.1)
        assert server.results(uploaded)["cracks"]

        report = server.api("POST", "reports/", json={"survey": survey})["id"]
        wait_for(lambda: server.api("GET", f"reports/{report}/")["state"] in ("done", "failed"))
        assert fetch(f"/api/v1/reports/{report}/file/").startswith(b"%PDF")

        for page in ("/networks/1/", "/assets/1/", f"/surveys/{survey}/", f"/photos/{uploaded}/", "/api/v1/docs/"):
            linked = re.findall(r'"(/static/[^"]+\.\w+)"', fetch(page).decode())
            assert linked, f"{page} links no static file"
            for path in linked:
                fetch(path)
    assert not re.search("ERROR|CRITICAL", log := server.log.read_text()), log


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--way", action="append", choices=WAYS, help="default: both")
    ways = parser.parse_args().way or WAYS
    os.environ.pop("PYTHONPATH", None)
    deck = render_site(Site("bridge_concrete", "transverse", 1, 800, 800, 0.1, 0.6), age=1, visit=0)
    for way in ways:
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            folder = Path(name)
            program = install(WAYS[way](folder), folder / "venv")
            (photo := folder / "deck.jpg").write_bytes(to_jpeg(deck.image))
            check_detect(program, photo)
            check_serve(program, photo)
        print(f"{way}: detect and serve work")


if __name__ == "__main__":
    main()
