from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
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


class NetworkForm(forms.ModelForm):
    class Meta:
        model = Network
        fields = ["name"]


class MemberForm(forms.Form):
    username = UsernameField(label=_("Username"), max_length=150, validators=[User.username_validator])
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int, initial=Role.CREW)


class PreferencesForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["units", "email", "wants_mail"]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("wants_mail") and self.cleaned_data.get("email") == "":
            self.add_error("email", _("Give the address to write to."))
