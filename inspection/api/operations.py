"""The Operations page's figures and actions, for administrators."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import require_administrator
from inspection.api.base import valid
from inspection.jobs import failures, status
from inspection.models import Worker

KINDS = list(failures.KINDS)


class QueueSerializer(serializers.Serializer):
    name = serializers.CharField()
    workers = serializers.IntegerField()
    waiting = serializers.IntegerField()
    running = serializers.IntegerField()
    oldest = serializers.DateTimeField(allow_null=True, help_text="When the first waiting job was asked for.")


class WorkerSerializer(serializers.ModelSerializer):
    class Meta:
        model = Worker
        fields = ["name", "queue", "device", "started_at"]


class DiskSerializer(serializers.Serializer):
    path = serializers.CharField()
    total_bytes = serializers.IntegerField()
    free_bytes = serializers.IntegerField()
    is_low = serializers.BooleanField()


@extend_schema_serializer(many=False)
class OperationsSerializer(serializers.Serializer):
    trouble = serializers.CharField(allow_blank=True, help_text="Why /healthz answers 503, or empty.")
    queues = QueueSerializer(many=True)
    workers = WorkerSerializer(many=True)
    disks = DiskSerializer(many=True)


class FailedJobSerializer(serializers.Serializer):
    job_kind = serializers.ChoiceField(KINDS, source="kind")
    job = serializers.IntegerField(source="job.pk", help_text="Its id within its kind.")
    network = serializers.IntegerField(source="job.owner.pk")
    subject = serializers.CharField()
    link = serializers.CharField(help_text="The path of the subject's page.")
    cause = serializers.CharField(source="job.error", allow_blank=True)
    attempts = serializers.IntegerField(source="job.attempts")
    failed_at = serializers.DateTimeField(source="job.finished_at", allow_null=True)


class JobKindSerializer(serializers.Serializer):
    job_kind = serializers.ChoiceField(KINDS, required=False)


class RetrySerializer(JobKindSerializer):
    job = serializers.IntegerField(min_value=1, max_value=2**53, required=False, help_text="Needs `job_kind`.")


class RetriedSerializer(serializers.Serializer):
    retried = serializers.IntegerField()


class AdministratorsViewSet(viewsets.GenericViewSet):
    filter_backends = []

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require_administrator(request)


class Operations(AdministratorsViewSet):
    """For administrators: the queues, the live workers, and the web host's disks."""

    serializer_class = OperationsSerializer
    pagination_class = None

    def list(self, request: Request) -> Response:
        return Response(OperationsSerializer(status.now()).data)


class FailedJobs(AdministratorsViewSet):
    """For administrators: the failed jobs of all networks, less those whose work has been asked for again."""

    serializer_class = FailedJobSerializer

    @extend_schema(parameters=[JobKindSerializer])
    def list(self, request: Request) -> Response:
        failed: Any = failures.Failures(valid(JobKindSerializer(data=request.query_params)).get("job_kind", ""))
        return self.get_paginated_response(FailedJobSerializer(self.paginate_queryset(failed), many=True).data)

    @extend_schema(request=RetrySerializer, responses=RetriedSerializer)
    @action(detail=False, methods=["post"])
    def retry(self, request: Request) -> Response:
        """Queue one job again, all of a kind, or with an empty body all."""
        given = valid(RetrySerializer(data=request.data))
        return Response({"retried": failures.retry(given.get("job_kind", ""), given.get("job"))})


ROUTES: dict[str, Any] = {"operations": Operations, "failed-jobs": FailedJobs}
