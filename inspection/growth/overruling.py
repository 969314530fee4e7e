"""An engineer's word that a crack has not grown."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from inspection.editing.signing import check_open
from inspection.grading import comparisons
from inspection.models import Network, Photo, User
from inspection.models.growth import Change, CrackChange


@transaction.atomic
def overrule(photo: Photo, change_id: int, *, by: User | None) -> None:
    """With nobody, the measured change stands again, once the job has worked it out."""
    check_open(pk=photo.survey_id)
    found = CrackChange.objects.filter(pk=change_id, comparison__photo=photo).first()
    since = found.earlier.survey if found else None
    if not (found and since and photo.survey and photo.analysis and (found.is_growing or not by)):
        raise ValidationError(_("The comparison has just changed. Look again, then repeat it."), code="conflict")
    photo.overrulings.filter(number__in=found.numbers).delete()
    if by:
        for number in found.numbers:
            photo.overrulings.create(analysis=photo.analysis, number=number, since=since, by=by)
        CrackChange.objects.filter(pk=found.pk).update(change=Change.UNCHANGED, overruled_by=by)
    comparisons.keep_current(photo.survey.asset)
    Network.changed(photo.network_id)
