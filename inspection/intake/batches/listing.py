"""A first look through a batch: a line of the receipt for each file, its manifests and tracks, and what to ask."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import BinaryIO, TypedDict, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection import photos
from inspection.intake import table_files, tables
from inspection.intake.batches import cells, manifests, screening, tracks
from inspection.intake.batches.matching import FileFinder
from inspection.intake.batches.sources import Entry, tidy
from inspection.models.batches import Batch, BatchFile
from inspection.models.surveys import is_plausible

Outcome = BatchFile.Outcome

LARGEST_TABLE_BYTES = 50 * 10**6
SAMPLED_PHOTOS = 12
FAULTS_SHOWN = 3


class Found(TypedDict, total=False):
    asks: list[str]  # the fields of the batch that a person is asked for
    unreadable: list[str]  # manifests and tracks, each with its cause
    faults: list[str]  # the first of the manifests' rows that hold a file back
    fault_count: int
    track_s: tuple[float, float]  # its first and last time
    camera_s: list[float]  # of a few photos, by the camera's clock
    has_manifest: bool


@dataclass
class Listing:
    batch: Batch
    entries: list[Entry]
    lines: list[BatchFile] = field(default_factory=list)
    track: tracks.Track | None = None
    unreadable: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    _manifests: list[tuple[BatchFile, manifests.Manifest]] = field(default_factory=list)
    _tracks: list[tuple[BatchFile, tracks.Track]] = field(default_factory=list)

    def read(self, places: manifests.Places) -> Found:
        for number, entry in enumerate(self.entries):
            line = self._add(entry.path, *screening.screen(entry.path, entry.size_bytes), entry.size_bytes)
            if line.outcome == Outcome.WAITING and screening.suffix(line.path) in screening.TABLES:
                self._read_table(line, self.entries[number], places)
        self._join_tracks()
        finder = FileFinder(line for line in self.lines if line.outcome in (Outcome.WAITING, Outcome.REFUSED))
        for line, manifest in self._manifests:
            for row in manifest.table.rows:
                self._apply(manifest, row, finder, line.path)
        return self._found()

    def _add(self, path: str, outcome: str, message: str, size_bytes: int | None = None) -> BatchFile:
        said = {"path": path, "outcome": outcome, "message": message, "size_bytes": size_bytes}
        self.lines.append(BatchFile(batch=self.batch, number=len(self.lines), **said))
        return self.lines[-1]

    def _read_table(self, line: BatchFile, entry: Entry, places: manifests.Places) -> None:
        """Notes and logs are not ours to judge, so only a table, or a file that is named as ours, is refused."""
        kind, name = screening.suffix(line.path), line.path.rpartition("/")[2].lower()
        is_ours = "manifest" in name or "track" in name
        line.outcome, line.message = Outcome.IGNORED, _("Not a photo, a manifest or a track.")
        try:
            if entry.size_bytes > LARGEST_TABLE_BYTES:
                raise ValidationError(_("A manifest or a track may have up to 50 MB."))
            with entry.open() as stream:
                content = stream.read()
            table = None if kind == ".gpx" else table_files.read_table(content, names=manifests.NAMES)
            if table and (file := table.column(*manifests.FILE)):
                self._note_manifest(line, manifests.Manifest(table, file, places))
            elif table is None or tracks.is_track(table):
                self._tracks.append((line, tracks.from_table(table) if table else tracks.from_gpx(content)))
            elif is_ours or kind != ".txt":
                cause = _("A manifest needs a column named file. A track needs time, latitude and longitude.")
                if is_ours:
                    raise ValidationError(cause)
                line.message = cause
        except ValidationError as error:
            if is_ours or kind != ".txt":
                self._refuse_table(line, error)

    def _note_manifest(self, line: BatchFile, manifest: manifests.Manifest) -> None:
        self._manifests.append((line, manifest))
        rows = len(manifest.table.rows)
        line.outcome = Outcome.READ
        line.message = ngettext("A manifest of %(count)d row.", "A manifest of %(count)d rows.", rows) % {"count": rows}
        if unused := manifest.unused_columns:
            line.message += " " + _("Columns not used: %(names)s.") % {"names": ", ".join(unused)[:300]}

    def _refuse_table(self, line: BatchFile, error: ValidationError) -> None:
        line.outcome, line.message = Outcome.REFUSED, " ".join(error.messages)
        self.unreadable.append(f"{line.path}: {line.message}")

    def _join_tracks(self) -> None:
        try:
            self.track = tracks.Track.joined([track for _line, track in self._tracks]) if self._tracks else None
        except ValidationError as error:
            for line, _track in self._tracks:
                self._refuse_table(line, error)
            return
        for line, track in self._tracks:
            line.outcome = Outcome.READ
            line.message = _("A track of %(count)d positions.") % {"count": len(track.fixes)}

    def _apply(self, manifest: manifests.Manifest, row: tables.Row, finder: FileFinder, path: str) -> None:
        """A file whose row is wrong is held back, so that it can come again with the row put right."""
        name = manifest.name_in(row)
        if not (files := finder.find(name, manifest_path=path)):
            missing = ValidationError(_("No such file is here.") if name else _("It names no file."))
            self._add(tidy(name or path), Outcome.MISSING, f"{path}, {cells.on_line(row, missing)}")
            return
        try:
            if len(files) > 1:
                raise ValidationError(_("Several files are called “%(name)s”. Give the folder too.") % {"name": name})
            said = manifest.read(row)
            earlier = files[0].told or {}
            if any(earlier.get(key, value) != value for key, value in said.items()):
                raise ValidationError(_("An earlier row says something else of this file."))
            files[0].told = earlier | said
        except ValidationError as error:
            for file in files:
                if file.outcome == Outcome.WAITING:
                    file.outcome, file.message = Outcome.REFUSED, f"{path}, {cells.on_line(row, error)}"
                    self.faults.append(file.message)

    def _found(self) -> Found:
        waiting = [line for line in self.lines if line.outcome == Outcome.WAITING]
        said = [line.told or {} for line in waiting]
        lengths = [each[name] for each in said for name in ("station", "chainage", "offset") if name in each]
        sample = waiting[:: max(1, len(waiting) // SAMPLED_PHOTOS)] + waiting[-1:]
        seen = [self._first_look(line) for line in sample] if self.track or not self.batch.survey else []
        may_be_run = self.track or (lengths and self.batch.network.rigs.exclude(spacing_m=None).exists())
        asks = {
            "clock_offset_s": self.track,
            **dict.fromkeys(("rig", "direction", "lane_offset_m"), may_be_run),
            "station_unit": any(size_m is None for _figure, size_m in lengths),
            "day": not self.batch.survey and not self.batch.day and any(each.needs_day for each in seen),
        }
        found = Found(asks=[name for name, is_asked in asks.items() if is_asked and waiting])
        found |= {"unreadable": self.unreadable[:20], "faults": self.faults[:FAULTS_SHOWN]}
        found |= {"fault_count": len(self.faults), "has_manifest": bool(self._manifests)}
        if self.track:
            found |= {"track_s": self.track.span_s, "camera_s": sorted(e.time_s for e in seen if e.time_s is not None)}
        return found

    def _first_look(self, line: BatchFile) -> "_Look":
        said = line.told or {}
        if "time" in said:
            return _Look(tracks.seconds(datetime.fromisoformat(f"{said['day']} {said['time']}")))
        with suppress(ValidationError, photos.UnreadablePhotoError), self.entries[line.number].open() as stream:
            header = photos.read_header(cast(BinaryIO, stream))
            is_dated = "day" in said or bool(header.taken_at and is_plausible(header.taken_at.date()))
            is_named = bool(self.batch.asset or said.keys() & {"asset", "section", "position"})
            has_place = is_named or header.latitude is not None or header.format == "TIFF"
            time_s = tracks.seconds(header.taken_at.replace(tzinfo=None)) if header.taken_at else None
            return _Look(time_s, needs_day=has_place and not is_dated)
        return _Look()


@dataclass(frozen=True)
class _Look:
    time_s: float | None = None
    needs_day: bool = False
