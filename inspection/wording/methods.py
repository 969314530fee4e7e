"""The methods, and their figures, in words."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

TITLES = {
    "segmenter": _("segmenter"),
    "vgg16": _("vgg16 (heat map)"),
    "svm": _("svm"),
    "bp-shape": _("bp-shape"),
    "bp-region": _("bp-region (boxes)"),
    "ga-nn": _("ga-nn"),
    "road": _("Road finder"),
    "filter": _("Look-alike filter"),
}
JOBS = {
    "segmenter": _("Traces and measures cracks on any surface. The most accurate by far."),
    "vgg16": _("Gives a second opinion, patch by patch. Where it disagrees, the photo heads the review queue."),
    "svm": _("Tells cracks in concrete from marks by their shape, and learns from few photos."),
    "bp-shape": _("The same shapes, judged by a small neural network, which needs more photos."),
    "bp-region": _("Scores a box that you drag on a photo. The score is no severity."),
    "ga-nn": _("Traces cracks in shadowed pavement, and learns from a few photos in minutes."),
    "road": _("Outlines the pavement in forward-looking photos. It learns from the outlines that you correct."),
    "filter": _("Learns from your accepts and rejects which lines are joints, paint or stains, and sets them aside."),
}
FIGURES = {
    "line_f1": (_("Line F1"), True),
    "patch_f1": (_("Patch F1"), True),
    "recall": (_("Crack length found"), True),
    "precision": (_("Findings that are cracks"), True),
    "false_alarms": (_("Sound photos flagged"), False),
    "kept": (_("Pavement kept"), True),
    "dropped": (_("Surroundings dropped"), True),
}
LEAST_CHANGE = 0.005


@dataclass(frozen=True)
class Comparison:
    name: Any
    current: float
    new: float
    change: str  # better, worse or same


def compared(trial: dict[str, Any]) -> list[Comparison]:
    rows = []
    for key, (name, more_is_better) in FIGURES.items():
        if key in trial.get("new", ()):
            current, new = trial["current"][key], trial["new"][key]
            change = "better" if (new > current) == more_is_better else "worse"
            rows.append(Comparison(name, current, new, change if abs(new - current) >= LEAST_CHANGE else "same"))
    return rows
