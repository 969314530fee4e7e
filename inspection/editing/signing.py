"""Finishing a survey's review, signing it off, and opening a revision of it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection import grading
from inspection.grading import queue, regions
from inspection.grading.surveys import matching_key
from inspection.models import (
    Analysis,
    Exclusion,
    Gap,
    Job,
    Network,
    Photo,
    Review,
    Revision,
    Section,
    Survey,
    User,
    WorkOrder,
)
from inspection.models.analyses import SECOND_OPINION
from inspection.models.schedules import Rerun
from inspection.models.surveys import SAME_VISIT

SIGNED_FIGURES = (
    *("section__name", "standard", "material", "grade", "band", "index", "gap", "widest_mm", "seen_m2", "extent_m2"),
    *("bookings", "units", "states", "model_versions"),
)


def check_open(**which: Any) -> None:
    if signed := Survey.objects.filter(is_signed=True, **which).first():
        message = _("%(asset)s: %(survey)s is signed off. Open a revision of it to change it.")
        names = {"survey": signed, "asset": signed.asset}
        raise ValidationError(message % names, code="signed")


def unsettled(survey: Survey) -> str:
    """What the workers have still to do, on which the figures or the order of review depend."""
    jobs = Analysis.objects.filter(photo__survey=survey, state__in=Job.UNFINISHED)
    jobs = jobs.filter(urgency__lt=Rerun.URGENCY)  # a schedule's result that comes too late becomes an offer
    if jobs.filter(counts=True).exists() or jobs.filter(method="road").exists():
        return _("Photos are still being analysed.")
    if jobs.filter(method=SECOND_OPINION, photo__reviewed="").exists():
        return _("The second opinion is still running, and may flag more photos.")
    if survey.stale or survey.photos.filter(stale=True).exists():
        return _("Grades are being worked out.")
    is_matching = survey.matchings.filter(state__in=Job.UNFINISHED).exists()
    if is_matching or survey.matched_key != matching_key(survey.photos.values_list("pk", "region_key")):
        failed = survey.matchings.filter(state=Job.State.FAILED).exists()
        return (
            _("Looking for overlaps has failed, and is tried again every few minutes.")
            if failed
            else _("Looking for overlapping photos.")
        )
    return _("Looking for decisions to carry over from earlier surveys.") if _awaits_proposals(survey) else ""


def _awaits_proposals(survey: Survey) -> bool:
    """A comparison that has failed is not waited for."""
    before = survey.asset.surveys.filter(date__lt=survey.date - SAME_VISIT)
    earlier = Photo.objects.filter(survey__in=before)
    pending = (
        survey.asset.comparings.filter(state__in=Job.UNFINISHED),
        survey.comparisons.filter(extra_run__state__in=Job.UNFINISHED),
        before.filter(Q(stale=True) | Q(matchings__state__in=Job.UNFINISHED)),
        earlier.filter(gap=Gap.WAITING),
    )
    if not (before.exists() and any(each.exists() for each in pending)):
        return False
    decided = Review.objects.filter(Q(verdict=Review.Verdict.REJECTED) | Q(state=Review.State.SEALED))
    sources = (
        decided.filter(photo__in=earlier, ended=None),
        Exclusion.objects.filter(photo__in=earlier, ended=None),
        WorkOrder.objects.filter(section__asset=survey.asset_id, seals=True, done_on__lt=survey.date),
    )
    return queue.waiting(survey.photos.all()).exists() and any(each.exists() for each in sources)


def obstacle(survey: Survey, progress: queue.Progress) -> str:
    """Why it cannot be signed now. Photos beyond the flagged ones and the sample are no obstacle."""
    if not progress.photos:
        return _("The survey has no photos.")
    if count := progress.required:
        return ngettext("%d photo is still to be reviewed.", "%d photos are still to be reviewed.", count) % count
    if count := survey.photos.filter(gap=Gap.CLASH).count():
        return ngettext("%d photo may overlap another.", "%d photos may overlap others.", count) % count
    return unsettled(survey)


def accept_the_rest(survey: Survey, *, by: User) -> int:
    with transaction.atomic():
        _check_ready(survey)
        rest = queue.waiting(survey.photos.all())
        count = rest.update(reviewed=Photo.Reviewed.BATCH, reviewed_by=by, reviewed_at=timezone.now())
        Network.changed(survey.asset.network_id)
    return count


def sign(survey: Survey, *, by: User, read: str | None = None) -> Revision:
    """`read` is the `figures_key` of the page that the engineer read: nobody signs figures that they have not seen."""
    with transaction.atomic():
        progress = _check_ready(survey)
        if progress.rest:
            raise ValidationError(_("Review the remaining photos, or accept them at once."))
        if read not in (None, figures_key(survey)):
            raise ValidationError(_("The figures have just changed. Read them again, then sign."))
        signed = survey.revisions.filter(signed_at=None).first() or Revision(survey=survey, number=1)
        signed.signed_by, signed.signed_at = by, timezone.now()
        signed.photo_count, signed.photos_seen, signed.figures = progress.photos, progress.seen, figures(survey)
        signed.save()
        survey.photos.update(undo_floor=F("step"))
        Survey.objects.filter(pk=survey.pk).update(is_signed=True)
        Network.changed(survey.asset.network_id)
    return signed


def figures(survey: Survey) -> list[dict[str, object]]:
    return [dict(row) for row in survey.conditions.order_by("section__start_m", "pk").values(*SIGNED_FIGURES)]


def figures_key(survey: Survey) -> str:
    return regions.key_of(figures(survey))


def open_revision(survey: Survey, *, by: User, reason: str) -> None:
    """The survey is provisional again, and graded by what its sections now say. The signed figures are kept."""
    with transaction.atomic():
        if not Survey.objects.filter(pk=survey.pk, is_signed=True).update(is_signed=False):
            raise ValidationError(_("This survey is open already."))
        survey.revisions.create(number=survey.revisions.count() + 1, reason=reason, opened_by=by)
        grading.mark_stale(survey.photos.all())
    grading.catch_up(survey.asset.network_id)


def mark_unit(survey: Survey, section: Section, number: int, *, additional: bool) -> None:
    with transaction.atomic():
        check_open(pk=survey.pk)
        this = Survey.objects.filter(pk=survey.pk)
        marks = [mark for mark in this.get().additional_units if section.units_at([mark]) != {number}]
        middle_m = sum(section.layout.ends_m(number)) / 2 if section.layout and number else None
        this.update(additional_units=marks + [[section.pk, middle_m]] * additional, stale=True)
    grading.catch_up(survey.asset.network_id)


def _check_ready(survey: Survey) -> queue.Progress:
    survey.refresh_from_db()
    check_open(pk=survey.pk)
    if cause := obstacle(survey, progress := queue.progress(survey)):
        raise ValidationError(cause)
    return progress
