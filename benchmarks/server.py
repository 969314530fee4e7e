"""A real `crackline serve` on a data folder of its own, and a client for it. Tests and benchmarks share it."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
USERNAME, PASSWORD = "engineer", "a long test password"
Found = TypeVar("Found")


def wait_for(find: Callable[[], Found | None], *, seconds: float = 90) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.05)
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    program = MANAGE

    def __init__(self, folder: Path, **settings: object) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data, self.log = folder / "data", folder / "serve.log"
        self.env = os.environ | {
            f"CRACKLINE_{k.upper()}": str(v) for k, v in {"data_dir": self.data, **settings}.items()
        }
        self.session = requests.Session()
        self.session.trust_env = False

    def __enter__(self) -> Self:
        self.log.write_text("")
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    def start(self, *arguments: str) -> None:
        starts = self.log.read_text().count("Crackline is at")
        self.process = self.spawn(*arguments or ("serve", "--port", str(self.port)))
        wait_for(lambda: self.log.read_text().count("Crackline is at") > starts or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())

    def spawn(self, *arguments: str) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            return subprocess.Popen([*self.program, *arguments], env=self.env, stdout=log, stderr=log)

    def command(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*self.program, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    @property
    def first_account_link(self) -> str:
        return wait_for(lambda: re.search(r"http\S+/first-account/\S+", self.log.read_text()))[0]

    def create_account(self) -> None:
        """The first account and network 1. The session stays signed in."""
        self._submit(self.first_account_link, username=USERNAME, password1=PASSWORD, password2=PASSWORD, network="Ours")

    def sign_in(self) -> None:
        self._submit(f"{self.url}/sign-in/", username=USERNAME, password=PASSWORD)

    def api(self, method: str, path: str, **options: Any) -> Any:
        response = self.session.request(method, f"{self.url}/api/v1/{path}", headers=self._csrf(), **options)
        response.raise_for_status()
        return response.json()

    def upload(self, name: str, content: bytes, **to: object) -> int:
        return int(self.api("POST", "photos/", files={"file": (name, content)}, data=to)["photo"]["id"])

    def listed(self, path: str) -> list[Any]:
        """All the pages of a list. The path must have a query."""
        pages = [self.api("GET", f"{path}&page_size=1000")]
        while pages[-1]["next"]:
            pages.append(self.api("GET", f"{path}&page_size=1000&page={len(pages) + 1}"))
        return [row for page in pages for row in page["results"]]

    def new_survey(self) -> int:
        road = {"network": 1, "kind": "road", "name": "Road", "length_m": 400, "width_m": 100}
        return int(self.api("POST", "surveys/", json={"asset": self.api("POST", "assets/", json=road)["id"]})["id"])

    def results(self, photo: int) -> Any:
        def finished() -> Any:
            results = self.api("GET", f"photos/{photo}/results/")
            return results if results["state"] in ("done", "failed") else None

        return wait_for(finished, seconds=600)

    def descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def _submit(self, url: str, **form: str) -> None:
        self.session.get(url)
        self.session.post(url, form, headers=self._csrf()).raise_for_status()

    def _csrf(self) -> dict[str, str]:
        return {"X-CSRFToken": self.session.cookies.get("crackline_csrf") or ""}
