"""Steps that the tests of repairs share."""

from datetime import timedelta

from django.utils import timezone

from inspection.editing import works
from inspection.models import Condition, WorkOrder
from inspection.models.conditions import ranked


def ago(days):
    return timezone.localdate() - timedelta(days=days)


def cracked(make, asset=None, widths=(8,), *, days=30, **photo):
    return make.photo(make.survey(asset, ago(days)), widths, **{"mm_per_px": 2, "length_px": 400} | photo).section


def finish(make, section, name, *, days=10):
    treatment = next(each for each, _ in works.choices(section) if each.name == name)
    works.order(work := WorkOrder(section=section, done_on=ago(days)), treatment.id, by=make.engineer)
    return work


def listed():
    return [(each.tier, each.priority.work.treatment.name) for each in ranked(Condition.objects.all())]
