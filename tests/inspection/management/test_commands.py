import signal

import pytest
from django.core.management import CommandError

from inspection.jobs import processes
from inspection.management import networks
from inspection.models import Network


def test_a_network_is_found_whatever_its_case_and_a_miss_lists_the_others(db):
    county = Network.objects.create(name="County")
    assert networks.named(" county") == county
    with pytest.raises(CommandError, match="The networks are: County"):
        networks.named("City")
    Network.objects.create(name="COUNTY")
    with pytest.raises(CommandError, match="2 networks"):
        networks.find("County")


@pytest.mark.parametrize(
    ("inherited", "on_hangup"), [(signal.SIG_DFL, signal.default_int_handler), (signal.SIG_IGN, signal.SIG_IGN)]
)
def test_every_signal_stops_a_command_but_a_hangup_under_nohup(monkeypatch, inherited, on_hangup):
    handlers = dict.fromkeys((signal.SIGINT, signal.SIGTERM, signal.SIGHUP), inherited)
    with monkeypatch.context() as patch:
        patch.setattr(signal, "getsignal", handlers.get)
        patch.setattr(signal, "signal", handlers.__setitem__)
        processes.stop_as_on_ctrl_c()
    assert list(handlers.values()) == [signal.default_int_handler, signal.default_int_handler, on_hangup]
