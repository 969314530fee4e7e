from django.contrib.auth.views import LogoutView
from django.urls import path

from inspection.views import deletion, people, signing_in, trail

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-account/<token>/", people.first_account, name="first-account"),
    path("invitation/<uidb64>/<token>/", signing_in.ChoosePassword.as_view(), name="invitation"),
    path("forgotten-password/", signing_in.forgotten, name="password-reset"),
    path("accounts/", people.all_accounts, name="accounts"),
    path("trail/", trail.of_server, name="server-trail"),
    path("networks/<int:pk>/trail/", trail.of_network, name="trail"),
    path("networks/<int:pk>/deleted/", deletion.listing, name="deletions"),
    path("deletions/<int:pk>/", deletion.detail, name="deletion"),
    path("account/", people.account, name="account"),
    path("account/password/", people.ChangePassword.as_view(), name="password"),
    path("demo/", people.load_demo, name="demo"),
    path("members/<int:pk>/remove/", people.remove_member, name="member-remove"),
    path("networks/new/", people.add_network, name="network-add"),
    path("networks/<int:pk>/settings/", people.network_settings, name="network"),
]
