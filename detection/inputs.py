"""Which files a `detect` run reads, and the name that each one's outputs get."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from detection import signatures

Refusal = tuple[Path, str]

OUTPUT_PICTURES = (".mask.png", ".overlay.jpg")
_LONGEST_STEM_BYTES = 220  # leaves room for a suffix within a file system's 255

# What cameras, drones, editors and file managers leave beside photos.
SIDECAR_SUFFIXES = {
    *(".aae", ".bin", ".csv", ".db", ".dop", ".geojson", ".gpx", ".ini", ".jgw", ".json", ".kml", ".log", ".md"),
    *(".mrk", ".nav", ".obs", ".pgw", ".pp3", ".prj", ".srt", ".tfw", ".txt", ".xml", ".xmp", ".yaml", ".yml"),
}
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def gather(arguments: Iterable[Path], *, out: Path) -> tuple[list[Path], list[Refusal]]:
    """The files to try, each once, and the arguments that give none. A file that is named is always tried."""
    photos: dict[str, Path] = {}
    refused: list[Refusal] = []
    for argument in arguments:
        found = list(_walk(argument, out.resolve(), refused)) if os.path.isdir(argument) else [argument]  # noqa: PTH112
        if not found and all(path != argument for path, _ in refused):
            refused.append((argument, "This folder holds no photos."))
        for path in found:
            photos.setdefault(os.path.join(os.path.realpath(path.parent), path.name), path)  # noqa: PTH118
    return list(photos.values()), refused


def output_stems(photos: list[Path], *, out: Path) -> dict[Path, str]:
    """Each photo's own stem, or the stem with -2, -3 and so on where that is taken or would overwrite an input."""
    stems = {photo: os.fsdecode(os.fsencode(photo.stem)[:_LONGEST_STEM_BYTES]) for photo in photos}
    uses = Counter(
        _folded(photo.name).removesuffix(suffix)
        for photo in photos
        for suffix in OUTPUT_PICTURES
        if _folded(photo.name).endswith(suffix) and photo.parent.resolve() == out.resolve()
    )
    spoken_for = {*uses, *map(_folded, stems.values())}
    for photo, stem in stems.items():
        key = _folded(stem)
        uses[key] += 1
        if uses[key] > 1:
            while f"{key}-{uses[key]}" in spoken_for:
                uses[key] += 1
            stems[photo] = f"{stem}-{uses[key]}"
    return stems


def _folded(name: str) -> str:
    """As macOS and Windows compare names."""
    return unicodedata.normalize("NFC", name).casefold()


def _walk(top: Path, out: Path, refused: list[Refusal]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        refused.append((Path(error.filename), f"The folder cannot be opened: {error.strerror}."))

    for folder, subfolders, names in os.walk(top, onerror=note):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and name not in SYSTEM_FOLDERS and Path(folder, name).resolve() != out
        )
        siblings = set(names)
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if not _is_earlier_output(path, siblings) and not _is_sidecar(path))


def _is_earlier_output(path: Path, siblings: set[str]) -> bool:
    return any(
        path.name.endswith(suffix) and f"{path.name.removesuffix(suffix)}.json" in siblings
        for suffix in OUTPUT_PICTURES
    )


def _is_sidecar(path: Path) -> bool:
    """By its name, unless it turns out to be a photo."""
    if path.suffix.lower() not in SIDECAR_SUFFIXES:
        return False
    try:
        if path.is_file():
            with path.open("rb") as file:
                return signatures.photo_format(file.read(signatures.HEAD_BYTES)) is None
    except OSError:
        pass
    return True
