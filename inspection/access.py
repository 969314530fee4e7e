"""A stranger to a network gets 404, and a member without the role 403."""

from typing import TypeVar

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from inspection.models import Photo, Role, User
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


def require_to_refile(request: HttpRequest, photos: QuerySet[Photo]) -> None:
    """Taking a photo out of its survey takes an engineer's findings out with it."""
    worked_on = ~Q(reviewed="") | Q(reviews__isnull=False) | Q(defects__isnull=False)
    if (photo := photos.filter(worked_on).first()) and photo.owner.role_of(request.user) < Role.ENGINEER:
        raise ValidationError(_("An engineer has worked on %(name)s, so only one can move it.") % {"name": photo})


def require_administrator(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied(_("Only an administrator can do this."))
