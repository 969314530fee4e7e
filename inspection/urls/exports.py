from django.urls import path

from inspection.exports.catalogue import EXPORTS, NOUNS, route_name
from inspection.views import downloads

urlpatterns = [
    path(
        f"{NOUNS[model]}/<int:pk>/downloads/{name}.{suffix}",
        downloads.download,
        {"model": model, "export": export, "suffix": suffix},
        name=route_name(model, name, suffix),
    )
    for name, export in EXPORTS.items()
    for model in export.of
    for suffix in export.makers
]
