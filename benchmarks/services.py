"""PostgreSQL, Redis and an S3 store as plain processes on loopback, for tests and benchmarks.

python -m benchmarks.services COMMAND...    runs the command with TEST_DATABASE_URL set to a PostgreSQL of its own
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from benchmarks.server import free_port, wait_for


def program(name: str) -> str | None:
    """Debian keeps PostgreSQL's off the path."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


class Service:
    needs = ""
    user: str | None = None

    def __init__(self) -> None:
        self.port, self.password = free_port(), secrets.token_hex(8)

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="crackline-service-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        with Path(self.folder, "log").open("a") as log:
            self.process = subprocess.Popen(
                [program(self.needs) or self.needs, *self.arguments()],
                stdout=log,
                stderr=log,
                user=self.user,
                cwd=self.folder,
            )
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        if self.process.poll() is not None:
            raise RuntimeError(Path(self.folder, "log").read_text()[-2000:])

    def kill(self) -> None:
        """With all its children, and no chance to tidy up."""
        with suppress(psutil.NoSuchProcess):
            self.process.send_signal(signal.SIGSTOP)
            family = [psutil.Process(self.process.pid), *psutil.Process(self.process.pid).children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(family[1:], timeout=5)
        self.process.wait()

    def prepare(self) -> None:
        pass

    def arguments(self) -> list[str]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Service):
    needs = "postgres"
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    @property
    def url(self) -> str:
        return f"postgres://crackline:{self.password}@127.0.0.1:{self.port}/postgres"

    def prepare(self) -> None:
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=crackline", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"]
        initdb = [program("initdb") or "initdb", "--locale=C.UTF-8", *options, "data"]
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def arguments(self) -> list[str]:
        (self.folder / "data" / "postmaster.pid").unlink(missing_ok=True)
        return ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-c", "unix_socket_directories="]

    def is_ready(self) -> bool:
        probe = [
            program("pg_isready") or "pg_isready",
            "-q",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-U",
            "crackline",
        ]
        return subprocess.run(probe).returncode == 0


class Redis(Service):
    needs = "redis-server"

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def arguments(self) -> list[str]:
        return ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class ObjectStore(Service):
    """SeaweedFS."""

    needs = "weed"

    @property
    def settings(self) -> dict[str, str]:
        keys = {"s3_access_key": "crackline", "s3_secret_key": self.password, "s3_region_name": "us-east-1"}
        return {"s3_bucket": "photos", "s3_endpoint_url": f"http://127.0.0.1:{self.port}", **keys}

    @property
    def client(self) -> Any:
        import boto3

        keys = {"aws_access_key_id": "crackline", "aws_secret_access_key": self.password, "region_name": "us-east-1"}
        return boto3.client("s3", endpoint_url=self.settings["s3_endpoint_url"], **keys)

    def prepare(self) -> None:
        credentials = [{"accessKey": "crackline", "secretKey": self.password}]
        identity = {"name": "crackline", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def arguments(self) -> list[str]:
        parts = ("master", "volume", "filer")
        ports = [f"-{part}.port{kind}={free_port()}" for part in parts for kind in ("", ".grpc")]
        ports += [f"-s3.port={self.port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
        loopback = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
        return ["server", "-dir=.", "-s3", "-s3.config=s3.json", "-master.volumeSizeLimitMB=200", *loopback, *ports]

    def start(self) -> None:
        super().start()
        self.client.create_bucket(Bucket="photos")


if __name__ == "__main__":
    with Postgres() as database:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": database.url}).returncode)
