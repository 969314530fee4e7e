"""Accounts and their roles. There is no default password: each person chooses their own, through a one-time link."""

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from inspection.models import Membership, Network, Role, User


def first_account_token() -> str | None:
    """Known only to who can read the server's output or its secret key, and void once any account exists."""
    return (
        None
        if User.objects.filter(is_active=True).exists()
        else salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
    )


def invitation_path(user: User) -> str:
    return reverse(
        "invitation", args=[urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)]
    )


@transaction.atomic
def found(network: Network, *, by: User) -> Network:
    network.save()
    network.memberships.create(user=by, role=Role.MANAGER)
    return network


@transaction.atomic
def set_role(network: Network, *, username: str, role: int, by: User) -> User | None:
    """Returns the account if `by` may be shown its invitation.

    That link is as good as the password, so a manager gets it only for an account that they have just created.
    """
    user = User.objects.filter(username__iexact=username).first()
    _refuse_own(user, by)
    is_invited = user is None or (by.is_superuser and not user.has_usable_password())
    user = user or User.objects.create_user(username)
    network.memberships.update_or_create(user=user, defaults={"role": role})
    return user if is_invited else None


def remove(membership: Membership, *, by: User) -> None:
    _refuse_own(membership.user, by)
    membership.delete()


def _refuse_own(user: User | None, by: User) -> None:
    if user == by:
        raise ValidationError(_("Your own role is for another manager to change."))
