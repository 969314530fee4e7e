"""Grading standards, read from the tables beside this module."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

TABLES = Path(__file__).parent / "tables"
PIXELS_ACROSS = 3  # a width is measured well from this many pixels up


@dataclass(frozen=True)
class Level:
    name: str
    rank: int  # 1 to 3, for colour and order only: ranks of two standards do not mean the same
    under: float | None = None  # the level's upper limit, excluded...
    to: float | None = None  # ...or included
    spacing_to_mm: float | None = None  # cracks this close together are at least this level
    weight: float = 1

    @property
    def limit(self) -> float | None:
        return self.to if self.under is None else self.under

    def admits(self, value: float) -> bool:
        return self.limit is None or value < self.limit or value == self.to


@dataclass(frozen=True)
class Rule:
    """How one distress is graded."""

    name: str
    levels: tuple[Level, ...]
    code: int | None = None
    by: str = "width"  # or "pieces"
    strip_m: float = 0  # the width of surface that a linear crack is taken to affect
    refer_over_mm: float | None = None  # wider cracks may be worse than a photo can show

    def level_for(self, value: float) -> Level:
        return next(level for level in self.levels if level.admits(value))

    def level_of_rank(self, rank: int) -> Level:
        return next(level for level in self.levels if level.rank == rank)


@dataclass(frozen=True)
class Grade:
    name: str
    lowest_index: float
    band: str


@dataclass(frozen=True)
class Standard:
    key: str
    name: str
    kinds: tuple[str, ...]
    width: str  # "mean" or "max"
    grades: tuple[Grade, ...]
    critical_index: float | None


@dataclass(frozen=True)
class Scheme:
    """A standard as it applies to one material."""

    standard: Standard
    index: str  # "pci", "damage_ratio", or empty where the worst crack is the grade
    rules: dict[str, Rule]  # by distress: linear, block, alligator
    family: str = ""
    coefficients: tuple[float, ...] = ()

    @property
    def coarsest_mm_per_px(self) -> float:
        return (self.rules["linear"].levels[0].limit or 0) / PIXELS_ACROSS

    @property
    def level_names(self) -> dict[int, str]:
        return dict(sorted((level.rank, level.name) for rule in self.rules.values() for level in rule.levels))


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(TABLES.glob("*.toml"))}


@cache
def standard(key: str) -> Standard:
    table = _tables()[key]
    rows = _tables()[table.get("grades_as", key)].get("grades", [])
    grades = tuple(Grade(row["name"], row["from"], row["band"]) for row in rows)
    return Standard(key, table["name"], tuple(table["kinds"]), table["width"], grades, table.get("critical_index"))


def choices() -> list[tuple[str, str]]:
    return [(key, table["name"]) for key, table in _tables().items()]


@cache
def scheme(key: str, material: str) -> Scheme | None:
    """None where the standard does not grade the material by crack width, as with steel, timber and masonry."""
    table = _tables()[key]["materials"].get(material)
    if table is None:
        return None
    rules = {
        distress: Rule(**rule | {"levels": tuple(Level(**level) for level in rule["levels"])})
        for distress, rule in table["rules"].items()
    }
    return Scheme(
        standard(key), table.get("index", ""), rules, table.get("family", ""), tuple(table.get("coefficients", ()))
    )
