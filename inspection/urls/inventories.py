from django.urls import path

from inspection.views import inventories

urlpatterns = [
    path("networks/<int:pk>/inventories/", inventories.upload, name="asset-import"),
    path("inventories/<int:pk>/", inventories.detail, name="asset-inventory"),
    path("inventories/<int:pk>/import/", inventories.carry_out, name="asset-inventory-import"),
    path("inventories/<int:pk>/discard/", inventories.discard, name="asset-inventory-discard"),
]
