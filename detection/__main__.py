"""`python -m detection detect ...`: the same as `crackline detect`, without the web application."""

import argparse
import sys

from detection import command

parser = argparse.ArgumentParser(prog="python -m detection")
subcommands = parser.add_subparsers(required=True, metavar="detect")
command.add_arguments(subcommands.add_parser("detect", help=command.SUMMARY, description=command.SUMMARY))
sys.exit(command.run(parser.parse_args()))
