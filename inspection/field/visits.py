"""How a visit to an asset stands, and what earlier visits saw."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from inspection.models import Asset, Gap, Photo, Section, Survey, User
from inspection.models.surveys import SAME_VISIT
from inspection.models.uploads import Upload
from inspection.wording import field as wording

JUST_SENT = timedelta(days=1)
EARLIER_SHOWN = 60


@dataclass
class Tally:
    """The photos of one section in this visit."""

    count: int = 0
    waiting: int = 0
    retakes: int = 0
    by_advice: defaultdict[str, list[Photo]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_covered(self) -> bool:
        return self.count > self.retakes


def _of_this_visit(asset: Asset, user: User) -> Q:
    """Photos in the open surveys of these days, and those just sent from the phone, whatever their dates."""
    surveys = asset.surveys.filter(is_signed=False, date__gte=timezone.localdate() - SAME_VISIT)
    sent = Upload.objects.filter(sender=user, asset=asset, handed_in_at__gte=timezone.now() - JUST_SENT)
    return Q(survey__in=surveys) | Q(
        pk__in=sent.filter(result=Upload.Result.STORED, photo__isnull=False).values("photo")
    )


def tallies(asset: Asset, user: User) -> defaultdict[int | None, Tally]:
    """By the id of the section. The latest photos come first."""
    sections = {section.pk: section for section in asset.sections.all()}
    photos = Photo.objects.filter(_of_this_visit(asset, user), survey__asset=asset).order_by("-pk")
    found: defaultdict[int | None, Tally] = defaultdict(Tally)
    for photo in photos.only("name", "section", "gap", "width_px", "height_px").annotate(
        quality=F("analysis__quality")
    ):
        tally = found[photo.section_id]
        tally.count += 1
        tally.waiting += photo.gap == Gap.WAITING
        if advice := wording.advice(photo, photo.quality, asset, sections.get(photo.section_id or 0)):
            tally.retakes += advice.needs_retake
            tally.by_advice[advice.text].append(photo)
    return found


def earlier_photos(section: Section, user: User) -> tuple[Survey | None, list[Photo]]:
    """Of the last survey before this visit that saw the section. Of very many, those with the worst cracks."""
    photos = section.photos.exclude(_of_this_visit(section.asset, user)).exclude(analysis=None)
    survey = Survey.objects.filter(pk__in=photos.values("survey")).first()
    worst = photos.filter(survey=survey).order_by("-worst_rank", "-crack_count", "pk")
    worst = worst.only("name", "station_m", "section")
    return survey, sorted(worst[:EARLIER_SHOWN], key=lambda photo: (photo.station_m is None, photo.station_m, photo.pk))
