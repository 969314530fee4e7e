"""docker-compose.yml's commands and settings, run as plain processes. Only its addresses are changed, to loopback."""

import re
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import psutil
import yaml

from benchmarks.server import Server
from benchmarks.services import Postgres, Redis

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"


def services() -> dict[str, Any]:
    return dict(yaml.safe_load(COMPOSE_FILE.read_text())["services"])


class Team(Server):
    parts: tuple[str, ...] = ("worker", "scheduler")

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.database, self.broker = stack.enter_context(Postgres()), stack.enter_context(Redis())
            self.env |= {name: self.local(value) for name, value in services()["web"]["environment"].items()}
            super().__enter__()
            stack.callback(super().__exit__)
            self.others: dict[str, subprocess.Popen[bytes]] = {}
            stack.callback(self.stop_others)
            for name in self.parts:
                self.start_other(name)
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self.stack.close()

    def local(self, text: str) -> str:
        addresses = {
            "database:5432": f"127.0.0.1:{self.database.port}",
            "broker:6379": f"127.0.0.1:{self.broker.port}",
            "0.0.0.0": "127.0.0.1",
            "8000": str(self.port),
        }
        text = re.sub("|".join(map(re.escape, addresses)), lambda found: addresses[found[0]], text)
        return re.sub(r"\$\{CRACKLINE_DATABASE_PASSWORD.*?\}", self.database.password, text)

    def start(self, *arguments: str) -> None:
        super().start(*map(self.local, services()["web"]["command"][1:]))

    def start_other(self, name: str) -> None:
        self.others[name] = self.spawn(*services()[name]["command"][1:])

    def stop_others(self) -> None:
        for process in self.others.values():
            process.send_signal(signal.SIGTERM)
        for process in self.others.values():
            process.wait(30)

    def descendants(self) -> list[psutil.Process]:
        return [child for each in self.others.values() for child in psutil.Process(each.pid).children(recursive=True)]
