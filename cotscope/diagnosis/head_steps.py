"""The steps that a model could have done in its head, from the numbers that it had just written."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, scaled_like, shown_like, significant, trailing_zeros
from cotscope.exact import Exact, simplest, to_text

_AT_HAND = 3
_NEARBY = 9
_MOST_BACK = 60
_MOST_FACTORS = 4


@dataclass(frozen=True, slots=True)
class HeadStep:
    due: Exact
    """Unsigned, since signs are often left to the words."""
    source: Value
    terms: tuple[Exact, ...] = ()
    sign: str = ""
    """Empty where the source itself is worth `due`."""
    at_hand: bool = True
    """Its numbers are the very last written. Such steps are few, so one seldom fits by chance."""

    @property
    def text(self) -> str:
        return f" {self.sign} ".join(quoted(shown_like(term)) for term in self.terms)


def head_steps(ledger: Ledger, stray: Value) -> Iterator[HeadStep]:
    """Those that could give a number of this one's size, the likeliest first."""
    size = magnitude(stray.written)
    recent = ledger.values[max(len(ledger.given), stray.index - _MOST_BACK) : stray.index][::-1]
    recent = [value for value in recent if value.role != "implied" and value.span != stray.span]
    expressions = [value for value in recent if value.role == "expression"]
    results = [value for value in recent if value.role == "result"]
    nearby = _distinct([source for value in recent[:_NEARBY] for source in _numbers_in(value)])
    nearby = _distinct([*nearby[:_NEARBY], *results[:_AT_HAND]])
    yield from _sums(nearby[:_AT_HAND], at_hand=True)
    for value in expressions:
        if _is_open(ledger, value, stray):
            yield HeadStep(magnitude(value.written), value)
    # A product that is being worked in pieces has the first claim, since its pieces come between.
    products = sorted(filter(_is_product, expressions), key=lambda value: not _is_open(ledger, value, stray))
    factors = _distinct([source for value in products for source in value.inputs])
    yield from _products(_distinct([*nearby[:1], *factors[:2]]), nearby[:_AT_HAND], size, at_hand=True)
    for value in (*results, *ledger.given[:_MOST_BACK]):
        yield HeadStep(magnitude(value.written), value)
    yield from _sums(nearby, at_hand=False)
    yield from _sums(ledger.given[:_NEARBY] if len(stray.digits) > 5 else [], at_hand=False)
    given = [value for value in ledger.given[:_MOST_FACTORS] if value.written]
    yield from _products(
        _distinct([*factors[:_MOST_FACTORS], *nearby[:_AT_HAND], *given]), nearby, size, False
    )


def is_stage(ledger: Ledger, size: Exact, index: int) -> bool:
    """On the way to a sum: a recent value, with only the leading part of another added or taken away."""
    recent = [
        source for value in ledger.values[max(0, index - _NEARBY) : index] for source in _numbers_in(value)
    ]
    for start in _distinct(recent):
        gap = magnitude(size - magnitude(start.written))
        zeros = trailing_zeros(to_text(gap)) if gap.denominator == 1 else 0
        if zeros > 1 and any(
            other is not start and 0 < magnitude(other.written) - gap < 10**zeros
            for other in (*recent, *ledger.given[:_MOST_FACTORS])
        ):
            return True
    return False


def is_piece(ledger: Ledger, stray: Value) -> bool:
    """A stretch of the digits of a number that is being worked with."""
    piece = significant(stray.digits)
    recent = ledger.values[max(0, stray.index - _MOST_BACK) : stray.index]
    return any(piece in value.digits.replace(".", "") for value in (*recent, *ledger.given[:_MOST_BACK]))


def _numbers_in(value: Value) -> list[Value]:
    return [value, *value.inputs[:_AT_HAND][::-1]] if value.role == "expression" else [value]


def _distinct(values: list[Value]) -> list[Value]:
    """The first of each size."""
    found: dict[Exact, Value] = {}
    for value in values:
        if value.written:
            found.setdefault(magnitude(value.written), value)
    return list(found.values())


def _is_open(ledger: Ledger, step: Value, stray: Value) -> bool:
    """Its result had not been written yet."""
    same = ledger.by_size.get(magnitude(step.written), ())[:_NEARBY]
    return not any(value.digits and value.index < stray.index for value in same)


def _is_product(value: Value) -> bool:
    return value.node is not None and value.node.form == "product" and len(value.inputs) == 2


def _sums(values: list[Value], at_hand: bool) -> Iterator[HeadStep]:
    for later, earlier in combinations(values, 2):
        a, b = magnitude(earlier.written), magnitude(later.written)
        yield HeadStep(a + b, later, (a, b), "+", at_hand)
        yield HeadStep(magnitude(a - b), later, (max(a, b), min(a, b)), "-", at_hand)
    if len(values) > 2:
        terms = tuple(magnitude(value.written) for value in values[2::-1])
        yield HeadStep(sum(terms), values[0], terms, "+", at_hand)


def _products(factors: list[Value], others: list[Value], size: Exact, at_hand: bool) -> Iterator[HeadStep]:
    """`For the 60, six times and then a zero`: the multiplier may be a word, and its place value unsaid."""
    multipliers = dict.fromkeys([*(magnitude(value.written) for value in others), *range(2, 10)])
    for factor in factors:
        a = magnitude(factor.written)
        for b in multipliers:
            due = simplest(scaled_like(a * b, size))
            yield HeadStep(due, factor, (a, simplest(Fraction(due) / a)), "×", at_hand)
