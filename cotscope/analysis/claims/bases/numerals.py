"""Numbers written in binary or hexadecimal, each with the decimal number that it is said to equal."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.digit_strings import read_digit_strings
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.patterns import ANY, WHOLE, Words, pattern
from cotscope.analysis.text.scanning import at, cues, lead_in
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.exact import from_digits
from cotscope.trace import Span

BASE_NAMES = {2: "binary", 16: "hexadecimal"}

_CUES = ("binary", "₂", "_2", "_{2}", "hex")
_MAY_BE_NUMERAL = re.compile(r"0x[0-9a-f]|[01]{4}(?![0-9]*+[2-9])")
_HEX = re.compile(r"\b0x([0-9a-fA-F]{2,1000})\b")
_EQUATED = pattern(
    rf"""(?P<number> {WHOLE} ) (?: 10 )? (?: \) )?
    (?: in|to|into|its|binary|hex|hexadecimal|decimal|form|representation )*+
    is|=|→|equals|gives|yields|becomes (?: is|written|as|:|\n|"|' )*+ (?! {ANY} )"""
)
_BINARY = cues("binary bin")
_PARTS = cues("step base by group byte bit position mod modulo xor plus minus times")
_WHOLE_FORMS = cues("representation form equivalent value expansion string digits binary")
"""As against `the low byte of` or `the complement of`."""
_LONGEST = 4_000


@dataclass(frozen=True, slots=True)
class Numeral:
    passage: Passage
    span: Span
    groups: tuple[str, ...]
    base: int
    lead: frozenset[str]
    """The words before it in its sentence."""
    decimal: Token | None
    """The number that it is said to equal."""
    named: bool
    """Its base is named beside it."""

    @property
    def digits(self) -> str:
        return "".join(self.groups)

    @property
    def value(self) -> int:
        return int(self.digits, self.base)

    def spell(self, number: int) -> str:
        return format(number, "b" if self.base == 2 else "X")

    @property
    def is_misconverted(self) -> bool:
        """`25 = 00100101` is true of a hexadecimal 25."""
        if self.decimal is None or self.decimal.text in (format(self.value, base) for base in "dxo"):
            return False
        return is_of_a_size(self.digits, self.spell(int(self.decimal.text)))


def is_of_a_size(written: str, correct: str) -> bool:
    return 2 * len(correct) <= 3 * len(written) and len(written.lstrip("0")) <= 2 * len(correct)


@fact
def numerals(facts: Facts) -> list[Numeral]:
    """In reading order."""
    is_asked = facts.question.family == "count-bits"
    return [numeral for each in facts.passages if is_asked or _is_cued(each) for numeral in _read(each)]


def _is_cued(passage: Passage) -> bool:
    return any(cue in passage.lowered for cue in _CUES) and bool(_MAY_BE_NUMERAL.search(passage.lowered))


def conversions(facts: Facts) -> Iterator[Numeral]:
    """Those that name their number and their base. A question about bits names the base for longer ones."""
    is_asked = facts.question.family == "count-bits"
    for each in numerals(facts):
        if each.decimal and (
            each.named or (is_asked and len(each.decimal.text) > 1 and len(each.digits) > 4)
        ):
            yield each


@reader
def read(facts: Facts) -> Iterator[Claim]:
    if facts.question.family == "count-bits":
        yield from (Claim(each.span) for each in numerals(facts) if len(each.digits) > 3)
        return
    for each in conversions(facts):
        is_right = each.decimal is not None and each.value == each.decimal.value
        written = Term(each.span, from_digits(each.digits) if each.base == 2 else each.digits)
        yield Claim(each.span, written, holds=is_right or (False if each.is_misconverted else None))


def _read(passage: Passage) -> Iterator[Numeral]:
    found = [
        (each.span, each.groups, 2)
        for each in read_digit_strings(passage)
        if 3 <= len(each.digits) <= _LONGEST and not each.digits.strip("01")
    ]
    for match in _HEX.finditer(passage.text, *passage.extent):
        found.append((Span(passage.message, passage.field, *match.span()), (match[1].upper(),), 16))
    words, tokens = Words(passage), passage.tokens
    for span, groups, base in sorted(found):
        index, stop = (
            bisect_right(tokens, place, key=lambda token: token.end) for place in (span.start, span.end)
        )
        lead, after = frozenset(token.text for token in lead_in(tokens, index)), at(tokens, stop)
        trailing = {token.text for token in tokens[stop : stop + 3] if after.text in ("(", "in")}
        is_marked = at(tokens, index).kind is Kind.SYMBOL or after.kind is Kind.SUBSCRIPT
        if after.kind is not Kind.SUBSCRIPT or after.value == base:
            decimal = None if after.kind is Kind.OPERATOR else _decimal_before(words, index)
            named = is_marked or not _BINARY.isdisjoint(lead | trailing)
            yield Numeral(passage, span, groups, base, lead, decimal, named)


def _decimal_before(words: Words, index: int) -> Token | None:
    """The number in `13 in binary is`, `the binary form of 13 is` or `13 =`, if it is no part of a sum."""
    match = _EQUATED.search(words.text, words.offsets[max(0, index - 12)], words.offsets[index])
    if match is None or not match["number"].strip(" 01"):
        return None
    before, earlier = (at(words.tokens, words.index(match.start()) - back) for back in (1, 2))
    is_part = before.text in _PARTS or (before.text == "of" and earlier.text not in _WHOLE_FORMS)
    is_in_sum = before.kind in (Kind.OPERATOR, Kind.NUMBER, Kind.SYMBOL, Kind.NOTE)
    return None if is_part or is_in_sum else words.first(match)
