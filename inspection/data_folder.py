"""The one folder that holds all state."""

import secrets
from pathlib import Path

from filelock import FileLock


def prepare(folder: Path) -> Path:
    """Make the folder, readable by its owner alone, and return its absolute path."""
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("broker", "incoming", "uploads"):
        (folder / name).mkdir(exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
