from django.urls import path

from inspection.views import batches

urlpatterns = [
    path("networks/<int:pk>/batches/", batches.listing, name="batches"),
    path("batches/<int:pk>/", batches.detail, name="batch"),
    path("batches/<int:pk>/receipt.csv", batches.receipt, name="batch-receipt"),
]
