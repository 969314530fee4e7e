"""Accounts, the audit trail, and deletions that can be undone."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection import accounts, letters
from inspection.access import user_of
from inspection.api.networks import ForRole
from inspection.lists.trail import EntryFilter
from inspection.models import Role, User
from inspection.models.trail import Deletion, Entry
from inspection.undo import restoring
from inspection.wording import trail as wording


class AccountSerializer(serializers.ModelSerializer):
    username = serializers.CharField()
    email = serializers.CharField(allow_blank=True)
    is_locked = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["id", "username", "email", "is_active", "is_superuser", "is_locked", "last_login"]

    @cached_property
    def locked(self) -> set[str]:
        return accounts.locked_names()

    def get_is_locked(self, user: User) -> bool:
        return user.username in self.locked


class PasswordLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="It works once, for three days.")


class Accounts(viewsets.ReadOnlyModelViewSet):
    """An administrator sees and manages all. For anyone else there are none."""

    queryset = User.objects.order_by("pk")
    serializer_class = AccountSerializer

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset() if self.request.user.is_superuser else User.objects.none()

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def deactivate(self, request: Request, pk: str) -> Response:
        """Ends its sessions, its tokens and its password."""
        accounts.deactivate(self.get_object(), by=user_of(request))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def activate(self, request: Request, pk: str) -> Response:
        """It then needs a link to choose a password."""
        accounts.activate(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def unlock(self, request: Request, pk: str) -> Response:
        accounts.unlock(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None, responses=PasswordLinkSerializer)
    @action(["post"], detail=True)
    def link(self, request: Request, pk: str) -> Response:
        """To choose a new password."""
        return Response({"link": letters.link(request, accounts.reset_path(self.get_object(), by=user_of(request)))})


class TrailRecordSerializer(serializers.Serializer):
    id = serializers.IntegerField(allow_null=True)
    name = serializers.CharField(allow_blank=True)
    changes = serializers.DictField(
        child=serializers.ListField(child=serializers.JSONField(allow_null=True)),
        help_text="By field, the value before and after. A password's are null.",
    )


class EntrySerializer(serializers.ModelSerializer):
    sentence = serializers.SerializerMethodField()
    records = TrailRecordSerializer(many=True)

    class Meta:
        model = Entry
        fields = ["id", "network", "at", "who", "via", "action", "kind", "sentence", "records"]

    def get_sentence(self, entry: Entry) -> str:
        return wording.sentence(entry)


class Trail(ForRole):
    """Who changed what, the latest first, in the networks that you manage."""

    queryset = Entry.objects.all()
    serializer_class = EntrySerializer
    filterset_class = EntryFilter
    write_role = Role.MANAGER


class DeletionSerializer(serializers.ModelSerializer):
    expires_at = serializers.DateTimeField(read_only=True)

    class Meta:
        model = Deletion
        fields = ["id", "network", "kind", "record_id", "name", "photo_count", "who", "at", "expires_at", "state"]


class Deletions(ForRole):
    """Deleted assets and surveys, in the networks where you are at least an engineer."""

    queryset = Deletion.objects.all()
    serializer_class = DeletionSerializer

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True)
    def undo(self, request: Request, pk: str) -> Response:
        """Brings it back under its old id. A 409 says what stands in the way."""
        restoring.undo(self.get_object())
        return Response(status=204)


ROUTES: dict[str, Any] = {"accounts": Accounts, "trail": Trail, "deletions": Deletions}
