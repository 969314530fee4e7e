import django_filters as filters
from django.forms import DateInput
from django.utils.translation import gettext_lazy as _

from inspection.models.trail import Entry
from inspection.wording import trail as wording


class EntryFilter(filters.FilterSet):
    q = filters.CharFilter("names", "icontains", label=_("Record's name"))
    who = filters.CharFilter("who", "iexact", label=_("Who"))
    kind = filters.ChoiceFilter(label=_("Kind"), choices=wording.kinds, empty_label=_("Any record"))
    action = filters.ChoiceFilter(label=_("Action"), choices=Entry.Action.choices, empty_label=_("Any action"))
    since = filters.DateFilter("at", "date__gte", label=_("From"), widget=DateInput({"type": "date"}))
    until = filters.DateFilter("at", "date__lte", label=_("To"), widget=DateInput({"type": "date"}))
