from django.urls import path

from inspection.views import schedules

urlpatterns = [
    path("networks/<int:pk>/schedules/", schedules.listing, name="schedules"),
    path("networks/<int:pk>/schedules/new/", schedules.add, name="schedule-add"),
    path("schedules/<int:pk>/", schedules.edit, name="schedule-edit"),
    path("schedules/<int:pk>/start/", schedules.start, name="schedule-start"),
    path("reanalyses/<int:pk>/", schedules.report, name="schedule-run"),
    path("offers/<int:pk>/", schedules.answer, name="schedule-offer"),
]
