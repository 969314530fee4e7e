"""How far a survey has come, from its photos to its report."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from inspection.grading.queue import Progress
from inspection.models import Survey


@dataclass(frozen=True)
class Step:
    name: str
    anchor: str
    state: str
    is_done: bool


def steps(survey: Survey, counts: dict[str, int], progress: Progress, *, has_report: bool) -> list[Step]:
    photos = counts["all"]

    def share(name: str, anchor: str, text: str, done: int, otherwise: str) -> Step:
        state = text % {"done": f"{done:,}", "all": f"{photos:,}"} if photos else otherwise
        return Step(name, anchor, state, survey.is_signed or 0 < photos == done)

    scale_anchor = "scale-rest" if counts["unscaled"] and not survey.is_signed else "photos"
    reviewed = counts["done"] - progress.required - progress.rest
    return [
        share(_("Photos"), "photos", _("%(done)s of %(all)s analysed"), counts["done"], _("None yet")),
        share(
            _("Scale"),
            scale_anchor,
            _("%(done)s of %(all)s scaled"),
            photos - counts["unscaled"],
            _("Pixels to millimetres"),
        ),
        share(_("Review"), "sign-off", _("%(done)s of %(all)s done"), max(reviewed, 0), _("By an engineer")),
        Step(
            _("Sign-off"), "sign-off", _("Signed") if survey.is_signed else _("Freezes the figures"), survey.is_signed
        ),
        Step(_("Report"), "report", _("Written") if has_report else _("A PDF for the client"), has_report),
    ]


def current(all_steps: list[Step]) -> Step | None:
    return next((step for step in all_steps if not step.is_done), None)
