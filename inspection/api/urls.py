from django.urls import path
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_page
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import DefaultRouter

from inspection.api import (
    assets,
    batches,
    exports,
    field,
    growth,
    inventories,
    methods,
    networks,
    operations,
    people,
    photos,
    plans,
    records,
    reports,
    results,
    schedules,
    works,
)


@method_decorator(cache_page(600), name="get")  # behind the sign-in. Only a new standard changes it
class KeptSchema(SpectacularAPIView):
    pass


router = DefaultRouter(use_regex_path=False)
router.include_format_suffixes = False
for prefix, viewset in {
    "networks": networks.Networks,
    "members": networks.Members,
    "tokens": networks.Tokens,
    "standards": records.Standards,
    "rigs": records.Rigs,
    "revisions": records.Revisions,
    "defects": records.Defects,
    "exclusions": records.Exclusions,
    "skipped-files": records.SkippedFiles,
    "assets": assets.Assets,
    "sections": assets.Sections,
    "surveys": assets.Surveys,
    "photos": photos.Photos,
    "analyses": methods.Analyses,
    "versions": methods.Versions,
    "conditions": results.Conditions,
    "priorities": results.Priorities,
    "work-orders": works.WorkOrders,
    "treatments": works.Treatments,
    "assumptions": works.AssumptionSets,
    **growth.ROUTES,
    **plans.ROUTES,
    **schedules.ROUTES,
    **operations.ROUTES,
    **people.ROUTES,
    **inventories.ROUTES,
    **exports.ROUTES,
    **reports.ROUTES,
    **field.ROUTES,
    **batches.ROUTES,
}.items():
    router.register(prefix, viewset, basename=f"api-{prefix}")

urlpatterns = [
    *router.urls,
    path("schema/", KeptSchema.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
]
