import uuid

from django.db import models

from detection import methods
from inspection.models.jobs import Job
from inspection.models.networks import Network, User

FILTER = "filter"
TRAINABLE = (*methods.KINDS, FILTER)


class ModelVersion(Job):
    """Weights learnt from one network's reviews, and the job that learns them. Only that network uses them."""

    handler = "inspection.learning.training.run"

    network = models.ForeignKey(Network, models.CASCADE, related_name="model_versions")
    method = models.CharField(max_length=20)
    key = models.UUIDField(default=uuid.uuid4, editable=False)  # names its folder in the storage
    seed = models.PositiveIntegerField(default=0)
    minutes = models.FloatField(default=10)
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    progress = models.FloatField(default=0)
    activity = models.CharField(max_length=200, blank=True)

    version = models.CharField(max_length=12, blank=True)
    trained_on = models.JSONField(default=list)  # asset ids
    held_back = models.JSONField(default=list)
    trial = models.JSONField(default=dict)  # its figures on the held-back photos, and those of the one then in use
    in_use = models.BooleanField(default=False)
    promoted_at = models.DateTimeField(null=True)  # cleared when it is rolled back
    promoted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(fields=["network", "method"], condition=models.Q(in_use=True), name="one_in_use")
        ]

    def __str__(self) -> str:
        return f"{self.method} {self.version}".strip()

    @property
    def folder(self) -> str:
        return f"models/{self.key.hex}"

    @property
    def file_name(self) -> str:
        return "weights.npz" if self.method == FILTER else f"weights{methods.KINDS[self.method].suffix}"


def version_in_use(network_id: int, method: str) -> ModelVersion | None:
    return ModelVersion.objects.filter(network=network_id, method=method, in_use=True).first()
