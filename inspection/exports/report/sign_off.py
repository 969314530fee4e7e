"""Who answers for the figures."""

from datetime import datetime

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from inspection.exports.report.blocks import Block, Callout, Cell, Heading, Paragraph, Signature, Table, own, small
from inspection.exports.report.facts import Facts
from inspection.grading import queue
from inspection.models import Revision
from inspection.wording.figures import NONE, percent


def standing(facts: Facts) -> str:
    if not (signed := facts.signing):
        return _("Provisional: no engineer has signed these figures.")
    said = _("%(revision)s, signed by %(name)s, %(at)s, with %(reviewed)s.")
    return said % {
        "revision": signed,
        "name": own(signed.signed_by),
        "at": _moment(signed.signed_at),
        "reviewed": _reviewed(signed),
    }


def blocks(facts: Facts) -> list[Block]:
    revisions = list(facts.survey.revisions.select_related("signed_by"))
    columns = [(_("Revision"), 2), (_("Signed by"), 5), (_("Review"), 5), (_("Opened because"), 6)]
    record = [Table(columns, [_row(each) for each in revisions])] if len(revisions) > 1 else []
    if not (signed := facts.signing):
        reviewed = _("Photos reviewed: %(seen)d of %(all)d. The figures may change before sign-off.")
        counts = {"seen": queue.progress(facts.survey).seen, "all": facts.photo_count}
        return [Heading(_("Sign-off")), Callout(f"{standing(facts)} {reviewed % counts}"), *record]
    rest = _("The others were accepted at once, unseen.") if signed.photos_seen < signed.photo_count else ""
    return [
        Heading(_("Sign-off")),
        Paragraph(f"{standing(facts)} {rest}"),
        *record,
        Signature([_("Signature"), _("Title and registration"), _("Date")]),
    ]


def _row(revision: Revision) -> list[Cell]:
    if not revision.signed_at:
        return [str(revision.number), _("Not signed"), NONE, own(revision.reason)]
    signer: Cell = [own(revision.signed_by), small(_moment(revision.signed_at))]
    return [str(revision.number), signer, _reviewed(revision), own(revision.reason) or NONE]


def _reviewed(revision: Revision) -> str:
    figures = {"seen": revision.photos_seen, "all": revision.photo_count, "share": percent(revision.share_seen)}
    return _("%(seen)d of %(all)d photos reviewed (%(share)s)") % figures


def _moment(at: datetime | None) -> str:
    return formats.date_format(timezone.localtime(at), "DATETIME_FORMAT")
