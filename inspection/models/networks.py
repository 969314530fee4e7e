"""Who may see and do what."""

from typing import ClassVar, Self, TypeVar

from django.contrib.auth.models import AbstractUser, AnonymousUser, UserManager
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from detection import methods
from inspection.trail.bases import Recorded, RecordedQuerySet


class RecordedUsers(UserManager["User"]):
    use_in_migrations = False

    def get_queryset(self) -> models.QuerySet["User"]:
        return RecordedQuerySet(self.model, using=self._db)


class User(Recorded, AbstractUser):
    class Units(models.TextChoices):
        METRIC = "metric", _("Metric: metres and millimetres")
        US = "us", _("US: feet and inches")

    units = models.CharField(_("units"), max_length=6, choices=Units, default=Units.METRIC)
    wants_mail = models.BooleanField(_("e-mail me new urgent findings and overdue inspections"), default=False)

    objects: ClassVar[RecordedUsers] = RecordedUsers()


class Notice(models.Model):
    """Something that a person has been told by e-mail, and is not told again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    key = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_notice_each")]

    def __str__(self) -> str:
        return self.key


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, _("Viewer")
    CREW = 2, _("Crew")
    ENGINEER = 3, _("Engineer")
    MANAGER = 4, _("Manager")


Row = TypeVar("Row", bound="InNetwork")


class VisibleQuerySet(RecordedQuerySet[Row]):
    def visible_to(self, user: User | AnonymousUser) -> Self:
        """An administrator sees every network, anyone else those they are a member of."""
        return self.open_to(user, Role.VIEWER)

    def open_to(self, user: User | AnonymousUser, role: Role) -> Self:
        """Of the networks in which the user has at least this role."""
        if not user.is_authenticated:
            return self.none()
        if user.is_superuser:
            return self.all()
        joined = Membership.objects.filter(user=user, role__gte=role).values("network")
        return self.filter(**{f"{self.model.network_path}__in": joined})


class InNetwork(Recorded):
    """A record that is seen by the members of one network."""

    network_path: ClassVar[str] = "network"
    objects = VisibleQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def owner(self) -> "Network":
        record = self
        for name in self.network_path.split("__"):
            record = getattr(record, name)
        assert isinstance(record, Network)
        return record


class Network(InNetwork):
    network_path = "pk"

    name = models.CharField(_("name"), max_length=100)
    method = models.CharField(
        _("grades come from"),
        max_length=20,
        choices=[(name, name) for name in methods.TRACING_METHODS],
        default=methods.DEFAULT_METHOD,
    )
    second_opinion = models.BooleanField(_("get a second opinion from vgg16 on every photo"), default=True)
    currency = models.CharField(
        _("currency"), max_length=8, default="USD", help_text=_("Only a label: changing it converts no cost.")
    )
    is_demo = models.BooleanField(default=False, editable=False)
    revision = models.PositiveBigIntegerField(default=0, editable=False)  # open pages refresh when it moves

    class Meta:
        ordering = ["is_demo", "name", "pk"]
        constraints = [models.UniqueConstraint(fields=["is_demo"], condition=models.Q(is_demo=True), name="one_demo")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.pk])

    @property
    def owner(self) -> "Network":
        return self

    def role_of(self, user: User | AnonymousUser) -> int:
        if user.is_superuser:
            return Role.MANAGER
        return self.memberships.filter(user=user.pk).values_list("role", flat=True).first() or 0

    @staticmethod
    def changed(pk: int) -> None:
        Network.objects.filter(pk=pk).update(revision=models.F("revision") + 1)


class Membership(InNetwork):
    network = models.ForeignKey(Network, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(_("role"), choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["network", "user"], name="one_role_per_network")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"
