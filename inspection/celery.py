"""The Celery app: `celery -A inspection.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "inspection.settings")

app = Celery("crackline", include=["inspection.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
