"""The `crackline` command, which is also manage.py. `detect`, `evaluate` and `--help` skip Django's set-up."""

import os
import sys

USAGE = """\
usage: crackline COMMAND [options]

  serve            run the web server, the workers and the scheduler
  work             run workers or the scheduler alone, as on a team's other hosts
  detect           find and measure cracks in photos, with no database
  evaluate         score a method on labelled photos
  train            train a method on labelled photos, or on a network's reviews
  import_assets    read an inventory file into a network
  import_photos    hand in a folder or ZIP of photos
  add_standard     add an agency's own grading table
  demo             load the made-up demo network, or remove it
  backup           write the database and all photos to one file
  restore          read such a file into an empty data folder
  verify           check the files against the records and their hashes
  changepassword   set an account's password

`crackline COMMAND --help` gives a command's options, and `crackline help` lists Django's commands too.
All state is kept in the folder CRACKLINE_DATA_DIR."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["--help"], ["-h"]):
        print(USAGE)
    elif arguments[0] in ("detect", "evaluate"):
        from detection.__main__ import main as without_django

        sys.exit(without_django(arguments, program="crackline"))
    else:
        from django.core.management import execute_from_command_line

        from inspection.trail.actors import by_command

        os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
        with by_command(arguments[0]):
            execute_from_command_line(["crackline", *arguments])
