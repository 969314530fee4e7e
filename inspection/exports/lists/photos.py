"""Photos: of a survey or more, in the tray, and in the review queue."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inspection.exports.choices import Filtered
from inspection.exports.columns import (
    AREA,
    DAY,
    DEGREES,
    LENGTH,
    PERCENT,
    WHOLE,
    WIDTH,
    Column,
    Group,
    figure,
    labelled,
)
from inspection.exports.lists import common
from inspection.exports.scope import Scope, each
from inspection.exports.tables import Listing
from inspection.grading import queue
from inspection.lists.filters import PhotoFilter, QueueFilter
from inspection.models import Photo
from inspection.wording import conditions as wording
from inspection.wording.severity import QUALITIES

PHOTO_CHOICE, QUEUE_CHOICE = Filtered(PhotoFilter), Filtered(QueueFilter)


def _read(choice: Filtered, scope: Scope, photos: QuerySet[Photo]) -> Iterator[Photo]:
    rows = choice.of(scope, photos).select_related("analysis", "reviewed_by")
    bulky = "sketch", "cells", "footprint", "analysis__patches", "analysis__projections", "analysis__nets"
    return each(rows.prefetch_related("survey__asset", "section").defer(*bulky))


FOUND = [
    Column(_("Finding"), wording.photo_label),
    Column(_("Standard"), lambda photo: common.standard_name(photo.basis[0])),
    Column(_("Cracks"), lambda photo: photo.analysis and photo.crack_count, WHOLE),
    Column(_("Cracks to check"), lambda photo: photo.analysis and photo.to_check, WHOLE),
    Column(_("Crack length"), lambda photo: photo.booked_length_m if photo.seen_m2 else None, LENGTH),
    Column(_("Widest crack, as graded"), lambda photo: photo.widest_mm or None, WIDTH),
    Column(_("Area seen"), lambda photo: photo.seen_m2 or None, AREA),
    Column(_("Share that counts"), lambda photo: photo.analysis and photo.counted_share, PERCENT),
    Column(_("Needs"), labelled("gap")),
    *common.SCALE,
]
DETAILS = [
    Column(_("Quality"), lambda photo: photo.analysis and QUALITIES[photo.analysis.quality]),
    Column(_("Model"), common.model_of),
    Column(_("Review"), labelled("reviewed")),
    Column(_("Reviewed by"), "reviewed_by.username"),
    Column(_("Station"), "station_m", LENGTH),
    Column(_("Offset"), lambda photo: None if photo.station_m is None else photo.offset_m, LENGTH),
    Column(_("Turn"), lambda photo: None if photo.station_m is None else photo.rotation_deg, figure(1, "deg")),
    Column(_("Placed"), labelled("placed_by")),
    Column(_("Taken on"), "taken_on", DAY),
    Column(_("Camera"), "camera"),
    Column(_("Camera latitude"), "latitude", DEGREES),
    Column(_("Camera longitude"), "longitude", DEGREES),
    Column(_("Width"), "width_px", figure(0, "px")),
    Column(_("Height"), "height_px", figure(0, "px")),
    Column(_("SHA-256"), "sha256"),
]
NOTES = [_("A spot that several photos of a survey show is counted in one of them."), common.PROVISIONAL]

PHOTOS = Listing(
    _("Photos"),
    lambda scope: _read(PHOTO_CHOICE, scope, scope.its(Photo)),
    [Group("", common.PHOTO), *common.whereabouts(), Group("", [*FOUND, *DETAILS])],
    [*NOTES, common.STATIONS],
)
UNFILED = Listing(
    _("Unfiled photos"),
    lambda scope: _read(PHOTO_CHOICE, scope, scope.its(Photo).filter(survey=None)),
    [Group("", [*common.PHOTO, *FOUND, *DETAILS])],
    [_("A photo is graded once it is filed under an asset.")],
)
QUEUE = Listing(
    _("Review queue"),
    lambda scope: _read(QUEUE_CHOICE, scope, queue.waiting(scope.its(Photo))),
    [Group("", [*common.PHOTO, Column(_("Reason"), wording.review_reason)]), *common.whereabouts(), Group("", FOUND)],
    NOTES,
)
