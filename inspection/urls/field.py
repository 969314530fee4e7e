from django.urls import path

from inspection.views import field, field_labels

urlpatterns = [
    path("field-worker.js", field.worker, name="field-worker"),
    path("networks/<int:pk>/field/", field.phone_page, name="field"),
    path("networks/<int:pk>/field/manifest.json", field.manifest, name="field-manifest"),
    path("networks/<int:pk>/field/assets.json", field.assets, name="field-assets"),
    path("networks/<int:pk>/labels/", field_labels.sheet, name="asset-labels"),
    path("assets/<int:pk>/label/", field_labels.label, name="asset-label"),
    path("assets/<int:pk>/visit.json", field.visit, name="field-visit"),
    path("sections/<int:pk>/earlier.json", field.earlier, name="field-earlier"),
]
