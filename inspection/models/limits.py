import math
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _


def finite(value: float) -> None:
    if not math.isfinite(value):
        raise ValidationError(_("Enter a number."))


def between(lowest: float, highest: float) -> list[Any]:
    """Validators for a float field. NaN passes both limits, so it is refused by name."""
    return [finite, MinValueValidator(lowest), MaxValueValidator(highest)]
