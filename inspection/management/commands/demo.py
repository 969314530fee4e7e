import time
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management import BaseCommand, CommandError

from inspection.demo import network as demo
from inspection.demo.review import is_busy
from inspection.jobs import processes
from inspection.models import DemoSite, Gap, Job, Network
from inspection.undo import deletion


class Command(BaseCommand):
    help = "Load a made-up network and wait for the workers to analyse it. Starts workers if no server is running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="delete the demo network and all that is in it")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        processes.migrate_unless_served()
        if remove:
            for network in Network.objects.filter(is_demo=True):
                if demo.real_photos(network).exists():
                    raise CommandError("People have uploaded photos into the demo. Remove it from its own page.")
                deletion.delete(network)
            self.stdout.write("The demo network is gone.")
            return

        started, network = time.monotonic(), demo.load(demo.whole_plan())
        sites = DemoSite.objects.filter(section__asset__network=network)
        with nullcontext() if processes.is_served() else processes.running():
            while sites.filter(state__in=Job.UNFINISHED).exists() or is_busy(network):
                if self.stdout.isatty():
                    self.stdout.write(f"{network.photos.exclude(analysis=None).count()} photos analysed", ending="\r")
                time.sleep(0.3)
        if sites.filter(state=Job.State.FAILED).exists() or network.photos.filter(gap=Gap.FAILED).exists():
            raise CommandError("Some of the demo's photos failed. The workers' log says why.")
        self.stdout.write(
            f"“{network}” is ready: {network.assets.count()} assets and {network.photos.count()} photos, "
            f"in {time.monotonic() - started:.0f} s. Administrators find it in the network menu."
        )
