"""Operands set out in columns, and what each column of their sum or product must hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from cotscope.analysis.claims.columns.labels import Label
from cotscope.analysis.claims.columns.steps import Operand, Step, value_of
from cotscope.exact import Exact, from_digits, simplest
from cotscope.trace import Span

_LONGEST_OPERAND = 2_000
_MOST_ROWS = 40
_PLACE_NAMES = dict(
    enumerate(("thousandths", "hundredths", "tenths", "units", "tens", "hundreds", "thousands"), -3)
)

Offsets = tuple[int, ...]
"""For each operand, how many digits ahead of its own column the model is reading."""


@dataclass(frozen=True)
class Layout:
    """Positions count digits from the right, from 0. A column is `width` digits wide."""

    rows: tuple[str, ...]
    """Digits only, with decimals padded to one scale. A product has one row."""
    spans: tuple[Span | None, ...]
    asked: bool
    """The operands are the question's."""
    scale: int = 0
    width: int = 1
    multiplier: int = 1

    @property
    def is_product(self) -> bool:
        return len(self.rows) == 1

    @property
    def base(self) -> int:
        return int(10**self.width)

    @cached_property
    def length(self) -> int:
        return max(map(len, self.rows))

    @cached_property
    def values(self) -> list[int]:
        return [int(from_digits(row)) for row in self.rows]

    @cached_property
    def truth(self) -> int:
        return self.total(self.values)

    def unscaled(self, value: int) -> Exact:
        return simplest(Fraction(value, 10**self.scale))

    def total(self, digits: Sequence[int], carry: int = 0) -> int:
        return sum(digits) * self.multiplier + carry

    def digits(self, position: int, offsets: Offsets = ()) -> list[int]:
        found = []
        for row, offset in zip(self.rows, offsets or [0] * len(self.rows), strict=True):
            end = len(row) - position - offset
            found.append(int(row[max(0, end - self.width) : max(0, end)] or 0))
        return found

    def carry_into(self, position: int) -> int:
        """The true one."""
        unit: int = 10**position
        return self.total([value % unit for value in self.values]) // unit

    def name(self, position: int) -> str:
        if self.width > 1:
            return f"the group of digits {position + 1} to {position + self.width} from the right"
        place = _PLACE_NAMES.get(position - self.scale)
        return f"the {place} column" if place else f"column {position + 1} from the right"

    def named_position(self, label: Label) -> int | None:
        if label.place is not None and self.width == 1:
            return label.place + self.scale
        return 0 if label.rightmost else None

    def carry_used(self, terms: Sequence[Operand], position: int | None, offsets: Offsets = ()) -> int | None:
        """The carry that the terms hold besides a column's digits; None if they lack those."""
        if position is None or not 0 <= position <= self.length:
            return None
        digits = self.digits(position, offsets)
        spare = value_of(terms) - self.total(digits)
        if self.is_product:
            return spare if sorted(_factors(terms)) == sorted((digits[0], self.multiplier)) else None
        if not spare and sorted(digits) == sorted([term.value for term in terms]):
            return 0
        rest = sorted((term for term in terms if term.value), key=lambda term: term.carried)
        for digit in filter(None, digits):
            if (match := next((term for term in rest if term.value == digit), None)) is None:
                # The carry may have been added to one digit in the head.
                is_folded = len(terms) == 2 and any(term.value in digits for term in terms)
                return spare if is_folded and spare > 0 and spare == self.carry_into(position) else None
            rest.remove(match)
        is_carry = len(rest) == 1 and (
            rest[0].carried or spare < (10 if terms[len(digits) :] else len(digits))
        )
        return spare if is_carry or not rest else None

    def has_shape(self, step: Step) -> bool:
        """Whether the step has the size of one of these columns, whatever its digits."""
        terms = step.terms
        if self.is_product:
            return len(terms) <= 3 and step.is_product and all(each < 10 for each in _factors(terms))
        widest = max((len(term.token.text) for term in terms if term.value), default=1)
        # More than ten rows can give a carry of two digits.
        is_as_wide = self.width - 1 <= widest <= self.width + (len(self.rows) > 10)
        return is_as_wide and len(terms) <= len(self.rows) + 1 and not step.is_product


def _factors(terms: Sequence[Operand]) -> list[int]:
    signs = [index for index, term in enumerate(terms) if term.multiplies]
    return [terms[signs[0] - 1].value, terms[signs[0]].value] if len(signs) == 1 else []


def layouts(
    numbers: Sequence[str], spans: Sequence[Span | None], step: Step, asked: bool
) -> Iterator[Layout]:
    """Each way in which a step could be the first column of work on these numbers."""
    if not 1 < len(numbers) <= _MOST_ROWS or max(map(len, numbers)) > _LONGEST_OPERAND:
        return
    if step.is_product:
        for index in (0, 1) if len(numbers) == 2 else ():
            row = numbers[index].replace(".", "")
            for factor in dict.fromkeys(_factors(step.terms)):
                if len(row) > 1 and factor < 10 and str(factor) in numbers[1 - index]:
                    yield Layout((row,), (spans[index],), asked, multiplier=factor)
        return
    parts = [number.partition(".") for number in numbers]
    scale = max(len(decimals) for _, _, decimals in parts)
    rows = tuple(units + decimals.ljust(scale, "0") for units, _, decimals in parts)
    widest = max(len(term.token.text) if term.value else 1 for term in step.terms)
    # A group of digits may lose its leading zero.
    for width in (widest, widest + 1) if widest > 1 else (1,):
        if width < max(map(len, rows)):
            yield Layout(rows, tuple(spans), asked, scale, width)
