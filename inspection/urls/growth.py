from django.urls import path

from inspection.views import growth

urlpatterns = [
    path("surveys/<int:pk>/growth/", growth.of_survey, name="survey-growth"),
    path("photos/<int:pk>/growth/", growth.of_photo, name="photo-growth"),
]
