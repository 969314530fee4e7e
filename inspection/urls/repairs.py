from django.urls import path

from inspection.views import assumptions, priorities, works

urlpatterns = [
    path("networks/<int:pk>/priorities/", priorities.ranking, name="priorities"),
    path("networks/<int:pk>/work-orders/", works.listing, name="work-orders"),
    path("sections/<int:pk>/work-orders/new/", works.add, name="work-order-add"),
    path("work-orders/<int:pk>/", works.detail, name="work-order"),
    path("networks/<int:pk>/assumptions/", assumptions.tables, name="assumptions"),
    path("networks/<int:pk>/treatments/new/<kind>/", assumptions.add_treatment, name="assumption-treatment-add"),
    path("treatments/<int:pk>/", assumptions.edit_treatment, name="assumption-treatment"),
    path("assumptions/<int:pk>/", assumptions.edit, name="assumption-edit"),
]
