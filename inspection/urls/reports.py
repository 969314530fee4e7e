from django.urls import path

from inspection.views import reports

urlpatterns = [
    path("surveys/<int:pk>/report/", reports.ask, name="report-ask"),
    path("reports/<int:pk>.pdf", reports.download, name="report"),
]
