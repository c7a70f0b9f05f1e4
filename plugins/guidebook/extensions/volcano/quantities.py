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
_LADDERS = (("Ki", "Mi", "Gi", "Ti", "Pi", "Ei"), ("k", "M", "G", "T", "P", "E"), ("m", ""))
# Numbers of at least this size are shown in a larger unit, for readability.
_LONG = 10_000
# Numbers below this size are too small to show in the unit of their limit.
_TINY = Decimal("0.001")
_IN_BYTES = re.compile(r"memory|(ephemeral-)?storage|hugepages-.*")


class Quantity(Struct, frozen=True):
    value: Fraction
    # The unit suffix as written, such as `Gi`. A larger unit is displayed if the number would be too long.
    unit: str = ""

    def __str__(self) -> str:
        return self.exact if self._shown_unit == self.unit else self._in(self._shown_unit)

    @property
    def exact(self) -> str:
        """The amount without rounding. It is a plain number if `unit` would need over three decimals."""
        is_long = self.value / _scale(self.unit) * 1000 % 1 and self.value.denominator == 1
        unit = "" if is_long else self.unit
        return f"{self._scaled(unit).normalize():f}{unit}"

    def like(self, limit: "Quantity | None") -> str:
        """Format the quantity in the same unit as `limit`, for easy comparison. Round it if needed."""
        if limit is None or not limit.value or self._scaled(limit._shown_unit) >= _LONG:
            return str(self)
        if 0 < self._scaled(limit._shown_unit) < _TINY and _scale(limit._shown_unit) > 1:
            return str(self)
        shown = self._in(limit._shown_unit)
        # If rounding would make the amount look equal to the limit, show the exact amount.
        is_confusable = self.value != limit.value and shown.lstrip("≈") == str(limit).lstrip("≈")
        return self.exact if is_confusable else shown

    @property
    def _shown_unit(self) -> str:
        units = next((each for each in _LADDERS if self.unit in each), ())
        if not units or self._scaled(self.unit) < _LONG:
            return self.unit
        return [each for each in units if self._scaled(each) >= 1][-1]

    def _in(self, unit: str) -> str:
        exact = self._scaled(unit)
        if (exact * 1000) % 1 == 0:
            return f"{exact.normalize():f}{unit}"
        return f"≈{Decimal(f'{exact:.2f}' if exact >= 1 else f'{exact:.2g}').normalize():f}{unit}"

    def _scaled(self, unit: str) -> Decimal:
        scaled = self.value / _scale(unit)
        return Decimal(scaled.numerator) / scaled.denominator


Resources = dict[str, Quantity]
ZERO = Quantity(Fraction(0))


def parse_quantity(text: str, resource: str = "") -> Quantity | None:
    match = _QUANTITY.fullmatch(text.strip())
    if not match:
        return None
    unit = match[2] or ""
    value = Fraction(match[1]) * _scale(unit) * Fraction(10) ** int(match[3] or 0)
    if unit in ("", "m") and value >= _LONG and _IN_BYTES.fullmatch(resource):
        unit = "k" if value % 1_000_000 == 0 and value % 2**20 else "Ki"
    return Quantity(value, unit)


def amount_of(resources: Resources, name: str) -> Fraction:
    return resources.get(name, ZERO).value


def total(amounts: Iterable[Resources]) -> Resources:
    summed: Resources = {}
    for resources in amounts:
        for name, quantity in resources.items():
            if before := summed.get(name):
                # Use the smaller of the two units, so that the sum needs no long fraction.
                quantity = Quantity(
                    before.value + quantity.value, min(before.unit, quantity.unit, key=_scale)
                )
            summed[name] = quantity
    return summed


def _scale(unit: str) -> Fraction:
    return Fraction(1024 if unit.endswith("i") else 1000) ** _POWERS.get(unit[:1], 0)
