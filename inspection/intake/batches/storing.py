"""One file of a batch becomes a photo, with all that the manifest, the track and a person have said of it."""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from functools import cached_property, partial
from typing import TYPE_CHECKING

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from inspection import units
from inspection.editing import placing, scales
from inspection.intake import filing, photos
from inspection.intake.asset_index import AssetIndex
from inspection.intake.batches import tracks
from inspection.intake.batches.manifests import LENGTHS, Length, Said
from inspection.intake.batches.sources import Entry
from inspection.models import Network, Photo, Section
from inspection.models.batches import Batch, BatchFile
from inspection.models.surveys import is_plausible
from inspection.queues import leases

if TYPE_CHECKING:
    from inspection.intake.mosaics import Tile

WORTH_SAYING_M = 2


def destination(batch: Batch) -> filing.Destination:
    return filing.Destination(batch.network, batch.survey, batch.section, batch.asset)


class Storer:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.to, self.index = batch, destination(batch), AssetIndex(batch.network)

    def store(self, line: BatchFile, entry: Entry) -> None:
        record = partial(self.record, line)
        try:
            with entry.open() as stream:
                file = File(stream, line.path.rpartition("/")[2])
                file.size = entry.size_bytes
                how = photos.Handling(partial(self._settle, line), record, self.batch.day, Batch.PHOTO_URGENCY)
                photos.admit(file, self.to, how, by=self.batch.uploaded_by)
        except ValidationError as error:
            record(photos.Receipt("refused", " ".join(error.messages)))

    def record(self, line: BatchFile, receipt: photos.Receipt) -> None:
        """Progress starts the count of attempts anew."""
        message = receipt.message
        if receipt.outcome == "duplicate" and line.told:
            message += " " + _("Its row of the manifest changes nothing.")
        with transaction.atomic():
            leases.note(self.batch, attempts=1)
            said = {"outcome": receipt.outcome, "message": message, "photo": receipt.photo}
            BatchFile.objects.filter(pk=line.pk).update(**said)
            if receipt.outcome != "stored":
                Network.changed(self.batch.network_id)
        self.batch.attempts = 1

    def _settle(self, line: BatchFile, photo: Photo, taken_at: datetime | None, tile: "Tile | None") -> list[str]:
        batch, said = self.batch, Said(**line.told or {})
        notes = [_("The manifest has no row for it.")] * (line.told is None and batch.found["has_manifest"])
        if "day" in said:
            photo.taken_on = date.fromisoformat(said["day"])
        if "time" in said:
            photo.taken_time = time.fromisoformat(said["time"])
            taken_at = datetime.combine(date.fromisoformat(said["day"]), photo.taken_time)
        if "position" in said:
            photo.longitude, photo.latitude = said["position"]
        if self._track and "station" not in said and "chainage" not in said:
            notes += self._follow(self._track, photo, taken_at)
        to = self._destination(said)
        station_m = self._metres(said.get("station"))
        if station_m is None and to.on_asset and (chainage_m := self._metres(said.get("chainage"))) is not None:
            station_m = chainage_m - to.on_asset.start_m
        mm_per_px = said.get("mm_per_px", batch.mm_per_px)
        told = filing.Told(mm_per_px, batch.rig, batch.day, station_m, self._metres(said.get("offset")), self._run)
        notes += filing.settle(photo, tile, to, told, self.index)
        if "mm_per_px" in said and photo.scale_source == scales.Source.TYPED:
            photo.scale_source = scales.Source.MANIFEST
        return notes

    def _destination(self, said: Said) -> filing.Destination:
        try:
            if "section" in said:
                return replace(self.to, section=Section.objects.select_related("asset").get(pk=said["section"]))
            if "asset" in said and not self.to.on_asset:
                return replace(self.to, asset=self.batch.network.assets.get(pk=said["asset"]))
        except ObjectDoesNotExist:
            raise ValidationError(_("The asset or section that the manifest names has been deleted.")) from None
        return self.to

    def _follow(self, track: tracks.Track, photo: Photo, taken_at: datetime | None) -> list[str]:
        if taken_at is None:
            return [_("It has no time, so the track cannot place it.")]
        time_s = tracks.seconds(taken_at.replace(tzinfo=None)) - (self.batch.clock_offset_s or 0)
        if (fix := track.at(time_s)) is None:
            return [_("The track has no position for its time.")]
        photo.longitude, photo.latitude = fix.position
        if self._run:
            photo.heading_deg = fix.heading_deg
        day = datetime.fromtimestamp(time_s, UTC).date()
        if is_plausible(day) and (photo.taken_on is None or abs((photo.taken_on - day).days) > 1):
            photo.taken_on, photo.taken_time = day, datetime.fromtimestamp(time_s, UTC).time()
        if taken_at.microsecond or fix.speed_m_per_s < WORTH_SAYING_M:
            return []
        way = units.length().show(fix.speed_m_per_s, digits=2)
        return [_("Its time is in whole seconds, and a second is %(way)s of travel.") % {"way": way}]

    def _metres(self, length: Length | None) -> float | None:
        if length is None:
            return None
        size_m = length[1] or LENGTHS[self.batch.station_unit]
        assert size_m  # the batch does not go on until its unit is given
        return length[0] * size_m

    @cached_property
    def _run(self) -> placing.Run | None:
        batch, rig = self.batch, self.batch.rig or (self.batch.survey and self.batch.survey.rig)
        if not (batch.direction or batch.lane_offset_m is not None or (rig and rig.spacing_m and self._track)):
            return None
        return placing.Run(batch.direction == Batch.Direction.WITH if batch.direction else None, batch.lane_offset_m)

    @cached_property
    def _track(self) -> tracks.Track | None:
        if self.batch.clock_offset_s is None or "track_s" not in self.batch.found:
            return None
        with default_storage.open(self.batch.track_path) as file:
            return tracks.Track.from_bytes(file.read())
