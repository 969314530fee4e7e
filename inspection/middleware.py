from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from inspection import units
from inspection.trail import actors

Handler = Callable[[HttpRequest], HttpResponse]

# OpenSeadragon adds this one style element, which is allowed by its hash.
VIEWER_STYLE = b"@media (hover: none) {    .openseadragon-canvas:focus {        outline: none !important;    }}"


def content_security_policy(get_response: Handler) -> Handler:
    tiles = urlsplit(settings.TILE_URL.replace("{s}", "*"))
    tile_host = f"{tiles.scheme}://{tiles.netloc}" if tiles.netloc else ""
    viewer_style = f"'sha256-{b64encode(sha256(VIEWER_STYLE).digest()).decode()}'"
    policy = (
        f"default-src 'self'; img-src 'self' data: {tile_host}; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        f"style-src 'self' {viewer_style}"
    )

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = policy
        return response

    return middleware


def anonymous_health(get_response: Handler) -> Handler:
    """The health check must answer while the database is down, and then no session can be read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info == reverse("health"):
            request.COOKIES = {}
        return get_response(request)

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
