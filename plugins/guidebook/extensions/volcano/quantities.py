"""Kubernetes quantities, compared exactly."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

_QUANTITY = re.compile(
    r"(\+?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30}))(?:([KMGTPE]i|[numkMGTPE])|[eE]([-+]?\d{1,2}))?"
)
_POWERS = {"n": -3, "u": -2, "m": -1, "k": 1, "K": 1, "M": 2, "G": 3, "T": 4, "P": 5, "E": 6}


class Quantity(Struct, frozen=True):
    value: Fraction
    # The suffix that it was written with, and is shown with.
    unit: str = ""

    def __str__(self) -> str:
        return f"{self._scaled().normalize():f}{self.unit}"

    def like(self, limit: "Quantity | None") -> str:
        """Format the quantity in the unit of its limit, rounding if needed."""
        if limit is None:
            return str(self)
        exact = Quantity(self.value, limit.unit)._scaled()
        if (exact * 1000) % 1 == 0:
            return f"{exact.normalize():f}{limit.unit}"
        rounded = Decimal(f"{exact:.2f}" if exact >= 1 else f"{exact:.2g}")
        # Rounding must not make it look equal to the limit.
        return str(self) if rounded == limit._scaled() else f"≈{rounded.normalize():f}{limit.unit}"

    def _scaled(self) -> Decimal:
        scaled = self.value / _scale(self.unit)
        return Decimal(scaled.numerator) / scaled.denominator


Resources = dict[str, Quantity]
ZERO = Quantity(Fraction(0))


def parse_quantity(text: str) -> Quantity | None:
    match = _QUANTITY.fullmatch(text.strip())
    if not match:
        return None
    unit = match[2] or ""
    return Quantity(Fraction(match[1]) * _scale(unit) * Fraction(10) ** int(match[3] or 0), unit)


def amount_of(resources: Resources, name: str) -> Fraction:
    return resources.get(name, ZERO).value


def total(amounts: Iterable[Resources]) -> Resources:
    summed: Resources = {}
    for resources in amounts:
        for name, quantity in resources.items():
            if before := summed.get(name):
                # The smaller unit shows the sum without a long fraction.
                quantity = Quantity(
                    before.value + quantity.value, min(before.unit, quantity.unit, key=_scale)
                )
            summed[name] = quantity
    return summed


def _scale(unit: str) -> Fraction:
    return Fraction(1024 if unit.endswith("i") else 1000) ** _POWERS.get(unit[:1], 0)
