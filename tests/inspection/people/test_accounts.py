"""Invitations, forgotten passwords, lockout and deactivation. E-mail goes through a real SMTP server."""

import email
import email.policy
import queue
import re
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.urls import reverse
from knox.models import AuthToken

from benchmarks.server import free_port
from inspection.models import Role, User
from inspection.models.trail import Entry

OLD, NEW = "the old password", "a long password"


class Inbox(queue.Queue):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.put(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link(self, to):
        message = self.get(timeout=20)
        assert message["To"] == to
        return re.search(r"http\S+", message.get_content())[0]


@pytest.fixture
def inbox(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.SENDS_MAIL = "127.0.0.1", free_port(), True
    server = Controller(Inbox(), hostname="127.0.0.1", port=settings.EMAIL_PORT)
    server.start()
    yield server.handler
    server.stop()


@pytest.fixture
def person(db):
    return User.objects.create_user("person", "person@example.org", OLD)


@pytest.fixture
def administrator(db):
    client = Client()
    client.force_login(User.objects.create_superuser("chief"))
    return client


def choose(link, **more):
    """Returns whether that signed anyone in."""
    client = Client()
    client.post(client.get(link).get("Location", link), {"new_password1": NEW, "new_password2": NEW, **more})
    return client.get(reverse("account")).status_code == 200


def sign_in(password, username="person", **headers):
    return Client().post(reverse("sign-in"), {"username": username, "password": password}, **headers)


def forget(address):
    return Client().post(reverse("password-reset"), {"email": address})


def invite(make, username, address):
    form = {"action": "member", "username": username, "role": Role.CREW, "email": address}
    return make.member(Role.MANAGER).post(reverse("network", args=[make.network.pk]), form)


def test_an_invitation_is_mailed_and_only_its_owner_gives_the_accounts_address(make, inbox, settings):
    settings.PUBLIC_URL = "https://cracks.example"
    invite(make, "newcomer", "manager@example.org")
    link = inbox.link("manager@example.org")
    assert link.startswith("https://cracks.example/invitation/")
    assert User.objects.get(username="newcomer").email == ""
    assert choose(link.removeprefix(settings.PUBLIC_URL), email="own@example.org")
    assert User.objects.get(username="newcomer").email == "own@example.org"


def test_a_manager_gets_no_link_to_an_existing_account(make, person, inbox):
    page = invite(make, "PERSON", "manager@example.org")
    assert (page.context["link"], inbox.empty(), "exists already" in page.text) == (None, True, True)
    manager = make.member(Role.MANAGER)
    assert manager.post(reverse("accounts"), {"action": "link", "username": "person"}).status_code == 403
    assert manager.post(f"/api/v1/accounts/{person.pk}/link/").status_code == 404
    assert manager.get("/api/v1/accounts/").json()["count"] == 0


def test_an_invitation_that_cannot_be_mailed_is_still_shown(make, inbox, settings):
    settings.EMAIL_PORT = free_port()
    form = {"network": make.network.pk, "username": "newcomer", "role": 1, "email": "new@example.org"}
    member = make.member(Role.MANAGER).post("/api/v1/members/", form).json()
    assert "could not be sent" in member["mail_error"]
    assert choose(member["invitation"])


def test_a_reset_link_works_once_unlocks_and_shows_nobody_who_has_an_account(person, inbox):
    for _ in range(5):
        sign_in("wrong")
    assert forget("nobody@example.org").text == forget("Person@example.org").text
    link = inbox.link("person@example.org")
    assert choose(link)
    assert not choose(link)
    assert (sign_in(OLD).status_code, sign_in(NEW).status_code, inbox.empty()) == (200, 302, True)
    assert Entry.objects.get(action="changed").who == "person"


def test_asking_again_at_once_sends_no_second_message(person, inbox, monkeypatch):
    monkeypatch.setattr("inspection.letters.RESET_EVERY_SECONDS", 10**12)
    User.objects.create_user("other", "other@example.org")
    forget("person@example.org"), forget("person@example.org")
    inbox.link("person@example.org")
    forget("other@example.org")
    inbox.link("other@example.org")


def test_without_mail_or_a_known_host_the_page_says_whom_to_ask(person, settings):
    assert "Ask an administrator" in forget("person@example.org").text
    settings.SENDS_MAIL, settings.ALLOWED_HOSTS = True, ["*"]
    assert "Ask an administrator" in forget("person@example.org").text


def test_five_wrong_passwords_pause_one_username_for_a_quarter_of_an_hour(person):
    User.objects.create_user("other", password=OLD)
    statuses = [sign_in("wrong", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(5)]
    assert statuses == [200] * 4 + [429]
    assert "paused for up to 15 minutes" in sign_in(OLD).text
    assert sign_in(OLD, "other", REMOTE_ADDR="192.0.2.1").status_code == 302
    assert [sign_in("wrong", "nobody").status_code for _ in range(5)] == statuses
    assert [entry.names for entry in Entry.objects.filter(action="locked")] == ["person"]
    assert "wrong" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in(OLD).status_code == 302


def test_an_administrator_unlocks_and_gives_a_link(person, administrator):
    for _ in range(5):
        sign_in("wrong")
    assert administrator.get(f"/api/v1/accounts/{person.pk}/").json()["is_locked"]
    administrator.post(reverse("accounts"), {"action": "unlock", "username": "person"})
    assert sign_in(OLD).status_code == 302
    assert choose(administrator.post(reverse("accounts"), {"action": "link", "username": "person"}).context["link"])


def test_deactivating_ends_sessions_tokens_and_links_for_good(person, administrator, client):
    client.force_login(person)
    token, url = {"Authorization": f"Token {AuthToken.objects.create(person)[1]}"}, f"/api/v1/accounts/{person.pk}"
    link = administrator.post(f"{url}/link/").json()["link"]
    assert administrator.post(f"{url}/deactivate/").json()["is_active"] is False
    assert administrator.post(f"{url}/link/").status_code == 400
    administrator.post(f"{url}/activate/")
    assert client.get(reverse("account")).status_code == 302
    assert Client().get("/api/v1/assets/", headers=token).status_code == 401
    assert (choose(link), sign_in(OLD).status_code) == (False, 200)
    assert choose(administrator.post(f"{url}/link/").json()["link"])


@pytest.mark.parametrize("action", ["deactivate", "link"])
def test_an_administrator_cannot_do_that_to_their_own_account(administrator, action):
    assert administrator.post(f"/api/v1/accounts/{User.objects.get().pk}/{action}/").status_code == 400
