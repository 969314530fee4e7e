"""The report's cover, and its chapters in their order."""

from django.utils import formats, timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from inspection.condition import standards
from inspection.editing import signing
from inspection.exports.report import history, maps, method, pictures, plates, quantities, sign_off, summary, works
from inspection.exports.report.blocks import Block, Callout, Document, Terms, joined, own, strong
from inspection.exports.report.facts import Facts
from inspection.wording.conditions import status
from inspection.wording.figures import distance

CHAPTERS = (summary, maps, quantities, plates, history, works, method, sign_off)
HEAD_CHARACTERS = 36


def compose(facts: Facts, *, paper: str, is_changing: bool) -> Document:
    survey, asset = facts.survey, facts.survey.asset
    written = formats.date_format(timezone.localtime(), "DATETIME_FORMAT")
    return Document(
        paper=paper,
        title=_("Crack inspection report"),
        subject=own(asset.name),
        owner=own(asset.network.name),
        running_head=joined([own(Truncator(asset.name).chars(HEAD_CHARACTERS)), str(survey)]),
        status=joined([status(survey), str(facts.signing or "")]),
        is_provisional=not survey.is_signed,
        footer=_("Written by Crackline, %(at)s %(zone)s") % {"at": written, "zone": timezone.localtime().tzname()},
        contents=_("Contents"),
        cover=[_particulars(facts), *_warnings(facts, is_changing)],
        cover_picture=pictures.file_name(facts.photos[0]) if facts.photos else None,
        body=[block for chapter in CHAPTERS for block in chapter.blocks(facts)],
    )


def _particulars(facts: Facts) -> Terms:
    survey, asset = facts.survey, facts.survey.asset
    size = f"{distance(asset.length_m)} × {distance(asset.width_m)}"
    keys = {condition.standard for condition in facts.conditions} or {asset.standard}
    rows = {
        _("Asset"): joined([asset.get_kind_display(), asset.get_material_display(), size]),
        _("Code"): own(asset.code),
        _("Designator"): own(asset.designator),
        _("Route"): own(asset.route),
        _("Spans"): str(asset.spans or ""),
        _("Surveyed"): formats.date_format(survey.date),
        _("Crew"): own(survey.crew),
        _("Standard"): joined(sorted(own(standards.standard(key).name) for key in keys), ", "),
    }
    return Terms([*(row for row in rows.items() if row[1]), (_("Status"), strong(sign_off.standing(facts)))])


def _warnings(facts: Facts, is_changing: bool) -> list[Block]:
    cause = _("The survey was being edited.") if is_changing else ""
    cause = cause or ("" if facts.survey.is_signed else signing.unsettled(facts.survey))
    return [Callout(_("The figures were still changing when this was written.") + " " + cause)] if cause else []
