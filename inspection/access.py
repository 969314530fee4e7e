"""A stranger to a network gets 404, and a member without the role 403."""

from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from inspection.models import Role, User
from inspection.models.networks import InNetwork

Record = TypeVar("Record", bound=InNetwork)


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # LoginRequiredMiddleware and the API's permission have seen to it
    return request.user


def find(request: HttpRequest, model: type[Record], pk: int, role: Role = Role.VIEWER) -> Record:
    record: Record = get_object_or_404(model.objects.visible_to(request.user), pk=pk)
    require(request, record, role)
    return record


def require(request: HttpRequest, record: InNetwork, role: Role) -> None:
    if role > Role.VIEWER and record.owner.role_of(request.user) < role:
        raise PermissionDenied(_("This needs the role %(role)s in this network.") % {"role": role.label})


def require_administrator(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied(_("Only an administrator can do this."))
