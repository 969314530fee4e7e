import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.text import slugify

from inspection import standard_files
from inspection.condition import standards


class Command(BaseCommand):
    help = "Check an agency's own grading table, and offer it beside the built-in standards."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="TOML, as docs/standards.md describes")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            text = file.read_text(encoding="utf-8-sig")
            table = standards.parse(text)
        except UnicodeError:
            raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        except (OSError, ValueError) as error:
            raise CommandError(f"{file}: {error}") from error
        key = slugify(table.name)[:40]
        if not (key and table.name.isascii()):
            key = f"{key[:30]}{zlib.crc32(table.name.encode()):08x}"
        for taken, name in standards.choices():
            if standards.standard(taken) == table:
                self.stdout.write(f"“{name}” is there already.")
                return
            if key == taken or name == table.name:
                raise CommandError(f"There is a standard “{name}”, and grades may rest on it. Name this edition anew.")
        standard_files.add(key, text)
        self.stdout.write(f"Added “{table.name}” as {key}. Choose it on an asset's or a section's form.")
