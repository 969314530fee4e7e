"""What the job reads of a survey in order to tell which comparisons are out of date."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from inspection.grading.regions import key_of
from inspection.models import Gap, Job, Survey
from inspection.models.surveys import SAME_VISIT

Facts = dict[str, Any]
FACTS = ("pk", "section", "analysis", "trace_key", "stale", "gap", "reviewed", "carried", "takes_proposals")


@dataclass(frozen=True)
class Surveyed:
    survey: Survey

    @cached_property
    def _all(self) -> list[Facts]:
        return list(self.survey.photos.order_by("taken_on", "taken_time", "name", "pk").values(*FACTS))

    @cached_property
    def photos(self) -> dict[int, Facts]:
        """The analysed ones by id, in the order taken."""
        return {photo["pk"]: photo for photo in self._all if photo["analysis"]}

    @cached_property
    def key(self) -> str:
        return key_of(sorted(self.photos))

    @property
    def is_busy(self) -> bool:
        """Its photos are still coming in. The job is asked for again once they are summed up."""
        is_waiting = any(photo["gap"] == Gap.WAITING for photo in self._all)
        return is_waiting or self.survey.matchings.filter(state__in=Job.UNFINISHED).exists()

    def follows(self, other: "Surveyed") -> bool:
        return bool(self.survey.date - other.survey.date > SAME_VISIT)

    def is_with(self, other: "Surveyed") -> bool:
        return not (self.follows(other) or other.follows(self))
