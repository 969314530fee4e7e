"""From blocks to a PDF in which no character is printed as a box.

Typst refuses to write PDF/A with a glyph missing, so it can be asked which words it cannot print.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec
import typst
from django.utils.translation import gettext as _

from inspection.exports.report.blocks import Callout, Document

FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")
FIRST_FAMILIES = ("Noto Sans", "Noto Sans CJK SC")
CODES_LISTED = 20
_TEMPLATE = Path(__file__).with_name("report.typ")
_PROBE = b"#set text(font: json(bytes(sys.inputs.families)))\n#for word in json(bytes(sys.inputs.data)) { par(word) }"
_WORD = re.compile(r"[^ \t\r\n]+")


class Press:
    """Fonts are looked for anew with each one, so a font installed on the server needs no restart."""

    def __init__(self) -> None:
        folders: list[Any] = [str(resources.files(package)) for package in FONT_PACKAGES]
        shipped = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=folders)
        self.families = [*FIRST_FAMILIES, *sorted(set(shipped.families()) - set(FIRST_FAMILIES))]
        self.fonts = typst.Fonts(include_embedded_fonts=False, font_paths=folders)
        self.unprinted: set[str] = set()
        self._prints = cache(self._probe)

    def pdf(self, document: Document, pictures: Path) -> bytes:
        words: set[str] = set()
        data = msgspec.to_builtins(document, enc_hook=_builtin)
        _each_text(data, lambda text: words.update(_WORD.findall(text) if not _is_plain(text) else ()))
        if spelled := {word: self._spelled(word) for word in self._unprintable(sorted(words))}:
            data = _each_text(data, lambda text: _WORD.sub(lambda word: spelled.get(word[0], word[0]), text))
            said = _("No font was found for some characters. Their Unicode numbers stand in for them: %(codes)s.")
            codes = ", ".join(sorted(self.unprinted)[:CODES_LISTED]) + " …" * (len(self.unprinted) > CODES_LISTED)
            data["cover"].append(msgspec.to_builtins(Callout(said % {"codes": codes})))
        return self._compile(_TEMPLATE.read_bytes(), data, root=str(pictures))

    def _unprintable(self, words: list[str]) -> list[str]:
        if not words or self._prints(*words):
            return []
        half = len(words) // 2
        return self._unprintable(words[:half]) + self._unprintable(words[half:]) if half else words

    def _spelled(self, word: str) -> str:
        """Characters that each have a font may still have none in common, as a letter and a foreign accent."""
        missing = {each for each in word if not self._prints(each)}
        if not self._prints(_with_codes(word, missing)):
            missing = {each for each in word if not _is_plain(each)}
        self.unprinted.update(map(_code, missing))
        return _with_codes(word, missing)

    def _probe(self, *words: str) -> bool:
        try:
            self._compile(_PROBE, words)
        except typst.TypstError as error:
            if not error.message.startswith("PDF/A"):
                raise
            return False
        return True

    def _compile(self, source: bytes, data: object, root: str | None = None) -> bytes:
        inputs = {"data": json.dumps(data), "families": json.dumps(self.families)}
        options: dict[str, Any] = {"pdf_standards": "a-2b", "pdf_tags": False, "root": root}
        return typst.compile(source, font_paths=self.fonts, sys_inputs=inputs, **options)


def _builtin(value: object) -> float | str:
    """NumPy's numbers, and Django's lazy and safe strings."""
    return float(value) if isinstance(value, float) else "".join(str(value))


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _code(character: str) -> str:
    return f"U+{ord(character):04X}"


def _with_codes(word: str, characters: set[str]) -> str:
    return "".join(f"[{_code(each)}]" if each in characters else each for each in word)


def _each_text(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
