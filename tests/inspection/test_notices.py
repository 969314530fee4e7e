"""E-mail, through a real SMTP server."""

import email
import email.policy
from datetime import date

import pytest
from aiosmtpd.controller import Controller
from django.urls import reverse
from django.utils import timezone

from benchmarks.server import free_port
from inspection import notices
from inspection.models import Role


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings):
    port = free_port()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.SENDS_MAIL = "127.0.0.1", port, True
    settings.PUBLIC_URL = "https://cracks.example"
    server = Controller(Inbox(), hostname="127.0.0.1", port=port)
    yield server
    server.stop()


def subscribe(workshop, address):
    form = {"action": "preferences", "units": "metric", "email": address, "wants_mail": "on"}
    return workshop.member(Role.VIEWER).post(reverse("account"), form)


def test_each_member_who_asks_hears_of_each_finding_once_even_after_an_outage(make, theirs, smtp):
    make.network.name = "Ours\nBcc: other@example.org"
    make.network.save()
    subscribe(make, "ours@example.org")
    subscribe(theirs, "theirs@example.org")
    make.member(Role.MANAGER)
    assert "Give the address" in subscribe(make, "").text
    girder = make.asset("bridge", name="Brücke 桥", material="prestressed")
    make.photo(survey := make.survey(girder, timezone.localdate()), [4], mm_per_px=0.1)

    notices.send_all()
    smtp.start()
    notices.send_all()
    make.photo(survey, [5], mm_per_px=0.1)
    notices.send_all()
    (message,) = smtp.handler
    assert (message["To"], message["Bcc"]) == ("ours@example.org", None)
    assert "URGENT: Brücke 桥" in message.get_content()
    assert f"https://cracks.example/sections/{girder.sections.get().pk}/" in message.get_content()

    make.photo(make.survey(make.asset(name="Old Road"), date(2020, 1, 1)), mm_per_px=2)
    notices.send_all()
    notices.send_all()
    _, second = (each.get_content() for each in smtp.handler)
    assert ("OVERDUE: Old Road" in second, "URGENT" in second) == (True, False)
