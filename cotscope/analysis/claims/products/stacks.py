"""What the rows of a stack are meant to make: a sum, a difference, or a long multiplication."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise, zip_longest
from math import prod

from cotscope.align import is_near
from cotscope.analysis.claims.asked import is_by_other_rules
from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.claims.products.rows import Row, read_stacks
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.numbers import is_rounding, magnitude, places_of, significant
from cotscope.exact import Exact, from_digits, simplest, to_text

_LONGEST_MULTIPLIER = 500


@dataclass(frozen=True)
class Ruled:
    """Rows, and the number under their rule."""

    rows: list[Row]
    total: Row

    @cached_property
    def readings(self) -> list[Exact]:
        """What the rows may be meant to make, the likeliest first."""
        rows, product = self.rows, simplest(self.rows[-2].value * self.rows[-1].value)
        if rows[-1].sign == "*":
            # The point is often placed afterwards, and the first partial product may be all that is written.
            return [product, rows[-2].digits * rows[-1].digits, rows[-2].digits * (rows[-1].digits % 10)]
        skips = [0, 1, 2][: len(rows) - 1]
        is_carry_row = all(digit < str(min(len(rows) - 1, 9)) for digit in rows[0].text)
        skips[:0] = [1] if len(rows) > 2 and is_carry_row and rows[-1].sign and not rows[1].sign else []
        found = [simplest(sum(row.signed for row in rows[skipped:])) for skipped in skips]
        if not any(row.sign for row in rows):
            found += (rows[0].value - sum(row.value for row in rows[1:]), product)
        for order in (rows, rows[::-1]) if len(rows) <= _LONGEST_MULTIPLIER else ():
            found.append(sum(row.value * 10**place for place, row in enumerate(order)))
        # The last columns alone, with their carry.
        found.append(sum(row.value % 10 ** max(1, len(self.total.text) - 1) for row in rows))
        if all(not row.text.strip("01") for row in rows):
            bits = sum(int(row.text, 2) * (-1 if row.sign == "-" else 1) for row in rows)
            found.append(from_digits(f"{abs(bits):b}"))
        return found

    @cached_property
    def holds(self) -> bool | None:
        total, due = self.total, self.readings[0]
        if any(is_rounding(total.value, places_of(total.text), magnitude(each)) for each in self.readings):
            return True
        # With no sign, only a total that is nearly right says that the rows were to be added.
        is_meant = any(row.sign for row in self.rows) or any(
            20 * magnitude(total.value - each) < each or is_near(to_text(each), total.text)
            for each in self.readings
        )
        # A shorter row is one column's work, and single digits are a sketch of a carry.
        written, correct = (len(to_text(int(magnitude(value)))) for value in (total.value, due))
        is_whole = abs(written - correct) <= 1 + correct // 6 and not to_text(due).endswith(total.text)
        is_sketch = len(total.text) == 1 or len(self.rows[-1].text + self.rows[0].text) < 4
        return False if is_meant and is_whole and not (is_sketch or self._is_long_division) else None

    @property
    def _is_long_division(self) -> bool:
        """The next digits are brought down beside a difference, or the lower row stands further left."""
        rows, total = self.rows, self.total.text.lstrip("0")
        if len(rows) != 2 or rows[1].sign not in ("", "-") or "." in rows[0].text + rows[1].text:
            return False
        top = rows[0].text
        for size in (len(rows[1].text), len(rows[1].text) + 1):
            left = from_digits(top[:size]) - rows[1].value
            stem = to_text(left).lstrip("0")
            rest = total.removeprefix(stem)
            is_brought_down = top[size:].startswith(rest) if top[size:] else len(rest) == 1
            if left >= 0 and rest and total.startswith(stem) and is_brought_down:
                return True
        return False


@dataclass(frozen=True, slots=True)
class Partial:
    row: Row
    factor: int
    digit: int
    shift: int

    @property
    def holds(self) -> bool:
        """With or without its shift."""
        return significant(self.row.text) == significant(to_text(self.factor * self.digit))

    @property
    def is_as_noted(self) -> bool:
        named = {significant(to_text(each)) for each in self.row.noted}
        return named == {significant(to_text(self.factor)), str(self.digit)}

    @property
    def due(self) -> int:
        return int(self.factor * self.digit * 10**self.shift)


@dataclass(frozen=True)
class LongMultiplication:
    factors: tuple[Row, Row]
    rows: list[Row]
    total: Row | None

    @property
    def truth(self) -> int:
        return self.factors[0].digits * self.factors[1].digits

    def plans(self) -> Iterator[list[tuple[int, int, int]]]:
        """A factor, digit and shift for each digit of either factor, in either order, zeros or not."""
        for factor, multiplier in (self.factors, self.factors[::-1]):
            digits = to_text(multiplier.digits)[::-1]
            parts = [(factor.digits, int(digit), shift) for shift, digit in enumerate(digits)]
            for kept in (parts, [part for part in parts if part[1]]):
                yield from (kept, kept[::-1])

    @cached_property
    def partials(self) -> list[Partial]:
        """Empty where the rows are not one for each digit."""
        plans = (plan for plan in self.plans() if len(plan) == len(self.rows))
        readings = [
            [Partial(row, *part) for row, part in zip(self.rows, plan, strict=True)] for plan in plans
        ]
        best = max(
            readings, key=lambda partials: sum(each.holds + each.is_as_noted for each in partials), default=[]
        )
        is_meant = (
            any(each.holds for each in best)
            or self.rows[0].noted
            or len(self.rows) == len(self.factors[1].text)
        )
        return best if is_meant else []

    @property
    def is_shifted_by_layout(self) -> bool:
        return bool(self.partials) and all(each.row.digits < each.factor * 10 for each in self.partials)

    def added(self, values: Sequence[Exact]) -> Exact:
        """What the rows make as they stand."""
        if self.is_shifted_by_layout and not (
            self.total and self.total.digits == sum(row.digits for row in self.rows)
        ):
            return simplest(
                sum(value * 10**each.shift for value, each in zip(values, self.partials, strict=True))
            )
        return sum(values)

    @property
    def made(self) -> Exact:
        return self.added([row.digits for row in self.rows])


@fact
def stacks(facts: Facts) -> list[Ruled | LongMultiplication]:
    found: list[Ruled | LongMultiplication] = []
    for tiers in (tiers for passage in facts.passages for tiers in read_stacks(passage)):
        top = tiers[0]
        is_product = top[-1].sign == "*" or (
            facts.question.family == "multiply" and len(top) == 2 and not top[1].sign
        )
        # The partial products may be added one at a time, under several rules.
        in_stages = len(tiers) > 3 and len(tiers[2]) > 1
        if not is_product or len(tiers[1]) == 1 or in_stages:
            # Below a rule, a second row with a sign opens the next sum; one without is a partial sum.
            pairs = ((rows, below) for rows, below in pairwise(tiers) if len(below) == 1 or below[1].sign)
            found += (
                Ruled(rows, below[0])
                for rows, below in pairs
                if len(rows) > 1 and not (in_stages and rows is top)
            )
        elif len(top[-2].text + top[-1].text) <= 2 * _LONGEST_MULTIPLIER:
            found.append(LongMultiplication((top[-2], top[-1]), tiers[1], tiers[2][0] if tiers[2:] else None))
    return [] if found and is_by_other_rules(facts) else _finished(found)


def _finished(found: list[Ruled | LongMultiplication]) -> list[Ruled | LongMultiplication]:
    """A sum may be drawn again for each column, with its total a digit longer. Only the last can be whole."""
    kept: list[Ruled | LongMultiplication] = []
    for _, same in groupby(found, lambda stack: [row.text for row in stack.rows]):
        drawings = list(same)
        totals = [each.total.text for each in drawings if isinstance(each, Ruled)]
        width = max(len(row.text) for row in drawings[0].rows)
        is_built_up = len(set(totals)) > 1 and len(totals[0]) < width
        whole = totals[-1] if is_built_up and len(totals[-1]) >= width else None
        kept += (each for each in drawings if not is_built_up or (each.total and each.total.text == whole))
    return kept


@reader
def read(facts: Facts) -> Iterator[Claim]:
    for stack in stacks(facts):
        if isinstance(stack, LongMultiplication):
            yield from _long_multiplication(stack)
        elif stack.holds is not None:
            yield _ruled(stack)


def _ruled(stack: Ruled) -> Claim:
    rows, is_product = stack.rows, stack.rows[-1].sign == "*"

    def compute(values: Sequence[Exact]) -> Exact:
        signed = (-value if row.sign == "-" else value for row, value in zip(rows, values, strict=True))
        return prod(values) if is_product else sum(signed)

    is_plain = compute([row.value for row in rows]) == (
        stack.total.signed if stack.holds else stack.readings[0]
    )
    operands, total = (
        tuple(Term(row.span, row.value) for row in rows),
        Term(stack.total.span, stack.total.signed),
    )
    return Claim(total.span, total, operands, compute if is_plain else None, holds=stack.holds)


def _long_multiplication(stack: LongMultiplication) -> Iterator[Claim]:
    factors = tuple(Term(row.span, row.value) for row in stack.factors)
    verdicts: list[bool | None] = [each.holds for each in stack.partials]
    rows = tuple(
        Claim(row.span, Term(row.span, row.value), factors, holds=holds)
        for row, holds in zip_longest(stack.rows, verdicts)
    )
    yield from rows
    if total := stack.total:
        holds = total.digits in (stack.truth, stack.made)
        is_whole = not any("." in row.text for row in (*stack.rows, total))
        yield Claim(
            total.span, Term(total.span, total.value), rows, stack.added if is_whole else None, holds=holds
        )
