"""Grading standards, read from the tables beside this module and from an agency's own folder."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from inspection.condition import curves

FOLDERS = [Path(__file__).parent / "tables"]  # the settings add the agency's
PIXELS_ACROSS = 3  # a width is measured well from this many pixels up

Positive = Annotated[float, Meta(gt=0, le=1e6)]
Index = Annotated[float, Meta(ge=0, le=100)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
ShortName = Annotated[str, Meta(min_length=1, max_length=20)]
Spalling = Literal["spalled", "loose"]


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """Part of a table. docs/standards.md describes the keys."""


class Level(Entry, frozen=True):
    name: ShortName
    rank: Annotated[int, Meta(ge=1, le=4)]  # for colour and order only: ranks of two standards do not mean the same
    under: Positive | None = None  # the level's upper limit, excluded...
    to: Positive | None = None  # ...or included
    judged: bool = False  # only an engineer's word reaches it
    spacing_to_mm: Positive | None = None  # cracks this close together are at least this level,
    spalling: Spalling | None = None  # as are those with such edges,
    slab_pieces: int | None = None  # and those that break a slab into this many
    weight: Positive = 1

    @property
    def limit(self) -> float | None:
        return self.to if self.under is None else self.under

    def admits(self, value: float) -> bool:
        return self.limit is None or value < self.limit or value == self.to


class Rule(Entry, frozen=True):
    """How one distress is graded."""

    name: Name
    levels: Annotated[tuple[Level, ...], Meta(min_length=1)]
    code: int | None = None
    by: Literal["width", "pieces", "judgement"] = "width"
    quantity: Literal["length", "area"] = "length"
    strip_m: Annotated[float, Meta(ge=0, le=100)] = 0  # the width of surface that a linear crack is taken to affect
    refer_over_mm: Positive | None = None  # wider cracks may be worse than a photo can show

    def __post_init__(self) -> None:
        ranks = [level.rank for level in self.levels]
        if ranks != sorted(set(ranks)):
            raise ValueError("the levels' ranks must rise")
        if any(level.rank == 4 and not level.judged for level in self.levels):
            raise ValueError("rank 4 is an engineer's decision, so it needs `judged = true`")
        if self.levels[0].judged or any(None not in (level.under, level.to) for level in self.levels):
            raise ValueError("the first level cannot be `judged`, and a level has `under` or `to`, not both")
        *limits, last = (level.limit for level in self.measured_levels)
        if self.by != "judgement" and (last or limits != sorted(set(filter(None, limits)))):
            raise ValueError("every level but the last needs an upper limit, each above the one before")

    @property
    def measured_levels(self) -> tuple[Level, ...]:
        return tuple(level for level in self.levels if not level.judged)

    def level_for(self, value: float) -> Level:
        return next(level for level in self.levels if not level.judged and level.admits(value))

    def level_of_rank(self, rank: int) -> Level:
        """The mildest that is at least as bad, or else the worst."""
        return next((level for level in self.levels if level.rank >= rank), self.levels[-1])


class Grade(Entry, frozen=True, rename={"lowest_index": "from"}):
    name: ShortName
    lowest_index: Index
    band: Literal["good", "fair", "poor"]


class Material(Entry, frozen=True):
    rules: dict[ShortName, Rule]  # by distress. The machine books only linear, block, alligator and shattered
    index: Literal["", "pci", "damage_ratio"] = ""  # with none, the worst crack is the grade
    family: Literal["", "road_ac", "road_pcc", "airfield_ac", "airfield_pcc"] = ""
    coefficients: tuple[Positive, ...] = ()

    def __post_init__(self) -> None:
        linear = self.rules.get("linear")
        if not linear or linear.by != "width" or linear.quantity != "length" or len(linear.measured_levels) < 2:
            raise ValueError("there must be a rule `linear`, with at least two levels by width")
        if self.index == "damage_ratio" and (len(self.coefficients) != 2 or not linear.strip_m):
            raise ValueError("a damage ratio needs two `coefficients`, and `strip_m` on the linear rule")
        for rule in self.rules.values() if self.index == "pci" else ():
            if rule.code not in curves.codes(self.family) or rule.levels[-1].rank > 3:
                raise ValueError(f"there is no deduct curve for {rule.name}: check `family`, `code` and the ranks")


class Table(Entry, frozen=True):
    name: Name
    kinds: Annotated[tuple[Literal["bridge", "runway", "road"], ...], Meta(min_length=1)]
    width: Literal["mean", "max"]
    materials: dict[Literal["asphalt", "concrete", "prestressed"], Material]
    grades: tuple[Grade, ...] = ()
    critical_index: Index | None = None
    sample_unit_m2: Positive = 225
    element_states: bool = False  # quantities are reported by state, and add up to the element

    def __post_init__(self) -> None:
        lowest = [grade.lowest_index for grade in self.grades]
        has_index = any(material.index for material in self.materials.values())
        if has_index and (lowest[-1:] != [0] or lowest != sorted(set(lowest), reverse=True)):
            raise ValueError("an index needs `grades`, from the best down to one `from = 0`")


class Scheme(Material, frozen=True, kw_only=True):
    """A standard as it applies to one material."""

    key: str
    standard: Table

    @property
    def by_slab(self) -> bool:
        return self.index == "pci" and self.family.endswith("_pcc")

    @property
    def coarsest_mm_per_px(self) -> float:
        return (self.rules["linear"].levels[0].limit or 0) / PIXELS_ACROSS

    @property
    def level_names(self) -> dict[int, str]:
        return dict(sorted((level.rank, level.name) for rule in self.rules.values() for level in rule.levels))


def parse(text: str) -> Table:
    """Raises a ValueError that names the faulty key."""
    return msgspec.toml.decode(text, type=Table)


def paths() -> dict[str, Path]:
    return {path.stem: path for folder in FOLDERS for path in sorted(folder.glob("*.toml"))}


@cache
def standard(key: str) -> Table:
    return parse(paths()[key].read_text(encoding="utf-8"))


def choices() -> list[tuple[str, str]]:
    return [(key, standard(key).name) for key in paths()]


@cache
def scheme(key: str, material: str) -> Scheme | None:
    """None where the standard does not grade the material by crack width, as with steel, timber and masonry."""
    table = standard(key)
    found = next((each for name, each in table.materials.items() if name == material), None)
    return Scheme(**msgspec.structs.asdict(found), key=key, standard=table) if found else None
