"""Costs and the quantities that they rest on, with enough digits to be multiplied out again."""

from django.utils.translation import gettext as _

from inspection import units
from inspection.models.treatments import Basis

DIGITS = 6


def money(amount: float | None, currency: str) -> str:
    return "–" if amount is None else f"{amount:,.0f}\N{NO-BREAK SPACE}{currency}"


def unit_of(basis: str) -> units.Unit | None:
    return None if basis == Basis.EACH else units.length() if basis == Basis.CRACKS else units.area()


def quantity_of(amount: float, basis: str) -> str:
    unit = unit_of(basis)
    if unit and not amount:
        return _("None measured")
    return unit.show(amount, digits=DIGITS) if unit else _("Lump sum")


def unit_cost(amount: float, basis: str, currency: str) -> str:
    unit = unit_of(basis)
    if unit is None:
        return money(amount, currency)
    return units.Unit(f"{currency}/{unit.symbol}", 1 / unit.size).show(amount, digits=DIGITS)
