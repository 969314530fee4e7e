"""What report.typ can set. It is handed these as JSON, so no text is ever read as markup."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

# As in static/css/tones.css.
COLOURS = {
    **{"good": "#2f8fdd", "fair": "#f5b201", "poor": "#d92b3f", "unknown": "#98a2b1"},
    **{"0": "#d466ff", "1": "#3aa6ff", "2": "#f5b201", "3": "#ee2b42", "4": "#7a0c2e"},
}
INK = "#56616f"


def colour(tone: object) -> str:
    return COLOURS[str(tone)]


class Line(Struct):
    text: str
    style: Literal["plain", "strong", "small"] = "plain"
    dot: str | None = None  # a colour, which always has the text as its label
    is_ring: bool = False


Cell = str | Line | Sequence[str | Line]


def strong(text: str) -> Line:
    return Line(text, "strong")


def small(text: str) -> Line:
    return Line(text, "small")


def tagged(text: str, tone: object) -> Line:
    return Line(text, dot=colour(tone))


def own(name: object) -> str:
    """People's text, set apart where it runs right to left: it would otherwise reorder the figures beside it."""
    text = str(name)
    turns = any(unicodedata.bidirectional(each) in ("R", "AL", "AN", "RLE", "RLO", "RLI") for each in text)
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}" if turns else text


def joined(parts: Iterable[str | None], separator: str = " · ") -> str:
    return separator.join(filter(None, parts))


class Block(Struct, tag=str.lower):
    pass


class Heading(Block):
    text: str
    level: int = 1


class Paragraph(Block):
    text: str
    is_small: bool = False


class Callout(Block):
    text: str


class Bullets(Block):
    items: list[str]


class Terms(Block):
    rows: Sequence[tuple[str, Cell]]


class Table(Block):
    columns: Sequence[tuple[str, float]]  # a title and a share of the width; a negative share aligns right
    rows: Sequence[Sequence[Cell]]


class Label(Struct):
    x_mm: float
    y_mm: float
    text: str
    anchor: Literal["left", "center", "right"] = "center"
    dot: str | None = None  # the colour of a dot that it is written on
    is_ring: bool = False


class Drawing(Block):
    title: Cell
    width_mm: float
    height_mm: float
    svg: str  # shapes only
    labels: list[Label]
    key: list[Line] = []
    caption: str = ""


class ScaleBar(Struct):
    """In shares of the picture's width and height."""

    x: float
    y: float
    length: float
    text: str


class Plate(Struct):
    file: str | None
    aspect: float
    cracks_svg: str
    bar: ScaleBar | None
    caption: list[str | Line]


class Plates(Block):
    plates: list[Plate]
    in_pairs: bool  # each as taken, and beside it with its cracks
    no_picture: str


class Signature(Block):
    blanks: list[str]


class Document(Struct):
    paper: str
    title: str
    subject: str
    owner: str
    running_head: str
    status: str
    is_provisional: bool
    footer: str
    contents: str
    cover: list[Block]
    cover_picture: str | None
    body: list[Block]
