"""Printable QR labels. Each holds the link to its asset on the phone page."""

from collections.abc import Iterable

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from inspection.access import find
from inspection.lists.filters import AssetFilter
from inspection.lists.paging import page_of
from inspection.models import Asset, Network
from inspection.views.pages import page

PER_PAGE = 48


def label(request: HttpRequest, pk: int) -> HttpResponse:
    asset = find(request, Asset, pk)
    return _show(request, asset.network, [asset])


def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    """Takes the filters of the list of assets."""
    network = find(request, Network, pk)
    assets = page_of(request, AssetFilter(request.GET, network.assets.all()).qs, PER_PAGE)
    return _show(request, network, assets, pages=assets)


def _show(request: HttpRequest, network: Network, assets: Iterable[Asset], **context: object) -> HttpResponse:
    site = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    link = site + reverse("field", args=[network.pk])
    mask = segno.make_qr(f"{link}?asset=1", error="q").mask  # any is valid, and choosing one takes most of the time
    codes = [
        (asset, segno.make_qr(f"{link}?asset={asset.pk}", error="q", mask=mask).svg_data_uri(omitsize=True))
        for asset in assets
    ]
    is_local = any(f"//{host}" in site for host in ("localhost", "127.0.0.1", "[::1]"))
    return page(request, "field_labels.html", network, labels=codes, site=site, is_local=is_local, **context)
