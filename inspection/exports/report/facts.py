"""The records that a report is written from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.db.models import Q, QuerySet

from inspection.editing.placing import strays
from inspection.grading.regions import key_of
from inspection.growth import listing
from inspection.lists.history import Visit
from inspection.models import Condition, Defect, Photo, Revision, Section, Survey, WorkOrder

MOST_PHOTOS = 200
WORST_FIRST = ("-urgent", "-worst_rank", "-widest_mm", "-crack_count", "-gap", "pk")


@dataclass(frozen=True)
class Facts:
    survey: Survey
    sections: list[Section]
    conditions: list[Condition]
    photos: list[Photo]  # those that are pictured, the worst first
    photo_count: int
    signing: Revision | None

    @classmethod
    def of(cls, survey_id: int) -> Self:
        survey = Survey.objects.select_related("asset__network").get(pk=survey_id)
        return cls(
            survey,
            list(survey.asset.sections.all()),
            list(survey.conditions.select_related("section").order_by("section__start_m", "section")),
            list(survey.photos.prefetch_related("section").defer("cells").order_by(*WORST_FIRST)[:MOST_PHOTOS]),
            survey.photos.count(),
            survey.revisions.last() if survey.is_signed else None,
        )

    @property
    def visit(self) -> Visit:
        return Visit(self.survey, self.conditions)

    @cached_property
    def numbers(self) -> dict[int, int]:
        """Each pictured photo's number in the report, by its id."""
        return {photo.pk: number for number, photo in enumerate(self.photos, 1)}

    @cached_property
    def by_section(self) -> dict[int | None, Condition]:
        return {condition.section_id: condition for condition in self.conditions}

    @property
    def unseen(self) -> list[Section]:
        return [section for section in self.sections if section.pk not in self.by_section]


def surveys_until(survey: Survey) -> QuerySet[Survey]:
    return survey.asset.surveys.filter(Q(date__lt=survey.date) | Q(date=survey.date, pk__lte=survey.pk))


def defects_of(survey: Survey) -> QuerySet[Defect]:
    return Defect.objects.filter(photo__survey=survey, ended=None).order_by("-urgent", "pk")


def works_of(survey: Survey) -> QuerySet[WorkOrder]:
    return WorkOrder.objects.filter(section__asset=survey.asset_id)


def facts_key(survey: Survey) -> str:
    """It changes with whatever a report would say."""
    asset = ("name", "code", "length_m", "width_m", "material", "spans", "designator", "route", "start_m")
    own = ("date", "crew", "notes", "asset__network__name", "asset__network__currency")
    photos = ("pk", "section", "station_m", "step", "stale", "gap", "reviewed", "scale_source", "trace_key")
    condition = ("survey", "section", "grade", "gap", "index", "index_low", "seen_m2", "bookings", "changes")
    surveys, growth = surveys_until(survey), listing.summary(survey)
    return key_of(
        list(Survey.objects.filter(pk=survey.pk).values_list(*own, *(f"asset__{name}" for name in asset))),
        list(surveys.values_list("pk", "date", "is_signed")),
        list(survey.asset.sections.values_list()),
        [{**row, "first_year": None, "until_year": None} for row in survey.conditions.order_by("pk").values()],
        list(Condition.objects.filter(survey__in=surveys).order_by("pk").values_list(*condition)),
        list(survey.photos.values_list(*photos, "region_key")),
        list(survey.revisions.values_list("number", "signed_at")),
        list(defects_of(survey).values_list("pk")),
        list(works_of(survey).filter(done_on__lte=survey.date).values_list("pk", "done_on")),
        growth and (growth.counts, growth.apart, growth.has_failed),
        *survey.asset.ratings.order_by("pk").values_list("series", "day", "value"),
        *strays(survey).values_list("pk"),
    )
