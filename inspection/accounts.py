"""Accounts and their roles. There is no default password: each person chooses their own, through a one-time link."""

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from knox.models import AuthToken

from inspection.models import Membership, Network, Role, User
from inspection.models.trail import Entry
from inspection.trail import recording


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
    is_invited = user is None or (by.is_superuser and user.is_active and not user.has_usable_password())
    user = user or User.objects.create_user(username)
    network.memberships.update_or_create(user=user, defaults={"role": role})
    if is_invited:
        recording.note(Entry.Action.LINKED, user)
    return user if is_invited else None


def remove(membership: Membership, *, by: User) -> None:
    _refuse_own(membership.user, by)
    membership.delete()


def reset_path(user: User, *, by: User) -> str:
    """For an administrator to hand on. Not their own, or a stolen token would be as good as the password."""
    _refuse_own_account(user, by)
    if not user.is_active:
        raise ValidationError(_("This account is deactivated. Activate it first."))
    recording.note(Entry.Action.LINKED, user)
    return invitation_path(user)


@transaction.atomic
def deactivate(user: User, *, by: User) -> None:
    """The password goes too. That ends every session and link for good, even if the account is activated again."""
    _refuse_own_account(user, by)
    if not User.objects.filter(pk=by.pk, is_active=True).exists():  # two administrators, each deactivating the other
        raise ValidationError(_("Your own account has just been deactivated."))
    user.is_active = False
    user.set_unusable_password()
    user.save(update_fields=["is_active", "password"])
    AuthToken.objects.filter(user=user).delete()


def activate(user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])


def locked_names() -> set[str]:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    totals = recent.values("username").annotate(failures=Sum("failures_since_start"))
    return {row["username"] or "" for row in totals.filter(failures__gte=settings.AXES_FAILURE_LIMIT)}


@transaction.atomic
def unlock(user: User) -> None:
    if reset(username=user.username):
        recording.note(Entry.Action.UNLOCKED, user)


def _refuse_own_account(user: User, by: User) -> None:
    if user == by:
        raise ValidationError(_("This is your own account. Only another administrator can do that."))


def _refuse_own(user: User | None, by: User) -> None:
    if user == by:
        raise ValidationError(_("Your own role is for another manager to change."))
