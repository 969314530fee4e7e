"""Severe cracks that a newer run sees on a signed or reviewed photo. Only an engineer lets them in."""

from collections.abc import Sequence

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading
from inspection.condition.severity import Doubt
from inspection.editing import review, runs, signing
from inspection.editing.review import last_number
from inspection.grading import parts, regions
from inspection.grading.cracks import GradedCrack, graded_cracks, net_holding
from inspection.grading.photos import svg_path
from inspection.models import Analysis, Network, Photo, Review, User
from inspection.models.analyses import AnyTrace
from inspection.models.photos import SKETCH_SIZE
from inspection.models.schedules import Offer

SEVERE_RANK = 3
NEWS_SHARE = 0.25  # of a line: with less of it off the known ones, it is one of those traced a little further
WHOLLY = 0.999
Answer = Offer.Answer


def still_open(offers: QuerySet[Offer]) -> QuerySet[Offer]:
    return offers.filter(answer=Answer.OPEN).select_related("photo__survey__asset")


def make(photo: Photo, analysis: Analysis, run_id: int | None) -> None:
    """In the transaction that stores the analysis."""
    if not (photo.survey_id and photo.analysis_id and analysis.crack_count and (news := _news(photo, analysis))):
        return
    overtake(photo)
    worst = max((each.severity.level for each in news if each.severity), key=lambda level: level.rank)
    lines = shapely.MultiLineString([each.crack.points for each in news])
    photo.offers.create(
        analysis=analysis,
        run_id=run_id,
        numbers=[each.crack.number for each in news],
        level=worst.name,
        rank=worst.rank,
        widest_mm=max(each.max_width_mm or 0 for each in news),
        path=svg_path(lines, SKETCH_SIZE / max(photo.size_px)),
    )


def overtake(photo: Photo) -> None:
    photo.offers.filter(answer=Answer.OPEN).update(answer=Answer.OVERTAKEN, answered_at=timezone.now())


@transaction.atomic
def decline(offer: Offer, *, by: User) -> None:
    """No later run offers these lines again."""
    _answer(offer, Answer.DECLINED, by)


def take(offer: Offer, *, by: User) -> None:
    """Opens a revision if need be, puts the cracks on the photo, and sends it back to review."""
    with grading.in_one_transaction(offer.photo.network_id):
        _answer(offer, Answer.TAKEN, by)
        photo, analysis = Photo.objects.get(pk=offer.photo_id), offer.analysis
        if photo.survey and photo.survey.is_signed:
            facts = {"model": f"{analysis.method} {analysis.model_version}", "photo": photo.name}
            signing.open_revision(photo.survey, by=by, reason=_("%(model)s sees a severe crack in %(photo)s.") % facts)
        if runs.has_judged_net(photo) or runs.has_overruled_growth(photo):  # those hold only with the photo's own run
            offer.numbers = _accept(photo, list(offer.cracks), analysis, by)
            offer.save(update_fields=["numbers"])
        else:
            _keep_lines_found_right(photo, offer)
            runs.switch(photo, analysis)
        review.mark_reviewed(photo, by=None)
        grading.mark_stale(Photo.objects.filter(pk=photo.pk))
    grading.regrade(photo, totals=False)


def _answer(offer: Offer, answer: str, by: User) -> None:
    this = Offer.objects.filter(pk=offer.pk, answer=Answer.OPEN)
    if not this.update(answer=answer, answered_by=by, answered_at=timezone.now()):
        raise ValidationError(_("This offer is no longer open."), code="conflict")
    offer.refresh_from_db()
    Network.changed(offer.photo.network_id)


def _news(photo: Photo, analysis: Analysis) -> list[GradedCrack]:
    severe = [each for each in _as_if_taken(photo, analysis) if _is_severe(each) and not each.review]
    if not severe:
        return []
    assert photo.analysis
    known = [each for each in graded_cracks(photo) if _is_severe(each) or each.review or each.carried]
    known_nets = {each.crack.net for each in known if _is_severe(each)} - {None}
    declined = [crack for offer in photo.offers.filter(answer=Answer.DECLINED) for crack in offer.cracks]
    lines = [*(each.crack for each in known), *photo.reviews.filter(ended=None), *declined]
    return [
        each
        for each in _apart_from(lines, severe, photo)
        if each.crack.net is None or net_holding(each.crack.points, photo.analysis.nets) not in known_nets
    ]


def _as_if_taken(photo: Photo, analysis: Analysis) -> list[GradedCrack]:
    """Tried for real and rolled back, so that an offer shows just what taking it will."""
    with transaction.atomic():
        runs.switch(photo, analysis)
        trial = Photo.objects.get(pk=photo.pk)
        trial.filtered = bool(analysis.filter and analysis.filter.promoted_at)
        cracks = graded_cracks(trial)
        transaction.set_rollback(True)
    return cracks


def _is_severe(crack: GradedCrack) -> bool:
    return bool(crack.severity and (crack.rank >= SEVERE_RANK or Doubt.MAY_SPALL in crack.severity.doubts))


def _apart_from(
    lines: Sequence[AnyTrace], cracks: Sequence[GradedCrack], photo: Photo, *, share: float = NEWS_SHARE
) -> list[GradedCrack]:
    if not (lines and cracks):
        return list(cracks)
    traces, region = [each.crack for each in cracks], regions.counted_region(photo)
    left = parts.measure(traces, region, None, yields=np.ones(len(traces), bool), to=lines)
    return [each for each, part in zip(cracks, left, strict=True) if part.length_px > share * each.measured.length_px]


def _keep_lines_found_right(photo: Photo, offer: Offer) -> None:
    """A crack that the reviewer saw and let stand does not vanish because the new model misses it."""
    if photo.reviewed == Photo.Reviewed.SEEN and photo.reviewed_by and photo.analysis:
        stood = [each for each in graded_cracks(photo) if each.measured.counts and not each.review]
        missed = _apart_from(list(offer.analysis.cracks.filter(lookalike=False)), stood, photo)
        hiding_none = _apart_from(list(offer.cracks), missed, photo, share=WHOLLY)
        review.record(photo, hiding_none, by=photo.reviewed_by)


def _accept(photo: Photo, traces: Sequence[AnyTrace], analysis: Analysis, by: User) -> list[int]:
    """Adds them as lines of the engineer's, in a step that can be undone. Returns their numbers."""
    last = last_number(photo)
    said = {"photo": photo, "analysis": analysis, "step": photo.step + 1, "by": by, "verdict": Review.Verdict.ACCEPTED}
    added = Review.objects.bulk_create(
        Review(**{name: getattr(trace, name) for name in review.TRACED} | said | {"number": number})
        for number, trace in enumerate(traces, start=last + 1)
    )
    Photo.objects.filter(pk=photo.pk).update(step=photo.step + 1)
    return [each.number for each in added]
