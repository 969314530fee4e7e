"""What all pages share: the frame, forms on a page of their own, and errors from forms that sit inside a page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from inspection.models import Network, Role
from inspection.views import navigation

Form = TypeVar("Form", bound=forms.BaseForm)


def page(request: HttpRequest, template: str, network: Network | None, **context: Any) -> HttpResponse:
    networks = Network.objects.visible_to(request.user)
    network = network or last_network(request)
    if network and request.session.get("network") != network.pk:
        request.session["network"] = network.pk
    role = network.role_of(request.user) if network else 0
    frame = {
        "network": network,
        "networks": networks,
        "navigation": navigation.of(request, network, role),
        "has_demo": any(each.is_demo for each in networks),
        "may": {each.name.lower(): role >= each for each in Role},
    }
    return render(request, template, frame | context)


def last_network(request: HttpRequest) -> Network | None:
    networks = Network.objects.visible_to(request.user)
    last: Network | None = networks.filter(pk=request.session.get("network", 0)).first() or networks.first()
    return last


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest,
    network: Network | None,
    form: Form,
    save: Callable[[Form], Any],
    *,
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:
    """Show the form, or save it and go to the record or URL that `save` returns."""
    if form.is_valid():
        try:
            return redirect(save(form))
        except ValidationError as error:
            form.add_error(None, error)
    return page(request, template, network, form=form, **context)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        labels = {name: field.label for name, field in form.fields.items()}
        raise ValidationError(
            [
                f"{labels[name]}: {error}" if labels.get(name) else str(error)
                for name, errors in form.errors.items()
                for error in errors
            ]
        )
    return form.cleaned_data


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
