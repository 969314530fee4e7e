from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from inspection.models import Network


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    Network.objects.exists()
    return HttpResponse("ok", content_type="text/plain")
