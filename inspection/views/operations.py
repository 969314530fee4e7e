from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from inspection.access import require_administrator
from inspection.jobs import failures, status
from inspection.lists.paging import page_of
from inspection.views.pages import cleaned, errors_as_messages, page

PER_PAGE = 25


class RetryForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in failures.KINDS], required=False)
    job = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    trouble = status.trouble()
    return HttpResponse(trouble or "ok", content_type="text/plain; charset=utf-8", status=503 if trouble else 200)


@never_cache
def operations(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    if request.method == "POST":
        with errors_as_messages(request):
            given = cleaned(RetryForm(request.POST))
            count = failures.retry(given["kind"], given["job"])
            messages.success(request, ngettext("%d job waits again.", "%d jobs wait again.", count) % count)
        return redirect(request.get_full_path())
    if (kind := request.GET.get("kind", "")) and kind not in failures.KINDS:
        raise Http404
    failed = failures.Failures(kind)
    return page(
        request,
        "operations.html",
        None,
        status=status.now(),
        kind=kind,
        kinds=[(each, failures.label(each), count) for each, count in failed.counts.items()],
        failures=page_of(request, failed, PER_PAGE),
    )
