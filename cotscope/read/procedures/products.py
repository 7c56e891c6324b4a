"""A multiplication, and the products of its first factor with the parts of its second."""

from dataclasses import dataclass, field

from cotscope.exact import from_digits
from cotscope.read.procedures.cues import at, whole
from cotscope.read.procedures.small_sums import find_result, read_terms
from cotscope.read.tokens import Kind, Token

_MOST_OPEN = 8
"""How many multiplications may be under way at once."""
_LONGEST = 600


@dataclass(frozen=True, slots=True)
class Partial:
    multiplier: Token
    part: int
    result: Token
    holds: bool
    """The result is the product, perhaps with its shift."""
    announced: bool
    """The part was set out beforehand in a sum, which answers for it."""


@dataclass(slots=True)
class Multiplication:
    factor: int
    multiplier: int
    asked: bool
    partials: list[Partial] = field(default_factory=list)
    numbers: list[Token] = field(default_factory=list)
    """Every number from the first partial product on."""
    stated: Token | None = None
    """The result that the whole multiplication is given, after its partial products."""


def read_multiplications(tokens: list[Token], asked: tuple[str, ...]) -> list[Multiplication]:
    """Those with at least two partial products."""
    reader = _Reader(tokens)
    if len(asked) == 2 and all(number.isdigit() and len(number) <= _LONGEST for number in asked):
        reader.open(int(from_digits(asked[0])), int(from_digits(asked[1])), asked=True)
    for index, token in enumerate(tokens):
        if token.kind is Kind.NUMBER:
            reader.read(index)
    return [found for found in reader.found if len(found.partials) > 1]


class _Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.found: list[Multiplication] = []
        self.under_way: dict[int, Multiplication] = {}
        """By the factor that is kept whole."""
        self.addends: set[str] = set()

    def open(self, first: int, second: int, asked: bool = False) -> None:
        for factor, multiplier in ((first, second), (second, first)):
            self.under_way.pop(factor, None)
            self.under_way[factor] = Multiplication(factor, multiplier, asked)
            self.found.append(self.under_way[factor])
        while len(self.under_way) > _MOST_OPEN:
            del self.under_way[next(iter(self.under_way))]

    def read(self, index: int) -> None:
        tokens = self.tokens
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        if "+" in (before.text, after.text) and "*" not in (before.text, after.text):
            self.addends.add(token.text)
        if (
            after.text == "*"
            and before.kind is not Kind.OPERATOR
            and at(tokens, index + 3).kind is not Kind.OPERATOR
        ):
            self.product(token, at(tokens, index + 2), find_result(tokens, index + 3, 2 * _LONGEST))
        for multiplication in self.under_way.values():
            if multiplication.partials and whole(token, 2 * _LONGEST) is not None:
                multiplication.numbers.append(token)

    def product(self, left: Token, right: Token, result_at: int | None) -> None:
        first, second = whole(left, _LONGEST), whole(right, _LONGEST)
        if not first or not second:
            return
        result = None
        if result_at is not None and not _goes_on(self.tokens, result_at):
            result = self.tokens[result_at]
        for factor, part, token in ((first, second, right), (second, first, left)):
            if (known := self.under_way.get(factor)) is None:
                continue
            if part == known.multiplier and known.partials:
                known.stated = known.stated or result
            elif len(token.text.rstrip("0")) == 1 and result and not known.stated:
                holds = (whole(result, 2 * _LONGEST) or 1) % (factor * part) == 0 and _is_power_of_ten(
                    result, factor * part
                )
                known.partials.append(Partial(token, part, result, holds, token.text in self.addends))
        known = self.under_way.get(first) or self.under_way.get(second)
        nested = known is not None and known.multiplier in (first, second)
        if not nested and min(len(left.text.rstrip("0")), len(right.text.rstrip("0"))) > 1:
            self.open(first, second)


def _is_power_of_ten(result: Token, product: int) -> bool:
    return str((whole(result, 2 * _LONGEST) or 0) // product).rstrip("0") == "1"


def _goes_on(tokens: list[Token], index: int) -> bool:
    return at(tokens, index + 1).kind is Kind.OPERATOR or len(read_terms(tokens, index)[0]) > 1
