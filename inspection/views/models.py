"""The Models page: which versions a network uses, and training new ones on its reviews."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from detection import methods
from detection.training.retraining import can_train
from inspection import model_files
from inspection.access import find, require, user_of
from inspection.forms.review import MethodsForm
from inspection.learning import versions
from inspection.models import Job, ModelVersion, Network, Photo, Role
from inspection.models.learning import FILTER, TRAINABLE
from inspection.queues import workers
from inspection.schedules import steering
from inspection.views.pages import cleaned, errors_as_messages, page
from inspection.wording.methods import JOBS, TITLES, compared

ORDER = (methods.DEFAULT_METHOD, FILTER, *(name for name in methods.KINDS if name != methods.DEFAULT_METHOD))


def models(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    if request.method == "POST":
        return _act(request, network)
    trained = list(network.model_versions.select_related("started_by", "promoted_by").order_by("-pk"))
    assets = dict(
        network.assets.filter(pk__in={a for each in trained for a in each.held_back[:3]}).values_list("pk", "name")
    )
    return page(
        request,
        "models.html",
        network,
        cards=[_card(name, [each for each in trained if each.method == name], assets) for name in ORDER],
        methods_form=MethodsForm(instance=network),
        reviewed=network.photos.filter(reviewed=Photo.Reviewed.SEEN).count(),
        gpus=workers.alive("gpu"),
    )


def _card(method: str, trained: list[ModelVersion], assets: dict[int, str]) -> dict[str, Any]:
    return {
        "method": method,
        "title": TITLES[method],
        "job": JOBS[method],
        "shipped": None if method == FILTER else model_files.version_of(method, None),
        "in_use": next((each for each in trained if each.in_use), None),
        "can_train": method == FILTER or can_train(method),
        "is_training": any(each.state in Job.UNFINISHED for each in trained),
        "versions": [
            {
                "version": each,
                "rows": compared(each.trial),
                "assets": [assets[a] for a in each.held_back[:3] if a in assets],
            }
            for each in trained
        ],
    }


def _act(request: HttpRequest, network: Network) -> HttpResponse:
    require(request, network, Role.ENGINEER)
    method = request.POST.get("train")
    with errors_as_messages(request):
        if method in TRAINABLE:
            versions.start(network, method, by=user_of(request))
        else:
            Network.objects.filter(pk=network.pk).update(**cleaned(MethodsForm(request.POST)))
            network.refresh_from_db()
            _say(request, _("Saved. It holds from now on."), network, network.method)
    return redirect("models", network.pk)


@require_POST
def version(request: HttpRequest, pk: int) -> HttpResponse:
    trained, action = find(request, ModelVersion, pk, Role.ENGINEER), request.POST.get("action")
    with errors_as_messages(request):
        if action == "promote":
            versions.promote(trained, by=user_of(request))
            _say(request, _("In use from now on."), trained.network, trained.method)
        elif action == "roll-back":
            versions.roll_back(trained)
            _say(request, _("Rolled back."), trained.network, trained.method)
        elif action == "discard":
            versions.discard(trained)
        else:
            return HttpResponseBadRequest()
    return redirect("models", trained.network_id)


def _say(request: HttpRequest, done: str, network: Network, method: str) -> None:
    if schedule := steering.starts_on_change(network, network.method if method == FILTER else method):
        sequel = _(
            "The schedule “%(name)s” now analyses stored photos that the model has not seen: follow it under "
            "Schedules. Signed surveys and reviewed photos keep their figures."
        ) % {"name": schedule}
    else:
        sequel = _("No schedule waits for this method, so stored results stay until it is run again.")
    messages.success(request, f"{done} {sequel}")
