from django.urls import path

from inspection.views import plans

urlpatterns = [
    path("networks/<int:pk>/plans/", plans.listing, name="plans"),
    path("networks/<int:pk>/plans/new/", plans.add, name="plan-add"),
    path("plans/<int:pk>/", plans.detail, name="plan"),
    path("plans/<int:pk>/edit/", plans.edit, name="plan-edit"),
]
