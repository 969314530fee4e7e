"""`python -m detection COMMAND ...`: the commands of `crackline` that need no web application."""

import argparse
import sys

from detection.commands import detect, evaluate

COMMANDS = {"detect": detect, "evaluate": evaluate}


def main(argv: list[str], *, program: str) -> int:
    parser = argparse.ArgumentParser(prog=program)
    subcommands = parser.add_subparsers(required=True, dest="command")
    for name, command in COMMANDS.items():
        command.add_arguments(subcommands.add_parser(name, help=command.SUMMARY, description=command.SUMMARY))
    options = parser.parse_args(argv)
    return int(COMMANDS[options.command].run(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], program="python -m detection"))
