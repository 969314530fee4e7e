"""A survey's comparisons, as the pages and the API list them."""

from dataclasses import dataclass
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Count, IntegerField, Q, QuerySet, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils.translation import gettext_lazy as _

from inspection.models import Gap, Job, Section, Survey
from inspection.models.growth import Change, Comparison
from inspection.models.surveys import SAME_VISIT

Outcome = Comparison.Outcome
SHOWN = {
    "growing": (_("With new or grown cracks"), Q(growing__gt=0)),
    **{change.value: (change.label, Q(counts__has_key=change.value)) for change in Change},
    "apart": (_("Not compared"), ~Q(outcome=Outcome.COMPARED)),
}


class ComparisonFilter(filters.FilterSet):
    show = filters.ChoiceFilter(
        label=_("Show"),
        choices=[(key, label) for key, (label, _query) in SHOWN.items()],
        empty_label=_("All photos"),
        method="showing",
    )

    def showing(self, rows: QuerySet[Comparison], name: str, key: str) -> QuerySet[Comparison]:
        return rows.filter(SHOWN[key][1])


class SurveyFilter(ComparisonFilter):
    section = filters.ModelChoiceFilter(
        "photo__section", label=_("Section"), queryset=Section.objects.none(), empty_label=_("All sections")
    )

    @classmethod
    def of(cls, survey: Survey, query: object) -> "SurveyFilter":
        listed = cls(query, survey.comparisons.all())
        field: forms.ModelChoiceField[Section] = listed.form.fields["section"]
        field.queryset = survey.asset.sections.all()
        return listed

    @property
    def chosen_section(self) -> Section | None:
        self.form.is_valid()
        section: Section | None = self.form.cleaned_data.get("section")
        return section


@dataclass(frozen=True)
class Summary:
    photos: int
    compared: int
    counts: dict[str, int]
    apart: list[tuple[str, int]]  # why photos were not compared, and how many
    is_working: bool
    has_failed: bool


def summary(survey: Survey, section: Section | None = None) -> Summary | None:
    """None for an asset's first visit."""
    if not survey.asset.surveys.filter(date__lt=survey.date - SAME_VISIT).exists():
        return None
    rows, photos = survey.comparisons.order_by(), survey.photos.all()
    if section:
        rows, photos = rows.filter(photo__section=section), photos.filter(section=section)
    sums = {f"n_{change}": Sum(Cast(KT(f"counts__{change}"), IntegerField()), default=0) for change in Change.values}
    by_outcome: dict[str, Any] = {
        row["outcome"]: row for row in rows.values("outcome").annotate(photos=Count("pk"), **sums)
    }
    count, failed = photos.count(), photos.filter(gap=Gap.FAILED, comparison=None).count()
    unlisted = count - failed - sum(row["photos"] for row in by_outcome.values())
    compared = by_outcome.pop(Outcome.COMPARED, {})
    apart = [(str(Outcome(outcome).label), row["photos"]) for outcome, row in by_outcome.items()]
    apart += [(str(_("The analysis failed")), failed), (str(_("Not compared yet")), unlisted)]
    states = set(survey.asset.comparings.values_list("state", flat=True))
    return Summary(
        photos=count,
        compared=compared.get("photos", 0),
        counts={change: compared[f"n_{change}"] for change in Change.values} if compared else {},
        apart=[(why, number) for why, number in apart if number > 0],
        is_working=bool(states.intersection(Job.UNFINISHED)) or Outcome.WAITING in by_outcome,
        has_failed=Job.State.FAILED in states,
    )
