from django import forms
from django.utils.translation import gettext_lazy as _

from detection import methods
from inspection.forms.fields import DayInput
from inspection.models import Kind
from inspection.models.schedules import Schedule, time_zones
from inspection.wording.methods import TITLES


class Ticks(forms.CheckboxSelectMultiple):
    template_name = "parts/schedule_methods.html"


class ScheduleForm(forms.ModelForm):
    kind = forms.ChoiceField(label=_("Kind of asset"), choices=[("", _("Any kind")), *Kind.choices], required=False)
    methods = forms.MultipleChoiceField(
        label=_("Methods"),
        choices=[(name, TITLES[name]) for name in methods.METHODS],
        required=False,
        widget=Ticks,
        help_text=_(
            "With none ticked, those that a new upload gets. Only the grading method changes grades. "
            "The Models page says which that is, and what each is for."
        ),
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=lambda: [(name, name) for name in time_zones()])

    class Meta:
        model = Schedule
        fields = ["name", "kind", "search", "methods", "only_unseen", "repeat", "time_zone", "first_on", "at", "is_on"]
        widgets = {"first_on": DayInput, "at": forms.TimeInput({"type": "time"}, format="%H:%M")}
        help_texts = {"first_on": _("It also sets the day of the week or month.")}
        labels = {"is_on": _("Start by itself, and not only by “Run now”")}
