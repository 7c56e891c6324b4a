"""Strings of digits however they are spaced: `10110`, `1 0 1 1 0`, `1011 0110`, `1, 0, 1`."""

import re
from dataclasses import dataclass
from itertools import pairwise

from cotscope.read.procedures.cues import at, whole
from cotscope.read.procedures.places import COLUMN_NOUNS
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.trace import Span

_GROUP = r"[0-9]++(?!\.[0-9]|x[0-9A-Fa-f]|(?:st|nd|rd|th)\b)"
_GAP = r"\*{0,2}(?:,? {1,2}|_(?=[0-9]{3})|[,\u2009\u202f\u00a0]|\\[, ]| ?[|&] ?|-)\*{0,2}"
_STRING = re.compile(rf"(?:(?<=\b0b)|(?<![0-9A-Za-z.^])){_GROUP}(?:{_GAP}{_GROUP})*+")
_ELLIPSIS = re.compile(r"[ ,]{0,2}(?:\.\.\.|…|\\[lc]?dots)")
_MARKS_WITHIN = 400
_FEWEST_LISTED = 4
_DIGITS = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class DigitString:
    groups: tuple[str, ...]
    span: Span
    trails_off: bool
    """An ellipsis follows."""

    @property
    def digits(self) -> str:
        return "".join(self.groups)

    @property
    def spelt(self) -> bool:
        """Written one digit at a time."""
        return len(self.groups) > 1 and all(len(group) == 1 for group in self.groups)


def read_digit_strings(
    passage: Passage, start: int | None = None, end: int | None = None
) -> list[DigitString]:
    if not passage.tokens:
        return []
    start = passage.tokens[0].start if start is None else start
    end = passage.tokens[-1].end if end is None else end
    return [
        DigitString(
            tuple(_DIGITS.findall(match[0])),
            Span(passage.message, passage.field, *match.span()),
            bool(_ELLIPSIS.match(passage.text, match.end())),
        )
        for match in _STRING.finditer(passage.text, start, end)
    ]


def read_marks(passage: Passage, end: int, count: int) -> Span | None:
    """A list of so many ones, or of so many positions in order, shortly before an offset."""
    for string in read_digit_strings(passage, max(passage.tokens[0].start, end - _MARKS_WITHIN), end):
        if len(string.groups) == count > 2:
            rises = {int(second) - int(first) for first, second in pairwise(string.groups)}
            if set(string.groups) == {"1"} or min(rises) > 0 or max(rises) < 0:
                return string.span
    return None


def read_numbered_digits(passage: Passage) -> list[list[tuple[int, Token]]]:
    """Runs of lines such as `3. 7` or `Position 3: 7`, in order, each as its number and its digit."""
    listings: list[list[tuple[int, Token]]] = [[]]
    for line in passage.lines:
        found = _numbered_digit(line)
        if listings[-1] and not (found and abs(found[0] - listings[-1][-1][0]) == 1):
            listings.append([])
        if found:
            listings[-1].append(found)
    return [listing for listing in listings if len(listing) >= _FEWEST_LISTED]


def _numbered_digit(line: list[Token]) -> tuple[int, Token] | None:
    words = [token for token in line[:6] if token.text not in COLUMN_NOUNS and token.text not in ":-|→=*"]
    number, digit = at(words, 0), at(words, 1)
    if whole(digit) is None or len(digit.text) > 1 or len(line) > 6 or len(words) > 2:
        return None
    numbered = (
        number.kind in (Kind.NUMBER, Kind.BULLET, Kind.ORDINAL) and line[1] is not digit
    ) or number.kind is Kind.BULLET
    return (number.value, digit) if numbered and isinstance(number.value, int) else None
