from typing import Any

import django_filters as filters
from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm, UsernameField
from django.utils.translation import gettext_lazy as _

from inspection.models import Network, Role, User


class FirstAccountForm(BaseUserCreationForm):
    network = forms.CharField(
        label=_("Name of your network"),
        max_length=100,
        initial=_("My network"),
        help_text=_("A network is a group of assets and the people who work on them."),
    )

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}
        field_classes = {"username": UsernameField}


class NetworkForm(forms.ModelForm):
    class Meta:
        model = Network
        fields = ["name"]


class MemberForm(forms.Form):
    username = UsernameField(label=_("Username"), max_length=150, validators=[User.username_validator])
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int, initial=Role.CREW)
    email = forms.EmailField(label=_("Send the invitation to"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autocomplete"] = "off"  # it is somebody else's
        if not settings.SENDS_MAIL:
            del self.fields["email"]


class ForgottenForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"))


class ChoosePasswordForm(SetPasswordForm):
    """The address comes only from the account's owner: whoever reads that mailbox can reset the password."""

    email = forms.EmailField(
        label=_("Your e-mail address"),
        required=False,
        max_length=254,
        help_text=_("Optional. Where the server sends e-mail, it lets you reset a forgotten password."),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.initial["email"] = user.email if user else ""

    def save(self, commit: bool = True) -> Any:
        if "email" in self.data:
            self.user.email = self.cleaned_data["email"]
        return super().save(commit)


class PreferencesForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["units", "email", "wants_mail"]
        labels = {"email": _("E-mail address")}

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("wants_mail") and self.cleaned_data.get("email") == "":
            self.add_error("email", _("Give the address to write to."))


class AccountFilter(filters.FilterSet):
    q = filters.CharFilter("username", "icontains", label=_("Username"))
