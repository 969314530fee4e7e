"""E-mail that carries a one-time link to choose a password."""

import logging
import threading
import time

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.http import HttpRequest
from django.utils.translation import gettext as _

from inspection import accounts
from inspection.models import Network, User

RESET_EVERY_SECONDS = 300
logger = logging.getLogger(__name__)


def link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def can_reset() -> bool:
    """Where a wildcard allows the host, whoever asks for the e-mail could choose where its link leads."""
    has_wildcard = any(host.startswith(("*", ".")) for host in settings.ALLOWED_HOSTS)
    return settings.SENDS_MAIL and bool(settings.PUBLIC_URL or not has_wildcard)


def invite(address: str, user: User | None, url: str | None, *, network: Network, by: User) -> None:
    if not (user and url):
        raise ValidationError(_("The role is set. That account exists already, so no invitation was sent."))
    if not settings.SENDS_MAIL:
        raise ValidationError(_("This server sends no e-mail. Pass the link on yourself."))
    names = {"by": by, "network": " ".join(network.name.split())}
    subject = _("%(by)s invites you to %(network)s in Crackline") % names
    try:
        send_mail(subject, f"{subject}.\n\n{_how_to_choose(user, url)}", None, [address])
    except (OSError, ValueError) as error:
        logger.warning("Could not send %s an invitation: %s", user, error)
        raise ValidationError(_("The e-mail could not be sent. Pass the link on yourself.")) from error


def offer_reset(request: HttpRequest, address: str) -> None:
    """It is sent in the background, so that neither the mail server's delay nor its answer shows who has an account."""
    for user in User.objects.filter(email__iexact=address, is_active=True):
        key = f"reset {time.time() // RESET_EVERY_SECONDS:.0f}"
        if user.notices.get_or_create(key=key)[1]:
            user.notices.filter(key__startswith="reset ").exclude(key=key).delete()
            how = _how_to_choose(user, link(request, accounts.invitation_path(user)))
            text = f"{how}\n\n{_('If you did not ask for this, do nothing: your password stays as it is.')}"
            threading.Thread(target=_send, args=(user, _("Your password for Crackline"), text), daemon=True).start()


def _how_to_choose(user: User, url: str) -> str:
    text = _("Your username is %(name)s. Choose a password through this link. It works once, for three days.")
    return f"{text % {'name': user.username}}\n\n{url}"


def _send(user: User, subject: str, text: str) -> None:
    try:
        send_mail(subject, text, None, [user.email])
    except (OSError, ValueError) as error:
        logger.warning("Could not send %s a link to reset the password: %s", user, error)
