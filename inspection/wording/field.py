"""What a crew on site is told to do."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from detection.results import Quality
from inspection import units
from inspection.condition import standards
from inspection.models import Asset, Gap, Photo, Section
from inspection.models.sections import grading_basis

REMEDIES = {
    Quality.BLURRED: gettext_lazy("Blurred. Hold still, tap to focus, and retake."),
    Quality.DARK: gettext_lazy("Too dark. Use a lamp or the flash, and retake."),
    Quality.OVEREXPOSED: gettext_lazy("Too bright. Shade the spot, and retake."),
    Quality.TOO_SMALL: gettext_lazy("Too small. Retake at the camera's full size."),
}


@dataclass(frozen=True)
class Advice:
    text: str
    needs_retake: bool  # or else the office can mend it


def needed_mm_per_px(asset: Asset, section: Section | None) -> float | None:
    scheme = standards.scheme(*grading_basis(asset, section))
    return scheme.coarsest_mm_per_px if scheme else None


def fineness(needed: float, longer_side_px: int) -> str:
    figures = {"scale": units.Unit("mm/px", 1).show(needed, digits=2), "span": units.span(needed * longer_side_px)}
    return _("%(scale)s or finer: at most %(span)s along the photo's longer side") % figures


def brief(asset: Asset, section: Section | None) -> str:
    needed = needed_mm_per_px(asset, section)
    return _("With a 12 MP camera, shoot at %(fineness)s.") % {"fineness": fineness(needed, 4000)} if needed else ""


def advice(photo: Photo, quality: str | None, asset: Asset, section: Section | None) -> Advice | None:
    """A photo's gap names only its most pressing fault, and on site a blur matters before a missing scale."""
    if not photo.gap:
        return None
    if quality and quality != Quality.OK:
        return Advice(str(REMEDIES[Quality(quality)]), needs_retake=True)
    if photo.gap == Gap.FAILED:
        return Advice(_("It could not be analysed. Take another, to be safe."), needs_retake=True)
    if photo.gap == Gap.COARSE and (needed := needed_mm_per_px(asset, section)):
        figures = {"fineness": fineness(needed, max(photo.size_px))}
        return Advice(_("Too coarse. Move closer: the standard needs %(fineness)s.") % figures, needs_retake=True)
    if photo.gap in (Gap.NEEDS_SCALE, Gap.UNSCALED):
        return Advice(_("Needs a scale. Retake with the scale card, unless a ruler is in view."), needs_retake=False)
    return None
