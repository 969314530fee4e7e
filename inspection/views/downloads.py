from django.http import FileResponse, HttpRequest
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from inspection.access import find
from inspection.exports.catalogue import FORMATS, Export
from inspection.exports.scope import Scope
from inspection.models import Survey
from inspection.models.networks import InNetwork


@require_safe
def download(request: HttpRequest, pk: int, model: type[InNetwork], export: Export, suffix: str) -> FileResponse:
    return attachment(export, suffix, Scope(find(request, model, pk), export.choice.kept(request.GET)))


def attachment(export: Export, suffix: str, scope: Scope) -> FileResponse:
    media_type = FORMATS[suffix].media_type + ("; charset=utf-8" if suffix == "csv" else "")
    response = FileResponse(export.makers[suffix](scope), content_type=media_type)
    disposition = content_disposition_header(as_attachment=True, filename=f"{_stem(export, scope)}.{suffix}")
    response["Content-Disposition"] = disposition or ""
    add_never_cache_headers(response)
    return response


def _stem(export: Export, scope: Scope) -> str:
    """It ends in a survey's date, or else in today's."""
    record = scope.record
    name, day = (record.asset.name, record.date) if isinstance(record, Survey) else (scope.title, timezone.localdate())
    return "_".join(filter(None, [slugify(name, allow_unicode=True)[:60], export.name, day.isoformat()]))
