import math
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from detection import methods
from detection.commands.shared import progress
from detection.training import retraining
from detection.training.labelled import UnusableSetError, labelled_photos
from detection.training.runs import Run
from inspection.learning import versions
from inspection.management import networks
from inspection.models import Job, ModelVersion, Network
from inspection.models.learning import FILTER, TRAINABLE
from inspection.queues import leases


class Command(BaseCommand):
    help = "Train a method on labelled photos or on a network's reviews. Run it again to resume after an interruption."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("method", choices=TRAINABLE, metavar="METHOD", help=", ".join(TRAINABLE))
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("folder", nargs="?", type=Path, help="holds images/, and masks/STEM.png for cracked ones")
        source.add_argument("--network", metavar="NAME", help="its reviewed photos; the result is on its Models page")
        source.add_argument("--shipped", type=Path, metavar="DATA", help="the shipped recipe, on the public sets")
        parser.add_argument("--out", type=Path, metavar="FILE", help="default: METHOD.onnx or METHOD.npz")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--minutes", type=float, help="finish within about this long, in fewer steps")

    def handle(self, *args: Any, method: str, seed: int, minutes: float | None, **options: Any) -> None:
        if not 0 <= seed < 2**31 or not (minutes is None or 0 < minutes < math.inf):
            raise CommandError("--seed must be from 0 to 2147483647, and --minutes above zero.")
        try:
            if options["network"] and options["out"]:
                raise CommandError("A network's model stays with the network, so --out has no place here.")
            if options["network"]:
                self.on_reviews(options["network"], method, seed, minutes or 10)
            else:
                self.on_files(method, seed, minutes or math.inf, options["folder"], options["shipped"], options["out"])
        except (UnusableSetError, OSError) as error:
            raise CommandError(error) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted. The same command resumes.", returncode=130) from None

    def on_files(
        self, method: str, seed: int, minutes: float, folder: Path, shipped: Path | None, out: Path | None
    ) -> None:
        if method == FILTER:
            raise CommandError("The filter learns from accepts and rejects: give --network.")
        if not retraining.can_train(method):
            raise CommandError(versions.NEEDS_TORCH % {"method": method})
        suffix = methods.KINDS[method].suffix
        out = out or Path(method + suffix)
        if out.suffix != suffix or out.is_dir():
            raise CommandError(f"--out must name a file that ends in {suffix}.")
        with progress() as report:
            run = Run(method, out, seed, minutes, retraining.device_for(method), report)
            if shipped:
                retraining.retrain_shipped(run, shipped)
            else:
                retraining.retrain(run, labelled_photos(folder, method))
        self.stdout.write(f"Wrote {out}, version {methods.version_of(out)}. Score it with `crackline evaluate`.")

    def on_reviews(self, name: str, method: str, seed: int, minutes: float) -> None:
        from inspection.learning import training

        job = self.claim(networks.named(name), method, seed, minutes)
        try:
            with progress() as report, leases.renewing(job):
                training.run(job, report)
        except UnusableSetError as error:
            leases.fail(job, str(error), retry=False)
            raise
        except KeyboardInterrupt:
            leases.hand_back(ModelVersion, leases.worker_name())
            raise
        if not (done := ModelVersion.objects.filter(pk=job.pk, state=Job.State.DONE).first()):
            raise CommandError("The training was stopped from the Models page.")
        figures = "\n".join(f"  {name}: {value}" for name, value in done.trial.items())
        self.stdout.write(f"Trained {done}. It is not in use until it is promoted on the Models page.\n{figures}")

    @transaction.atomic
    def claim(self, network: Network, method: str, seed: int, minutes: float) -> ModelVersion:
        """An interrupted run, or else a new one."""
        same = network.model_versions.filter(method=method)
        leases.expired(ModelVersion).filter(pk__in=same).update(state=Job.State.QUEUED, lease=None)
        job = same.filter(state=Job.State.QUEUED).first()
        if job is None:
            (job := versions.planned(network, method, by=None, seed=seed, minutes=minutes)).save()
        leases.take(job)
        return job
