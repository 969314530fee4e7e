"""Accounts, networks and their members."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from inspection import accounts, letters
from inspection.access import find, require_administrator, user_of
from inspection.demo import network as demo
from inspection.forms.people import AccountFilter, FirstAccountForm, MemberForm, NetworkForm, PreferencesForm
from inspection.lists.paging import page_of
from inspection.models import Membership, Network, Role, User
from inspection.trail import actors
from inspection.views.pages import cleaned, errors_as_messages, form_page, page, posted


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    success_url = reverse_lazy("account")
    success_message = gettext_lazy("Your password was changed.")

    def render_to_response(self, context: dict[str, object], **kwargs: object) -> HttpResponse:
        return page(
            self.request, "password.html", None, form=context["form"], title=context["title"], back=self.success_url
        )


@login_not_required
@never_cache
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    form = FirstAccountForm(posted(request))
    with transaction.atomic():
        if not constant_time_compare(token, accounts.first_account_token() or ""):
            return render(request, "invitation.html", {"validlink": False}, status=404)
        if not form.is_valid():
            return render(request, "first_account.html", {"form": form})
        form.instance.is_superuser = True
        with actors.by_link_holder(form.instance):
            user = form.save()
            network = accounts.found(Network(name=form.cleaned_data["network"]), by=user)
    login(request, user, settings.PASSWORD_BACKEND)
    return redirect(network)


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, action, token = user_of(request), request.POST.get("action"), None
    tokens = AuthToken.objects.filter(user=user)
    form = PreferencesForm(request.POST if action == "preferences" else None, instance=user)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("account")
    if action == "revoke":
        tokens.filter(token_key=request.POST.get("token")).delete()
        return redirect("account")
    if action == "token":
        token = AuthToken.objects.create(user)[1]
    return page(
        request,
        "account.html",
        None,
        form=form,
        tokens=tokens.order_by("created"),
        new_token=token,
        sends_mail=settings.SENDS_MAIL,
    )


def add_network(request: HttpRequest) -> HttpResponse:
    require_administrator(request)

    def save(form: NetworkForm) -> Network:
        return accounts.found(form.instance, by=user_of(request))

    return form_page(request, None, NetworkForm(posted(request)), save, title=_("New network"), back=reverse("home"))


@never_cache
def network_settings(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk, Role.MANAGER)
    action, invited, link = request.POST.get("action"), None, None
    form = NetworkForm(request.POST if action == "rename" else None, instance=Network.objects.get(pk=pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("network", pk)
    if action == "member":
        with errors_as_messages(request):
            given = cleaned(MemberForm(request.POST))
            invited = accounts.set_role(network, username=given["username"], role=given["role"], by=user_of(request))
            link = letters.link(request, accounts.invitation_path(invited)) if invited else None
            if address := given.get("email"):
                letters.invite(address, invited, link, network=network, by=user_of(request))
                messages.success(request, _("The invitation was sent to %(address)s.") % {"address": address})
            if not link:
                said = {"name": given["username"], "role": Role(given["role"]).label}
                messages.success(request, _("The account %(name)s now has the role %(role)s here.") % said)
    return page(
        request,
        "network.html",
        network,
        form=form,
        member_form=MemberForm(),
        members=network.memberships.select_related("user").order_by("-role", "user__username"),
        invited=invited,
        link=link,
    )


@require_POST
def remove_member(request: HttpRequest, pk: int) -> HttpResponse:
    membership = find(request, Membership, pk, Role.MANAGER)
    with errors_as_messages(request):
        accounts.remove(membership, by=user_of(request))
        messages.success(request, _("%(name)s is no longer a member.") % {"name": membership.user})
    return redirect("network", membership.network_id)


@never_cache
def all_accounts(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    person = link = None
    if request.method == "POST":
        person, action = get_object_or_404(User, username=request.POST.get("username", "")), request.POST.get("action")
        with errors_as_messages(request):
            if action == "deactivate":
                accounts.deactivate(person, by=user_of(request))
                messages.success(request, _("%(name)s can no longer sign in.") % {"name": person})
            elif action == "unlock":
                accounts.unlock(person)
                messages.success(request, _("%(name)s can sign in again.") % {"name": person})
            elif action == "activate":
                accounts.activate(person)
            if action in ("link", "activate"):
                link = letters.link(request, accounts.reset_path(person, by=user_of(request)))
    listed = AccountFilter(request.GET, User.objects.order_by("-is_active", "username"))
    people = page_of(request, listed.qs.prefetch_related("memberships__network"), 50)
    context = {"filter": listed, "people": people, "locked": accounts.locked_names(), "invited": person, "link": link}
    return page(request, "accounts.html", None, is_still=True, **context)  # a refresh would drop the link


@require_POST
def load_demo(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    return redirect(demo.load(demo.whole_plan()))
