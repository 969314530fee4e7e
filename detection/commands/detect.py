"""`crackline detect`: its arguments and what it prints."""

import argparse
import os
import sys
from pathlib import Path

from detection import inputs, methods
from detection.commands import shared
from detection.methods import DEFAULT_METHOD, METHODS

SUMMARY = "Find and measure the cracks in photos, with no database."
MM_PER_PX_RANGE = (0.0001, 1000.0)  # from a microscope to a satellite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", type=Path, metavar="PHOTO_OR_FOLDER", help="subfolders are searched too")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="gets STEM.json, STEM.mask.png and STEM.overlay.jpg"
    )
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    shared.add_weights(parser)
    parser.add_argument("--road-mask", action="store_true", help="on forward-looking photos, search only the pavement")
    parser.add_argument("--mm-per-px", type=_scale, metavar="X", help="the scale; without it, figures are in pixels")


def run(options: argparse.Namespace) -> int:
    """Return the exit status: 0 if every photo was analysed, 1 if any was not, 2 if none could be."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has its own photo; BLAS's threads would only spin
    from detection import batch

    try:
        methods.check(options.method, options.weights)
    except methods.WeightsError as error:
        print(error, file=sys.stderr)
        return 2
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        _complain(options.out, f"The output folder cannot be made: {error.strerror}.")
        return 2
    photos, refused = inputs.gather(options.photos, out=options.out)
    for path, cause in refused:
        _complain(path, cause)
    failures, stems = len(refused), inputs.output_stems(photos, out=options.out)
    settings = {name: getattr(options, name) for name in ("out", "method", "weights", "road_mask", "mm_per_px")}
    try:
        for outcome in batch.detect_all(stems, cores=shared.cores(), **settings):
            if outcome.failed:
                failures += 1
                _complain(outcome.photo, outcome.message)
            else:
                print(_line(outcome.photo, outcome.message), flush=True)
    except KeyboardInterrupt:
        print("Interrupted. The photos listed above are done.", file=sys.stderr)
        return 130
    return 1 if failures else 0


def _scale(text: str) -> float:
    lowest, highest = MM_PER_PX_RANGE
    try:
        if lowest <= float(text) <= highest:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of millimetres from {lowest:g} to {highest:g}")


def _line(path: Path, message: str) -> str:
    """One line, whatever the file's name holds."""
    return "".join(letter if letter.isprintable() else "?" for letter in f"{path}: {message}")


def _complain(path: Path, cause: str) -> None:
    print(_line(path, cause), file=sys.stderr, flush=True)
