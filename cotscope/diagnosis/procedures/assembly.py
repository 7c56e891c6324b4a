"""The number that a pass of column work is joined into, and the partial results on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.procedures.layouts import Layout
from cotscope.exact import MAX_DIGITS, from_digits, simplest, to_text
from cotscope.read.procedures.cues import at, cues, lead_in
from cotscope.read.procedures.digit_strings import DigitString, read_digit_strings
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.trace import Span

_JOINING = cues("together combine combined combining assemble assembling concatenate concatenating reading")
_CONCLUDING = _JOINING | cues(
    "result answer sum total difference product get gives so therefore thus have final"
)
_NO_RESULT = cues("base than about approximately roughly around ≈ ≠ not step")


@dataclass(frozen=True, slots=True)
class Assembled:
    value: int
    """In units of the layout's last column."""
    text: str
    span: Span


def unscaled(value: int, layout: Layout) -> str:
    return to_text(simplest(Fraction(value, 10**layout.scale)))


def find_assembled(passage: Passage, start: int, end: int, layout: Layout, written: int) -> Assembled | None:
    """The first number between two token indexes that is offered as the whole result."""
    tokens = passage.tokens
    likely = {to_text(written), to_text(layout.truth)}
    index = start
    while index < end:
        token, after = tokens[index], index + 1
        if token.kind is Kind.NUMBER and token.value is not None:
            digits, after = _spelt(tokens, index, end)
            span = passage.span(token, tokens[after - 1])
            if after > index + 1:
                # A list of digits may run either way, and may leave out the last carry.
                whole = layout.width == 1 and len(digits) >= min(map(len, likely)) and len(digits) > 2
                whole = whole and not digits.endswith(layout.rows)
                if (
                    whole
                    and _is_offered(tokens, index, after)
                    and not any(digits[::-1] in each for each in likely)
                ):
                    return Assembled(int(from_digits(digits)), digits, span)
            elif (value := _in_units(token, layout, likely)) is not None and _is_result(
                tokens, index, value, layout, likely
            ):
                return Assembled(value, token.text, span)
        index = after
    return None


def _spelt(tokens: list[Token], index: int, end: int) -> tuple[str, int]:
    """Single digits in a row, such as `1 5 2` or `9, 0, 9`."""
    digits, after = [tokens[index].text], index + 1
    while len(digits[-1]) == 1 and len(digits) < MAX_DIGITS:
        ahead = after + (at(tokens, after).text == ",")
        if ahead >= end or tokens[ahead].kind is not Kind.NUMBER or len(tokens[ahead].text) > 1:
            break
        digits.append(tokens[ahead].text)
        after = ahead + 1
    return "".join(digits), after


def _in_units(token: Token, layout: Layout, likely: set[str]) -> int | None:
    if layout.operator == "*":
        # A partial product is often written with its shift.
        digits = token.text.replace(".", "").lstrip("0")
        if not digits.isdigit():
            return None
        shifted = next((each for each in likely if digits.rstrip("0") == each.rstrip("0")), None)
        return int(from_digits(shifted or digits[: max(len(digits.rstrip("0")), max(map(len, likely)))]))
    value = (token.value or 0) * 10**layout.scale
    return int(value) if value.denominator == 1 else None


def _is_result(tokens: list[Token], index: int, value: int, layout: Layout, likely: set[str]) -> bool:
    digits = to_text(value)
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    is_term = Kind.OPERATOR in (before.kind, after.kind)
    lead = lead_in(tokens, index, 24)
    if digits in likely:
        return not (is_term and any(token.text in _JOINING for token in lead))
    size = len(to_text(layout.truth))
    if value in layout.values or abs(len(digits) - size) > 1 + size // 6 or len(digits) < 2:
        return False
    if tokens[index].boxed:
        return True
    if any(digits in each or digits == each[::-1].lstrip("0") for each in likely):
        return False
    if size >= 8 and not any(is_near(each, digits) for each in likely):
        return False
    if is_term or (after.kind is Kind.WORD and size < 4):
        return False
    if any(token.text in _NO_RESULT for token in lead[-2:]):
        return False
    if before.text == "=" and any(token.kind is Kind.OPERATOR for token in lead):
        return any(token.text in _JOINING or token.text.replace(".", "") in layout.rows for token in lead)
    return _is_offered(tokens, index, index + 1)


def _is_offered(tokens: list[Token], index: int, after: int) -> bool:
    alone = at(tokens, index - 1).kind is Kind.NEWLINE and at(tokens, after).text in ("\n", ".")
    return alone or any(token.text in _CONCLUDING for token in lead_in(tokens, index))


def read_so_far(passage: Passage, start: int, end: int) -> Iterator[DigitString]:
    """The digits after `so far`, between two token indexes."""
    tokens = passage.tokens
    for index in range(start, end):
        if tokens[index].text == "far":
            stop = next(
                (ahead for ahead in range(index, end) if tokens[ahead].text in ("\n", ".", "(")), end - 1
            )
            yield from read_digit_strings(passage, tokens[index].end, tokens[stop].start)[:1]
