"""Which files a manifest's row names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from inspection.intake.batches.sources import tidy
from inspection.models.batches import BatchFile

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:")


class FileFinder:
    """A row may give a path from the manifest's folder, the end of a path, or the path on the crew's computer."""

    def __init__(self, files: Iterable[BatchFile]) -> None:
        self.by_path: defaultdict[str, list[BatchFile]] = defaultdict(list)
        self.by_ending: defaultdict[str, list[BatchFile]] = defaultdict(list)
        for file in files:
            path = file.path.casefold()
            for spelling in {path, posixpath.splitext(path)[0]}:
                self.by_path[spelling].append(file)
                for ending in _endings(spelling):
                    self.by_ending[ending].append(file)

    def find(self, name: str, *, manifest_path: str) -> list[BatchFile]:
        folder, path = posixpath.dirname(manifest_path.casefold()), tidy(name).casefold()
        for ending in _endings(path) if _ABSOLUTE.match(name) else [path]:
            if found := self.by_path.get(posixpath.normpath(posixpath.join(folder, ending))):
                return found
        found = self.by_ending.get(path, [])
        return [file for file in found if file.path.casefold().startswith(f"{folder}/")] or found


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
