from django.contrib.auth.views import LogoutView
from django.urls import path

from inspection.views import people

urlpatterns = [
    path("sign-in/", people.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-account/<token>/", people.first_account, name="first-account"),
    path("invitation/<uidb64>/<token>/", people.invitation, name="invitation"),
    path("account/", people.account, name="account"),
    path("account/password/", people.ChangePassword.as_view(), name="password"),
    path("demo/", people.load_demo, name="demo"),
    path("members/<int:pk>/remove/", people.remove_member, name="member-remove"),
    path("networks/new/", people.add_network, name="network-add"),
    path("networks/<int:pk>/settings/", people.network_settings, name="network"),
]
