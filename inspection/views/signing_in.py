"""The pages for people who are not signed in."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from inspection import accounts, letters
from inspection.forms.people import ChoosePasswordForm, ForgottenForm
from inspection.models import User
from inspection.trail import actors
from inspection.views.pages import posted

sign_in = auth.LoginView.as_view(
    template_name="sign_in.html", extra_context={"has_accounts": lambda: User.objects.filter(is_active=True).exists()}
)


class ChoosePassword(auth.PasswordResetConfirmView):
    template_name = "invitation.html"
    form_class = ChoosePasswordForm
    post_reset_login = True
    post_reset_login_backend = settings.PASSWORD_BACKEND
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        with actors.by_link_holder(form.user):
            accounts.unlock(form.user)
            return super().form_valid(form)


@login_not_required
@never_cache
def forgotten(request: HttpRequest) -> HttpResponse:
    form, can_reset = ForgottenForm(posted(request)), letters.can_reset()
    if is_sent := can_reset and form.is_valid():
        letters.offer_reset(request, form.cleaned_data["email"])
    return render(request, "forgotten.html", {"form": form, "can_reset": can_reset, "is_sent": is_sent})


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    seconds = settings.AXES_COOLOFF_TIME.seconds
    response = render(request, "locked.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = seconds
    return response
