"""An agency's own standards lie in Django's storage. They never change, and each host keeps a copy."""

import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

from inspection import photo_files

FOLDER = "standards"


def add(key: str, text: str) -> None:
    photo_files.replace(f"{FOLDER}/{key}.toml", text.encode())
    _keep(f"{key}.toml", text.encode())


def fetch() -> None:
    with suppress(FileNotFoundError):  # there is none
        for name in default_storage.listdir(FOLDER)[1]:
            if not (settings.STANDARDS_DIR / name).exists():
                with default_storage.open(f"{FOLDER}/{name}") as file:
                    _keep(name, file.read())


def _keep(name: str, content: bytes) -> None:
    settings.STANDARDS_DIR.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=settings.STANDARDS_DIR, delete=False) as draft:
        draft.write(content)
    Path(draft.name).rename(settings.STANDARDS_DIR / name)
