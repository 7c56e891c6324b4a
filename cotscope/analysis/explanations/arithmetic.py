"""Ways to get a sum, a difference or a product wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, zip_longest
from math import prod

from cotscope.analysis.explanations.digits import slips, smoothings
from cotscope.analysis.explanations.hypothesis import Hypothesis
from cotscope.analysis.question import Question
from cotscope.analysis.text.numbers import places_of, unit
from cotscope.exact import Exact, from_digits, to_text

_PRODUCT = re.compile(r"[0-9.]+(?: \* [0-9.]+)+")
_MOST_PAIRED_COLUMNS = 12


@dataclass(frozen=True)
class Calculation:
    """Numbers that are all added or all multiplied."""

    digits: tuple[str, ...]
    signs: tuple[int, ...]
    is_product: bool

    @classmethod
    def of(cls, question: Question) -> "Calculation | None":
        operands = question.operands
        if question.family == "subtract":
            operands = (operands[0], f"-{operands[1]}")
        elif question.family == "expression" and _PRODUCT.fullmatch(question.expression or ""):
            operands = tuple(number for number, _ in question.numbers)
        elif question.family not in ("add", "multiply", "sum-list"):
            return None
        signs = tuple(-1 if operand.startswith("-") else 1 for operand in operands)
        digits = tuple(operand.lstrip("-") for operand in operands)
        return cls(digits, signs, question.family in ("multiply", "expression"))

    @cached_property
    def values(self) -> list[Exact]:
        return [sign * from_digits(digits) for sign, digits in zip(self.signs, self.digits, strict=True)]

    @cached_property
    def truth(self) -> Exact:
        return self.combined(self.values)

    @cached_property
    def places(self) -> int:
        places = [*map(places_of, self.digits)]
        return sum(places) if self.is_product else max(places)

    def combined(self, values: Sequence[Exact]) -> Exact:
        return prod(values) if self.is_product else sum(values)

    def with_operand(self, at: int, value: Exact) -> Exact:
        if self.is_product:
            return prod(self.values[:at]) * value * prod(self.values[at + 1 :])
        return self.truth - self.values[at] + value

    def name(self, at: int) -> str:
        if len(self.digits) == 2:
            return f"the {('first', 'second')[at]} number"
        return f"{'factor' if self.is_product else 'term'} {at + 1}"

    def scaled(self) -> list[int]:
        """The terms as whole numbers, in units of the last decimal place."""
        return [int(value * 10**self.places) for value in self.values]


def hypotheses(work: Calculation) -> Iterator[Hypothesis]:
    yield from _other_operations(work)
    yield from _carries(work)
    yield from _terms(work)
    yield from _misreadings(work)
    if work.is_product and len(work.values) == 2 and not work.places:
        yield from _partial_products(work)


def _other_operations(work: Calculation) -> Iterator[Hypothesis]:
    for at, value in enumerate(work.values):
        yield Hypothesis("echo", work.signs[at] * value, f"{work.name(at)} is only repeated")
    sizes = [sign * value for sign, value in zip(work.signs, work.values, strict=True)]
    yield Hypothesis("operation", sum(sizes), "the numbers are added")
    if len(sizes) == 2:
        yield Hypothesis("operation", work.values[0] - sizes[1], "the second number is subtracted")
        yield Hypothesis("operation", sizes[0] * sizes[1], "the numbers are multiplied")


def _terms(work: Calculation) -> Iterator[Hypothesis]:
    for at, value in enumerate(work.values if len(work.values) > 2 else ()):
        name = work.name(at)
        yield Hypothesis("term", work.with_operand(at, int(work.is_product)), f"{name} is left out")
        yield Hypothesis("term", work.with_operand(at, work.combined([value] * 2)), f"{name} is used twice")
        if not work.is_product:
            yield Hypothesis("sign", work.with_operand(at, -value), f"{name} is given the wrong sign")


def _misreadings(work: Calculation) -> Iterator[Hypothesis]:
    smoothed = []
    longest = max(map(len, work.digits))
    for at, (digits, sign) in enumerate(zip(work.digits, work.signs, strict=True)):
        readings = [*smoothings(digits)]
        smoothed.append(readings[0][0] if readings else digits)
        readings += slips(digits)
        if not work.is_product and not work.places:
            readings += [
                (digits + "0" * shift, f"the columns are misaligned by {shift}, to the left, in")
                for shift in sorted({1, longest - len(digits)} - {0})
            ]
        for reading, slip in readings:
            gives = work.with_operand(at, sign * from_digits(reading))
            yield Hypothesis("misread", gives, f"{slip} {work.name(at)}", reading, digits)
    changed = [pair for pair in zip(smoothed, work.digits, strict=True) if pair[0] != pair[1]]
    if len(changed) > 1:
        values = [sign * from_digits(digits) for sign, digits in zip(work.signs, smoothed, strict=True)]
        yield Hypothesis(
            "misread", work.combined(values), "every odd digit is read like its run", *changed[0]
        )


def carries(terms: Sequence[int]) -> dict[tuple[int, int], str]:
    """Where adding the terms in turn takes a carry or a borrow: (column from 0, error if it is dropped)."""
    found, total = {}, terms[0]
    for term in terms[1:]:
        large, small = sorted((abs(total), abs(term)), reverse=True)
        is_borrow, sign = total * term < 0, 1 if total + term >= 0 else -1
        taken = False
        for column, (upper, lower) in enumerate(_columns(large, small), 1):
            taken = upper - taken < lower if is_borrow else upper + lower + taken > 9
            if taken:
                found[column, sign if is_borrow else -sign] = "borrow from" if is_borrow else "carry into"
        total += term
    return found


def _columns(one: int, other: int) -> list[tuple[int, int]]:
    pairs = zip_longest(to_text(one)[::-1], to_text(other)[::-1], fillvalue="0")
    return [(int(upper), int(lower)) for upper, lower in pairs]


def _carries(work: Calculation) -> Iterator[Hypothesis]:
    if work.is_product and (len(work.values) > 2 or work.places or work.truth <= 0):
        return
    terms = [part for _, part in _partials(*work.digits)] if work.is_product else work.scaled()
    where = " of the partial products' sum" if work.is_product else ""
    taken, step = carries(terms or [0]), unit(work.places)
    errors = {
        (column, error): f"the {noun} column {column + 1} from the right{where} is dropped"
        for (column, error), noun in sorted(taken.items())
    }
    if is_pair := len(terms) == 2 and not work.is_product:
        is_borrow, sign = terms[0] * terms[1] < 0, 1 if work.truth >= 0 else -1
        noun, dropped = ("borrow from", sign) if is_borrow else ("carry into", -sign)
        columns = _columns(*sorted(map(abs, terms), reverse=True))
        for column in range(1, len(columns)):
            if (column, dropped) not in taken:
                errors[column, -dropped] = f"a {noun} column {column + 1} from the right is invented"
    for (column, error), condition in errors.items():
        yield Hypothesis("carry", work.truth + error * 10**column * step, condition)
    if not is_pair:
        return
    for one, other in combinations(sorted(errors) if len(errors) <= _MOST_PAIRED_COLUMNS else (), 2):
        error = sum(error * 10**column for column, error in (one, other))
        yield Hypothesis("carry", work.truth + error * step, f"{errors[one]} and {errors[other]}")
    alone = (abs(upper - lower) if is_borrow else (upper + lower) % 10 for upper, lower in reversed(columns))
    condition = "each column's smaller digit is taken from its larger" if is_borrow else "no carry is added"
    yield Hypothesis("carry", sign * from_digits("".join(map(str, alone))) * step, condition)


def _partials(first: str, second: str) -> list[tuple[str, int]]:
    factor = int(from_digits(first))
    return [
        (digit + "0" * place, factor * int(digit) * 10**place)
        for place, digit in enumerate(reversed(second))
        if digit != "0"
    ]


def _partial_products(work: Calculation) -> Iterator[Hypothesis]:
    sign = prod(work.signs)
    for at in (1, 0):
        for factor, part in _partials(work.digits[1 - at], work.digits[at]):
            position = len(work.digits[at]) - len(factor) + 1
            name = f"the partial product for the {factor[0]} (digit {position} of {work.name(at)})"
            for written, slip in (
                (0, "left out"),
                (part * 10, "shifted one place too far"),
                (Fraction(part, 10) if len(factor) > 1 else part, "shifted one place too few"),
            ):
                yield Hypothesis("partial-product", work.truth + sign * (written - part), f"{name} is {slip}")
