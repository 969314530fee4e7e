from django.urls import path

from inspection.views import operations

urlpatterns = [
    path("healthz", operations.health, name="health"),
    path("operations/", operations.operations, name="operations"),
]
