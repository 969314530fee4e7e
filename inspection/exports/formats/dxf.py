"""A DXF sheet that takes any number of lines: ezdxf keeps the tables, and entities wait in a file."""

import io
import re
import shutil
from typing import IO, Any

import ezdxf
import numpy as np
from ezdxf import zoom
from ezdxf.entities import LWPolyline, Text
from ezdxf.enums import TextEntityAlignment
from ezdxf.lldxf.tagwriter import TagWriter
from numpy.typing import ArrayLike

from inspection import units
from inspection.exports.columns import plain

VERSION = "R2010"  # the text is UTF-8 from R2007 on
LONGEST_TEXT = 250
_CODES = re.compile(r"(?<=%)%|\^|\\(?=[UM]\+)", re.IGNORECASE)
_ENTITIES = "  0\nSECTION\n  2\nENTITIES\n"


class Sheet:
    """It takes metres, and draws in the reader's unit of length."""

    def __init__(self, scratch: IO[str]) -> None:
        self.unit = units.length()
        is_metric = self.unit.size == 1
        self.document = ezdxf.new(VERSION, units=ezdxf.units.M if is_metric else ezdxf.units.FT)
        self.document.header["$MEASUREMENT"] = int(is_metric)
        self.document.styles.get("Standard").dxf.font = "arial.ttf"  # the default font has only Latin letters
        self.scratch, self.tags = scratch, TagWriter(scratch, self.document.dxfversion)  # type: ignore[arg-type]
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
        points = (np.asarray(points_m, float) / self.unit.size).round(5)
        entity = self._new(LWPolyline, layer, **looks)
        entity.set_points(points.tolist(), format="xy")
        entity.closed = closed
        entity.export_dxf(self.tags)

    def sample(self, of: str, layer: str, points_m: ArrayLike) -> None:
        """It looks like the layer `of`, but adds nothing to the lengths that are measured there."""
        looks = self.document.layers.get(of).dxf.all_existing_dxf_attribs()
        self.line(layer, points_m, **{key: looks[key] for key in ("color", "true_color", "lineweight") if key in looks})

    def text(self, layer: str, words: str, at_m: ArrayLike, height_m: float, *, centred: bool = False) -> None:
        entity = self._new(Text, layer, text=_literal(words), height=round(height_m / self.unit.size, 6))
        at = (np.asarray(at_m, float) / self.unit.size).round(5).tolist()
        entity.set_placement(at, align=TextEntityAlignment.CENTER if centred else TextEntityAlignment.LEFT)
        entity.export_dxf(self.tags)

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

    def _new(self, kind: Any, layer: str, **attributes: Any) -> Any:
        return kind.new(self.document.entitydb.next_handle(), self.owner, {"layer": layer, **attributes})


def _literal(words: str) -> str:
    """A line break would start a new group code, and CAD reads %%d, ^J and \\U+ as codes of its own."""
    text = plain(words).replace("\n", " ")[:LONGEST_TEXT]
    return _CODES.sub(lambda code: f"\\U+{ord(code[0]):04X}", text)
