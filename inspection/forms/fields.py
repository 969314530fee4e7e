"""Fields that take figures as people write them, in their own units."""

import re
from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from inspection import geography, units

Pixel = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]


class NumberField(forms.FloatField):
    """Takes fractions such as 1 1/16, and a decimal comma unless it could be a thousands separator."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"widget": forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}), **kwargs})

    def to_python(self, value: Any) -> Any:
        text = "" if value is None else str(value).strip()
        if fraction := re.fullmatch(r"(?:(\d{1,4})[ -])?(\d{1,3})/([1-9]\d{0,2})", text):
            whole, above, below = map(int, fraction.groups("0"))
            return whole + above / below
        text = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", text)
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            message = _("“%(text)s” could be two numbers. Write %(whole)s or %(part)s.")
            spellings = {"text": text, "whole": text.replace(",", ""), "part": text.replace(",", ".")}
            raise ValidationError(message, params=spellings)
        return super().to_python(text.replace(",", "."))

    def prepare_value(self, value: Any) -> Any:
        return f"{value:.10g}" if isinstance(value, int | float) else value


class MeasureField(NumberField):
    """Shown and typed in the user's units, cleaned to the stored unit. One more digit is shown than is kept, so
    that saving a converted figure unchanged leaves it exactly as it was."""

    def __init__(self, *, unit: Callable[[], units.Unit] = units.length, **kwargs: Any) -> None:
        self.unit = unit
        super().__init__(**kwargs)

    @property
    def symbol(self) -> str:
        return self.unit().symbol

    def to_python(self, value: Any) -> Any:
        number = super().to_python(value)
        return None if number is None else float(f"{number * self.unit().size:.7g}")

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(
            float(f"{value / self.unit().size:.8g}") if isinstance(value, int | float) else value
        )


class PlaceField(forms.CharField):
    """GeoJSON, edited as one "latitude, longitude" a line."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3, "placeholder": "47.6205, -122.3493"}), **kwargs)

    def to_python(self, value: Any) -> Any:
        return geography.from_positions(geography.parse_positions(value or ""))

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{point[1]:.7f}, {point[0]:.7f}" for point in geography.positions(value))
        return value


class PointsField(forms.JSONField):
    """[[x, y], ...] that were clicked on a photo."""

    def __init__(self, *, least: int, most: int = 2000) -> None:
        self.counts = range(least, most + 1)
        super().__init__(widget=forms.HiddenInput, label="", error_messages={"required": _("Click the photo first.")})

    def to_python(self, value: Any) -> Any:
        try:
            points = msgspec.json.decode(value, type=list[tuple[Pixel, Pixel]]) if value else None
        except msgspec.DecodeError:
            points = []
        if points is not None and len(points) not in self.counts:
            raise ValidationError(_("Click at least %(count)d points on the photo.") % {"count": self.counts[0]})
        return points and list(map(list, points))


class NumbersField(forms.RegexField):
    """Such as "3,17"."""

    def __init__(self) -> None:
        messages = dict.fromkeys(("required", "invalid"), _("Select a crack first."))
        super().__init__(r"^[0-9]{1,9}(,[0-9]{1,9})*\Z", label="", error_messages=messages)

    def clean(self, value: Any) -> list[int]:
        return sorted(set(map(int, super().clean(value).split(","))))


class DayInput(forms.DateInput):
    input_type = "date"


def form_field(field: "models.Field[Any, Any]", **kwargs: Any) -> forms.Field | None:
    """For ModelForms: lengths are typed in the user's units."""
    if field.name.endswith("_m"):
        return field.formfield(form_class=MeasureField, **kwargs)
    return field.formfield(**kwargs)
