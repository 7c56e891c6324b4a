"""Exact numbers to and from text, at any length.

int() and str() refuse more than 4,300 digits. Decimal converts exactly with no such limit, which spares
a program that imports cotscope a change to the interpreter's own setting.
"""

from decimal import Decimal
from fractions import Fraction

Exact = int | Fraction

MAX_DIGITS = 20_000
"""The longest number that is computed with. Conversion is quadratic, so callers check this first."""

_ALWAYS_CONVERTIBLE = 600


def from_digits(text: str) -> Exact:
    """The value of a plain literal such as `-12` or `0.125`."""
    if len(text) < _ALWAYS_CONVERTIBLE and "." not in text:
        return int(text)
    return simplest(Fraction(Decimal(text)))


def simplest(value: Exact) -> Exact:
    """The same value, as an int where it is whole."""
    return value.numerator if value.denominator == 1 else value


def to_text(value: Exact) -> str:
    """An integer, a terminating decimal or else `p/q`: never rounded, never with an exponent."""
    if value.denominator == 1:
        return _integer_text(value.numerator)
    places = value.denominator.bit_length()
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder:
        return f"{_integer_text(value.numerator)}/{_integer_text(value.denominator)}"
    digits = _integer_text(scaled).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def _integer_text(value: int) -> str:
    return str(value) if value.bit_length() < _ALWAYS_CONVERTIBLE else format(Decimal(value), "f")
