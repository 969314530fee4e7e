"""Networks, their members, and your own tokens."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection import accounts, letters
from inspection.access import require, require_administrator, user_of
from inspection.api.base import RecordSerializer, RecordViewSet, VisibleKey, VisibleViewSet
from inspection.grading.years import by_year
from inspection.models import Membership, Network, Role, User

ENGINEERS_SETTINGS = {"method", "second_opinion"}


class NetworkSerializer(RecordSerializer):
    class Meta:
        model = Network
        fields = ["id", "name", "currency", "is_demo", "method", "second_opinion"]
        validators: list[Any] = []


class YearSerializer(serializers.Serializer):
    standard = serializers.CharField()
    year = serializers.IntegerField()
    sections = serializers.IntegerField()
    by_band = serializers.DictField(child=serializers.IntegerField())
    extent_m2 = serializers.FloatField()
    seen_m2 = serializers.FloatField()
    index_range = serializers.ListField(child=serializers.FloatField(), help_text="Lowest, mean, highest; or empty.")
    lengths_m = serializers.ListField(child=serializers.FloatField(), help_text="Of the cracks seen, by level.")
    repairs = serializers.IntegerField()
    spent = serializers.FloatField()


class Networks(RecordViewSet):
    """An administrator creates one, an engineer chooses its method, and a manager does the rest."""

    queryset = Network.objects.all()
    serializer_class = NetworkSerializer

    def perform_create(self, serializer: Any) -> None:
        require_administrator(self.request)
        accounts.found(serializer.edited(), by=user_of(self.request))

    def store(self, record: Network, given: dict[str, Any]) -> None:
        if given.keys() - ENGINEERS_SETTINGS:
            require(self.request, record, Role.MANAGER)
        record.save(update_fields=given)

    def perform_destroy(self, instance: Network) -> None:
        require(self.request, instance, Role.MANAGER)
        super().perform_destroy(instance)

    @extend_schema(responses=YearSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def history(self, request: Request, pk: str) -> Response:
        """At each year's end, by standard."""
        years = by_year(self.get_object()).items()
        rows = [vars(year) | {"standard": key, "index_range": year.index_range} for key, each in years for year in each]
        return Response(YearSerializer(rows, many=True).data)


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    network = VisibleKey(queryset=Network.objects.all())
    username = serializers.CharField(source="user.username", max_length=150, validators=[User.username_validator])
    role = serializers.ChoiceField(Role.choices)
    invitation = serializers.CharField(read_only=True, allow_null=True, help_text="A new account's link, given once.")
    email = serializers.EmailField(
        write_only=True, required=False, help_text="Where to send that link. It is not kept."
    )
    mail_error = serializers.CharField(read_only=True, allow_null=True, help_text="Why that e-mail was not sent.")


class ForRole(VisibleViewSet, viewsets.ReadOnlyModelViewSet):
    """Even reading needs the `write_role`."""

    def filter_queryset(self, records: Any) -> QuerySet[Any]:
        listed = records.open_to(self.request.user, self.write_role) if self.action == "list" else records
        return super().filter_queryset(listed)

    def check_object_permissions(self, request: Request, record: Any) -> None:
        if record.network_id:
            require(request, record, self.write_role)
        else:
            require_administrator(request)


class Members(mixins.DestroyModelMixin, ForRole):
    """Of the networks that you manage."""

    queryset = Membership.objects.select_related("user").order_by("pk")
    serializer_class = MemberSerializer
    write_role = Role.MANAGER

    def create(self, request: Request) -> Response:
        """Add someone, or change their role. A new username gets an account."""
        given = self.given(MemberSerializer)
        network, name = given["network"], given["user"]["username"]
        require(request, network, Role.MANAGER)
        invited = accounts.set_role(network, username=name, role=given["role"], by=user_of(request))
        link = letters.link(request, accounts.invitation_path(invited)) if invited else None
        member = MemberSerializer(network.memberships.get(user__username__iexact=name)).data
        try:
            if address := given.get("email"):
                letters.invite(address, invited, link, network=network, by=user_of(request))
        except ValidationError as error:
            member["mail_error"] = " ".join(error.messages)
        return Response(member | {"invitation": link}, status.HTTP_201_CREATED)

    def perform_destroy(self, instance: Membership) -> None:
        accounts.remove(instance, by=user_of(self.request))


class TokenSerializer(serializers.Serializer):
    token_key = serializers.CharField(read_only=True, help_text="The token's first characters.")
    created = serializers.DateTimeField(read_only=True)


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    """Your own. Deleting one revokes it. A new one is made only on your account's page."""

    queryset = AuthToken.objects.order_by("created")
    serializer_class = TokenSerializer
    lookup_field = "token_key"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(user=self.request.user.pk)
