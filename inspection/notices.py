"""E-mail about new urgent findings and overdue inspections. Each person hears of each once."""

import logging
from collections.abc import Iterator
from functools import cache
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from inspection.condition.priorities import Tier
from inspection.models import Membership, Network, Notice, User
from inspection.models.conditions import ranked
from inspection.models.inventories import rated_unsafe
from inspection.wording.conditions import status
from inspection.wording.priorities import HAZARDS

MOST_LISTED = 100
logger = logging.getLogger(__name__)


def send_all() -> None:
    """One message for each person and network. It is recorded once it has gone, so a failure only delays it."""
    if not settings.SENDS_MAIL:
        return
    news_of = cache(lambda network: dict(_news(network)))
    members = Membership.objects.filter(user__wants_mail=True, user__is_active=True, network__is_demo=False)
    for member in members.exclude(user__email="").select_related("user", "network"):
        told = set(member.user.notices.values_list("key", flat=True))
        if news := {key: text for key, text in news_of(member.network).items() if key not in told}:
            try:
                _send(member.user, member.network, list(news.values()))
            except OSError as error:
                logger.warning("Could not send e-mail to %s: %s", member.user, error)
                if not isinstance(error, SMTPRecipientsRefused):
                    return
            else:
                Notice.objects.bulk_create((Notice(user=member.user, key=key) for key in news), ignore_conflicts=True)


def _news(network: Network) -> Iterator[tuple[str, str]]:
    for condition in ranked(network.conditions.filter(tier=Tier.SAFETY)):
        if (priority := condition.priority) and priority.hazard:
            survey, key = condition.survey, f"{priority.hazard} {condition.survey_id} {condition.section_id}"
            finding = _("URGENT: %(asset)s, %(section)s. %(why)s %(survey)s: %(status)s.") % {
                "asset": survey.asset,
                "section": condition,
                "why": HAZARDS[priority.hazard],
                "survey": survey,
                "status": status(survey).lower(),
            }
            yield key, _with_link(finding, condition.place_url)
    for asset in rated_unsafe(network).only("name", "network"):
        rated = _("URGENT: %(asset)s has an imported NBI rating of 4 or less.") % {"asset": asset}
        yield f"rated {asset.pk}", _with_link(rated, asset.get_absolute_url())
    for asset in (
        network.assets.filter(due_on__lt=timezone.localdate()).order_by("due_on").only("name", "due_on", "network")
    ):
        figures = {"asset": asset, "day": formats.date_format(asset.due_on or timezone.localdate())}
        overdue = _("OVERDUE: %(asset)s was to be inspected by %(day)s.") % figures
        yield f"overdue {asset.pk} {asset.due_on}", _with_link(overdue, asset.get_absolute_url())


def _with_link(text: str, path: str) -> str:
    return f"{text}\n{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else text


def _send(user: User, network: Network, news: list[str]) -> None:
    figures = {"network": " ".join(network.name.split()), "count": len(news), "more": len(news) - MOST_LISTED}
    paragraphs = news[:MOST_LISTED] + [_("And %(more)d more.") % figures] * (len(news) > MOST_LISTED)
    paragraphs.append(_with_link(_("To stop these messages, open your account in Crackline."), reverse("account")))
    send_mail(_("%(network)s: %(count)d to look at") % figures, "\n\n".join(paragraphs), None, [user.email])
