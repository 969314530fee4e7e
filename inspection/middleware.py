from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from inspection import units
from inspection.trail import actors

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    tiles = urlsplit(settings.TILE_URL.replace("{s}", "*"))
    tile_host = f"{tiles.scheme}://{tiles.netloc}" if tiles.netloc else ""
    policy = (
        f"default-src 'self'; img-src 'self' data: {tile_host}; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = policy
        return response

    return middleware


def preferred_units(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with units.using(us=getattr(request.user, "units", "") == "us"):
            return get_response(request)

    return middleware


def audit_trail(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        via = "api" if "Authorization" in request.headers and request.path_info.startswith("/api/") else "page"
        actor = actors.Actor(via, lambda: request.user)
        with actors.acting(None if request.method in ("GET", "HEAD", "OPTIONS") else actor):
            return get_response(request)

    return middleware
