"""A DXF sheet that takes any number of lines: ezdxf keeps the tables, and entities wait in a file.

Lines and text are written as group codes here, which is several times faster than through ezdxf's entities.
"""

import io
import re
import shutil
from typing import IO

import ezdxf
import numpy as np
from ezdxf import zoom
from numpy.typing import ArrayLike

from inspection import units
from inspection.exports.columns import plain

VERSION = "R2010"  # the text is UTF-8 from R2007 on
LONGEST_TEXT = 250
_CODES = re.compile(r"(?<=%)%|\^|\\(?=[UM]\+)", re.IGNORECASE)
_LOOKS = {"color": 62, "true_color": 420, "lineweight": 370}
_ENTITIES = "  0\nSECTION\n  2\nENTITIES\n"


class Sheet:
    """It takes metres, and draws in the reader's unit of length."""

    def __init__(self, scratch: IO[str]) -> None:
        self.unit = units.length()
        is_metric = self.unit.size == 1
        self.document = ezdxf.new(VERSION, units=ezdxf.units.M if is_metric else ezdxf.units.FT)
        self.document.header["$MEASUREMENT"] = int(is_metric)
        self.document.styles.get("Standard").dxf.font = "arial.ttf"  # the default font has only Latin letters
        self.scratch = scratch
        self.owner = self.document.modelspace().layout_key

    def layer(self, name: str, colour: int, *, rgb: int | None = None, weight: int = 18, is_on: bool = True) -> str:
        """`colour` is an AutoCAD colour index, and `weight` in hundredths of a millimetre on paper."""
        name = re.sub(r"\W+", "-", name).upper()
        if name not in self.document.layers:
            layer = self.document.layers.add(name, color=colour, true_color=rgb, lineweight=weight)
            if not is_on:
                layer.off()
        return name

    def line(self, layer: str, points_m: ArrayLike, *, closed: bool = False, **looks: int) -> None:
        points = (np.asarray(points_m, float) / self.unit.size).round(5).tolist()
        corners = "".join([f" 10\n{x}\n 20\n{y}\n" for x, y in points])
        body = f"100\nAcDbPolyline\n 90\n{len(points)}\n 70\n{closed:d}\n{corners}"
        self._write("LWPOLYLINE", layer, "".join(f"{_LOOKS[key]:3}\n{value}\n" for key, value in looks.items()) + body)

    def sample(self, of: str, layer: str, points_m: ArrayLike) -> None:
        """It looks like the layer `of`, but adds nothing to the lengths that are measured there."""
        looks = self.document.layers.get(of).dxf.all_existing_dxf_attribs()
        self.line(layer, points_m, **{key: looks[key] for key in _LOOKS if key in looks})

    def text(self, layer: str, words: str, at_m: ArrayLike, height_m: float, *, centred: bool = False) -> None:
        x, y = (np.asarray(at_m, float) / self.unit.size).round(5).tolist()
        body = f" 10\n{x}\n 20\n{y}\n 30\n0\n 40\n{height_m / self.unit.size:.6f}\n  1\n{_literal(words)}\n"
        centring = f" 72\n1\n 11\n{x}\n 21\n{y}\n 31\n0\n" if centred else ""
        self._write("TEXT", layer, f"100\nAcDbText\n{body}{centring}100\nAcDbText\n")

    def save(self, file: IO[bytes], corners_m: ArrayLike) -> None:
        """It opens on the window between the two corners."""
        low, high = (np.asarray(corners_m, float) / self.unit.size).tolist()
        space, text = self.document.modelspace(), io.StringIO()
        space.reset_extents((*low, 0), (*high, 0))
        zoom.window(space, low, high)
        self.document.write(text)
        head, tail = text.getvalue().split(_ENTITIES)
        out = io.TextIOWrapper(file, "utf-8", newline="\r\n")
        out.write(head + _ENTITIES)
        self.scratch.seek(0)
        shutil.copyfileobj(self.scratch, out)
        out.write(tail)
        out.detach()

    def _write(self, kind: str, layer: str, body: str) -> None:
        handle = self.document.entitydb.next_handle()
        self.scratch.write(f"  0\n{kind}\n  5\n{handle}\n330\n{self.owner}\n100\nAcDbEntity\n  8\n{layer}\n{body}")


def _literal(words: str) -> str:
    """A line break would start a new group code, and CAD reads %%d, ^J and \\U+ as codes of its own."""
    text = plain(words).replace("\n", " ")[:LONGEST_TEXT]
    return _CODES.sub(lambda code: f"\\U+{ord(code[0]):04X}", text)
