"""The FOLDER of a benchmark that runs on a whole network."""

from pathlib import Path

from benchmarks.agency import add_manager, set_up
from benchmarks.server import Server


def open_store(folder: Path) -> Server:
    """Sets Django up on it. A new one gets the demo."""
    server, is_new = Server(folder), not folder.exists()
    folder.mkdir(exist_ok=True)
    set_up(server)
    from inspection.models import Network

    if is_new:
        print(server.command("demo").stdout, end="")
        add_manager(Network.objects.get())
    return server
