"""An engineer's decisions on one photo. Each is made inside a `turn`, and is one step that can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading
from inspection.editing.signing import check_open
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.models import Photo, Review, User
from inspection.models.analyses import Trace
from inspection.models.reviews import DECISIONS

TRACED = [field.name for field in Trace._meta.fields]
SAID = ("verdict", "gauge_width_mm", "judged_rank", "distress", "state")
OF_A_WHOLE_NET = {"judged_rank", "distress", "state"}


@contextmanager
def turn(photo: Photo, step: int, *, totals: bool = True) -> Iterator[None]:
    """Refuses unless `step` is the photo's own, so that nobody overwrites a change that they have not seen.

    Without `totals`, the survey's are left to the sweeper.
    """
    this = Photo.objects.filter(pk=photo.pk)
    with transaction.atomic():
        check_open(pk=photo.survey_id)
        if not this.filter(step=step).update(step=step + 1):
            message = _("Someone else has just changed this photo, so yours was not saved. Look again, then repeat it.")
            raise ValidationError(message, code="conflict")
        photo.step = step + 1
        yield
        grading.mark_stale(this)
    grading.regrade(photo, totals=totals)


def cracks_numbered(photo: Photo, numbers: Sequence[int]) -> list[GradedCrack]:
    found = [each for each in graded_cracks(photo) if each.crack.number in numbers]
    if not found or len(found) != len(set(numbers)):
        raise ValidationError(_("Select a crack first."))
    return found


def record(photo: Photo, cracks: Sequence[GradedCrack], *, by: User, **said: Any) -> None:
    """What is not said stays as the engineer last said it."""
    photo.reviews.filter(pk__in=[each.review.pk for each in cracks if each.review]).update(ended=photo.step)
    Review.objects.bulk_create(
        Review(
            **{name: getattr(each.crack, name) for name in TRACED}
            | said_of(each)
            | said
            | {"photo": photo, "analysis": photo.analysis, "step": photo.step, "by": by}
        )
        for each in cracks
    )


def said_of(crack: GradedCrack) -> dict[str, Any]:
    if crack.review:
        return {name: getattr(crack.review, name) for name in SAID}
    return {"verdict": Review.Verdict.ACCEPTED} | ({"state": Review.State.SEALED} if crack.is_sealed else {})


def said_of_all(cracks: Sequence[GradedCrack]) -> dict[str, Any]:
    """As far as it is the same for each."""
    first, *others = [said_of(each) for each in cracks] or [{}]
    return {name: value for name, value in first.items() if all(other.get(name) == value for other in others)}


def rule(photo: Photo, numbers: Sequence[int], *, by: User, is_crack: bool) -> None:
    verdict = Review.Verdict.ACCEPTED if is_crack else Review.Verdict.REJECTED
    record(photo, cracks_numbered(photo, numbers), by=by, verdict=verdict)


def judge(photo: Photo, numbers: Sequence[int], *, by: User, **said: Any) -> None:
    """A severity, distress or state holds for the whole of a net that is booked by area. A gauge width does not."""
    chosen, scheme = cracks_numbered(photo, numbers), photo.scheme
    if said.get("distress") and not (scheme and said["distress"] in scheme.rules):
        raise ValidationError({"distress": _("This standard has no such distress.")})
    if said.get("judged_rank") and not (scheme and said["judged_rank"] in scheme.level_names):
        raise ValidationError({"judged_rank": _("This standard has no such severity.")})
    if said.keys() != {"verdict"} and any(not each.measured.length_px for each in chosen):
        raise ValidationError(_("That crack lies in the shaded part. Judge it on the photo that counts it."))
    if "verdict" not in said and any(each.status == "rejected" for each in chosen):
        raise ValidationError(_("That line is rejected. Accept it first."))
    nets = {each.severity.net for each in chosen if each.severity} - {None}
    of_net = {name: said[name] for name in said.keys() & OF_A_WHOLE_NET}
    if nets and any(
        (said_of(each).get(name) or None) != (value or None) for each in chosen for name, value in of_net.items()
    ):
        members = [each for each in graded_cracks(photo) if each.severity and each.severity.net in nets]
        record(photo, [each for each in members if each.crack.number not in numbers], by=by, **of_net)
    record(photo, chosen, by=by, **said)


def exclude(photo: Photo, outline: list[list[float]], *, by: User) -> None:
    photo.exclusions.create(outline=_area(outline), step=photo.step, by=by)


def set_outline(photo: Photo, outline: list[list[float]] | None, *, by: User) -> None:
    """None counts the whole photo again, and keeps the road finder from setting another."""
    Photo.objects.filter(pk=photo.pk).update(outline=outline and _area(outline), outline_by=by)


def log_defect(photo: Photo, *, by: User, **fields: Any) -> None:
    photo.defects.create(step=photo.step, by=by, **fields)


def withdraw(photo: Photo, *, exclusion: int | None = None, defect: int | None = None) -> None:
    photo.exclusions.filter(pk=exclusion or 0, ended=None).update(ended=photo.step)
    photo.defects.filter(pk=defect or 0, ended=None).update(ended=photo.step)


def last_number(photo: Photo) -> int:
    """The highest that a crack on the analysed photo has had."""
    assert photo.analysis
    return max(photo.analysis.crack_count, photo.reviews.aggregate(last=Max("number"))["last"] or 0)


def last_step(photo: Photo) -> int | None:
    """The one that `undo` would take back."""
    if photo.step <= photo.undo_floor:
        return None
    lasts = (model.objects.filter(photo=photo).aggregate(Max("step"), Max("ended")) for model in DECISIONS)
    last = max(step or 0 for each in lasts for step in each.values())
    return last if last > photo.undo_floor else None


def undo(photo: Photo, *, by: User) -> None:
    if (last := last_step(photo)) is None:
        raise ValidationError(_("There is nothing to undo."))
    for model in DECISIONS:
        if theirs := model.objects.filter(photo=photo, step=last).exclude(by=by).first():
            raise ValidationError(_("The last decision here is %(name)s's. Overrule it instead.") % {"name": theirs.by})
    for model in DECISIONS:
        model.objects.filter(photo=photo, step=last).delete()
        model.objects.filter(photo=photo, ended=last).update(ended=None)


def mark_reviewed(photo: Photo, *, by: User | None) -> None:
    """That the photo is right as it now stands. With nobody, it goes back to the queue."""
    if by and not (photo.analysis_id and photo.survey_id):
        raise ValidationError(_("A photo is reviewed once it is analysed and filed in a survey."))
    if by:
        _confirm_carried(photo, by=by)
    reviewed, at = (Photo.Reviewed.SEEN, timezone.now()) if by else ("", None)
    Photo.objects.filter(pk=photo.pk).update(reviewed=reviewed, reviewed_by=by, reviewed_at=at)


def drop_carried(photo: Photo) -> None:
    Photo.objects.filter(pk=photo.pk).update(carried={}, takes_proposals=False)


def _confirm_carried(photo: Photo, *, by: User) -> None:
    """What was carried over, and not overruled, becomes the decision of whoever has seen it and found it right."""
    if not photo.carried:
        return
    cracks = graded_cracks(photo)
    record(photo, [each for each in cracks if each.carried == "rejected"], by=by, verdict=Review.Verdict.REJECTED)
    record(photo, [each for each in cracks if each.carried == "sealed"], by=by)
    for outline in photo.carried["areas"]:
        photo.exclusions.create(outline=outline, step=photo.step, by=by)
    Photo.objects.filter(pk=photo.pk).update(carried={})


def _area(outline: list[list[float]]) -> list[list[float]]:
    if regions.polygon(outline).area < 16:
        raise ValidationError(_("Click at least three corners, round an area."))
    return outline
