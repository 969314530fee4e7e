from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from detection import methods
from inspection import units
from inspection.condition.standards import Scheme
from inspection.forms.fields import MeasureField, NumbersField, PointsField
from inspection.models import Defect, Network, Review, Revision
from inspection.wording.methods import TITLES


class StepForm(forms.Form):
    step = forms.IntegerField(min_value=0, max_value=2**31 - 2)


class CracksForm(forms.Form):
    cracks = NumbersField()


class JudgementForm(forms.Form):
    gauge_width_mm = MeasureField(
        label=_("Width by gauge"),
        unit=units.width,
        required=False,
        validators=Review._meta.get_field("gauge_width_mm").validators,
    )
    judged_rank = forms.TypedChoiceField(label=_("Severity"), coerce=int, empty_value=None, required=False)
    distress = forms.ChoiceField(label=_("Counts as"), required=False)
    state = forms.ChoiceField(label=_("Edges"), choices=Review.State.choices, required=False)

    def __init__(self, *args: Any, scheme: Scheme | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        levels = scheme.level_names.items() if scheme else ()
        distresses = [(key, rule.name) for key, rule in scheme.rules.items()] if scheme else []
        for name, choices in ("judged_rank", levels), ("distress", distresses):
            named = [(key, gettext(label)) for key, label in choices]
            self.fields[name].choices = [("", _("As measured")), *named]  # type: ignore[attr-defined]


class LineForm(forms.Form):
    points = PointsField(least=1)
    slack_px = forms.IntegerField(min_value=2, max_value=64, required=False)


class AreaForm(forms.Form):
    points = PointsField(least=3)


class DefectForm(forms.ModelForm):
    class Meta:
        model = Defect
        fields = ["kind", "quantity", "note", "urgent"]


class WithdrawalForm(forms.Form):
    exclusion, defect = (forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1) for _name in range(2))


class RevisionForm(forms.ModelForm):
    class Meta:
        model = Revision
        fields = ["reason"]
        labels = {"reason": _("Why it must be corrected")}


class RunForm(forms.Form):
    method = forms.ChoiceField(label=_("Method"), choices=[(name, TITLES[name]) for name in methods.KINDS])


class MethodsForm(forms.ModelForm):
    class Meta:
        model = Network
        fields = ["method", "second_opinion"]
