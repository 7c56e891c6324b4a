"""Long division, followed by its numbers alone: each dividend is the last remainder and one more digit."""

from collections.abc import Sequence

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, significant
from cotscope.diagnosis.seam import Fault
from cotscope.exact import to_text
from cotscope.read.tokens import Kind, Passage, Token

_MOST_DIVISORS = 6
_LONGEST_DIVISOR = 12
_LONGEST_STEP = 24
"""In numbers written."""
_FEWEST_TRUE_STEPS = 2


def check_long_divisions(ledger: Ledger, passages: Sequence[Passage]) -> None:
    divisors = _divisors(ledger)
    for passage in passages if divisors else ():
        numbers = [
            token
            for token in passage.tokens
            if token.kind is Kind.NUMBER and token.text.isdigit() and token.value
        ]
        values = [int(token.value or 0) for token in numbers]
        walks = [(divisor, *_walk(values, divisor)) for divisor in divisors]
        # The model may have reduced the fraction, so a step that is true of any divisor stands.
        true = set().union(*(steps for _, steps, _ in walks))
        for divisor, _, breaks in walks:
            for at, place in breaks:
                if true.isdisjoint(range(at, place)):
                    _accuse(ledger, passage, *_slip(numbers, values, at, place, divisor))


def _divisors(ledger: Ledger) -> list[int]:
    """As whole numbers, at each scale that clearing the decimal points may give them."""
    found: dict[str, None] = {}
    for value in ledger.values:
        node = value.node
        if node and node.form == "product" and "/" in node.signs:
            for sign, part in zip(node.signs, node.parts, strict=True):
                if sign == "/" and part.value:
                    found[significant(to_text(magnitude(part.value)))] = None
    digits = [each for each in found if each.isdigit() and 1 < len(each) <= _LONGEST_DIVISOR]
    return [int(each) * scale for each in digits[:_MOST_DIVISORS] for scale in (1, 10, 100)]


def _walk(values: list[int], divisor: int) -> tuple[set[int], list[tuple[int, int]]]:
    """The places of the dividends that are rightly divided, and of each other with its false remainder."""
    true: set[int] = set()
    breaks = []
    at = run = 0
    while at < len(values):
        dividend = values[at]
        is_dividend = 10 <= dividend < 10 * divisor
        if is_dividend and (following := _brought_down(values, at, dividend % divisor)):
            true.add(at)
            at, run = following, run + (dividend > divisor)
        elif is_dividend and run >= _FEWEST_TRUE_STEPS and (found := _false_remainder(values, at, divisor)):
            breaks.append((at, found[0]))
            at = found[1]
        else:
            at, run = at + 1, 0
    return true, breaks


def _brought_down(values: list[int], at: int, remainder: int) -> int | None:
    """Where the next dividend stands. Unless its last digit is 0, the remainder must be written too."""
    for to in range(at + 1, min(len(values), at + _LONGEST_STEP)):
        if values[to] // 10 == remainder > 0 and (values[to] % 10 == 0 or remainder in values[at:to]):
            return to
    return None


def _false_remainder(values: list[int], at: int, divisor: int) -> tuple[int, int] | None:
    """The places of another remainder and of the dividend made of it, if the division goes on from there."""
    dividend = values[at]
    for place in range(at + 1, min(len(values), at + _LONGEST_STEP // 2)):
        value = values[place]
        if value == dividend % divisor or dividend < divisor:
            return None
        is_remainder = 9 < value < divisor and value not in values[max(0, at - 3) : at + 1]
        following = _brought_down(values, place, value) if is_remainder else None
        if following and following - place < _LONGEST_STEP // 3:
            left = values[following] % divisor
            ahead = values[following + 1 : following + _LONGEST_STEP // 2]
            if left in ahead or 10 * left in ahead:
                return place, following
    return None


def _slip(
    numbers: list[Token], values: list[int], at: int, place: int, divisor: int
) -> tuple[Token, int, str]:
    """The remainder, unless it follows rightly from a false multiple."""
    dividend, remainder = values[at], values[place]
    if dividend - remainder in values[at + 1 : place]:
        token = numbers[values.index(dividend - remainder, at + 1)]
        digit = min(range(1, 10), key=lambda digit: abs(digit * divisor - (dividend - remainder)))
        return token, digit * divisor, f"{digit} × {divisor} is {digit * divisor}, not {token.text}"
    due = dividend % divisor
    return (
        numbers[place],
        due,
        f"{dividend} divided by {divisor} leaves {due}, not {quoted(numbers[place].text)}",
    )


def _accuse(ledger: Ledger, passage: Passage, token: Token, due: int, sentence: str) -> None:
    span = passage.span(token)
    same = ledger.by_size.get(token.value or 0, ())
    if any(value.tainted and value.span.start <= span.start for value in same) or any(
        fault.span.overlaps(span) for fault in ledger.report.faults
    ):
        return
    value = next((value for value in same if value.span == span), Value("loose", span, 0))
    value.pinned = due
    ledger.accuse(value, Fault("arithmetic", span, f"in the long division, {sentence}", token.text, str(due)))
    if value.index >= 0:
        ledger.replay(value)
