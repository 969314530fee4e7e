"""Repeat each paper's own comparison, and write the tables and plots of docs/methods.md.

    python -m benchmarks.papers DATA [--only NAME ...]

DATA holds the sets named in detection/weights/segmenter.md.
"""

import argparse
import re
from importlib import import_module
from pathlib import Path

PARTS = ("whole_photos", "vgg16", "shapes", "regions", "ga_nn", "road")
PAGE = Path(__file__).parents[2] / "docs" / "methods.md"


def replace_section(part: str, text: str) -> None:
    start, end = f"<!-- {part} -->", f"<!-- /{part} -->"
    page = PAGE.read_text(encoding="utf-8")
    section = f"{start}\n{text.strip()}\n{end}"
    PAGE.write_text(re.sub(f"{start}.*{end}", lambda _: section, page, flags=re.DOTALL), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    plots = PAGE.with_suffix("")
    plots.mkdir(exist_ok=True)
    for part in options.only:
        text = import_module(f"benchmarks.papers.{part}").repeat(options.data.resolve(), plots)
        print(text, flush=True)
        replace_section(part, text)


main()
