"""What a file's name and size settle, before it is opened."""

from pathlib import PurePosixPath

from django.conf import settings
from django.utils.translation import gettext as _

from detection import inputs, photos
from inspection.models.batches import BatchFile

Outcome = BatchFile.Outcome

TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".gpx"}
VIDEOS = {".mp4", ".mov", ".avi", ".mkv", ".m4v", ".mts", ".wmv", ".lrf", ".lrv", ".insv", ".360"}
ARCHIVES = {".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"}
SIDECARS = (inputs.SIDECAR_SUFFIXES | {".ovr", ".pbk", ".thm"}) - TABLES


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def screen(path: str, size_bytes: int) -> tuple[Outcome, str]:
    parts = path.split("/")
    is_hidden = any(part != ".." and part.startswith((".", "~$")) for part in parts)
    if is_hidden or not inputs.SYSTEM_FOLDERS.isdisjoint(parts):
        return Outcome.IGNORED, _("A hidden file, left by the computer that it came from.")
    if suffix(path) in SIDECARS:
        return Outcome.IGNORED, _("Not a photo, a manifest or a track.")
    if suffix(path) in VIDEOS:
        return Outcome.REFUSED, photos.VIDEO_CAUSE
    if suffix(path) in ARCHIVES:
        return Outcome.REFUSED, _("An archive inside another is not opened. Import it by itself, as a ZIP.")
    if size_bytes > settings.MAX_PHOTO_BYTES:
        return Outcome.REFUSED, _("The file is over the limit of 1 GB.")
    return Outcome.WAITING, ""
