"""`crackline evaluate`: its arguments and what it prints."""

import argparse
import json
import sys
from pathlib import Path

from detection import methods
from detection.commands import shared

SUMMARY = "Score a method on a folder of labelled photos."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="holds images/, and masks/STEM.png for each photo with a crack")
    parser.add_argument("--method", choices=methods.KINDS, default=methods.DEFAULT_METHOD, help="default: %(default)s")
    shared.add_weights(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    from detection.evaluation import evaluate
    from detection.training.labelled import UnusableSetError, labelled_photos

    try:
        methods.check(options.method, options.weights)
        photos = labelled_photos(options.folder, options.method)
        with shared.progress() as report:
            figures = evaluate(
                options.method,
                photos,
                weights=options.weights,
                threads=shared.cores(),
                report=lambda share: report(share, "scoring"),
            )
    except (UnusableSetError, methods.WeightsError) as error:
        print(error, file=sys.stderr)
        return 1
    version = methods.version_of(options.weights or methods.shipped_weights(options.method))
    named = {"method": options.method, "model_version": version, **figures}
    print(json.dumps(named) if options.json else "\n".join(f"{name:14} {value}" for name, value in named.items()))
    return 0
