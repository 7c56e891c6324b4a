"""The values in a call's JSON, each with its place in the text, even where the JSON is cut or malformed."""

import json
import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass

from cotscope.trace import Span

_VALUE = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*+)(?:\1(\s*:)?|\\?\Z)|(-?[0-9][0-9.eE+-]*+)""", re.DOTALL)
_ESCAPE = re.compile(r'\\ud[89ab]..\\ud[c-f]..|\\u[0-9a-f]{4}|\\["\\/bfnrt]', re.IGNORECASE)
_EXACT_IN_FLOAT = 2**53
_FLOAT_DIGITS = 17
_LARGEST_FLOAT_DIGITS = 308


@dataclass(frozen=True, slots=True, eq=False)
class Argument:
    name: str
    span: Span
    text: str
    """With its escapes decoded."""
    bare: bool = False
    """A JSON number, not a string."""
    escapes: tuple[tuple[int, int], ...] = ()
    """Where each escape's character is in `text`, and how much longer the source is by its end."""

    def part(self, start: int, end: int) -> Span:
        """Where `text[start:end]` is written."""
        return Span(self.span.message, self.span.field, self._written_at(start), self._written_at(end))

    def _written_at(self, at: int) -> int:
        passed = bisect_left(self.escapes, (at, 0))
        return self.span.start + at + (self.escapes[passed - 1][1] if passed else 0)

    @property
    def could_be_float(self) -> bool:
        """Whether this is what a float64 might have made of another number."""
        digits = self.text.lstrip("-")
        if not (self.bare and digits.isdigit()):
            return self.bare and ("e" in digits.lower() or len(digits) >= _FLOAT_DIGITS - 1)
        if len(digits) > _LARGEST_FLOAT_DIGITS or int(digits) < _EXACT_IN_FLOAT:
            return False
        return len(digits.rstrip("0")) <= _FLOAT_DIGITS or int(float(digits)) == int(digits)


def read_arguments(text: str, span: Span) -> tuple[Argument, ...]:
    """Of `text`, the field that `span` points into. What is not JSON is one nameless value."""
    if not text[span.start : span.end].lstrip().startswith(("{", "[", '"')):
        return (Argument("", span, text[span.start : span.end]),)
    arguments, name = [], ""
    for match in _VALUE.finditer(text, span.start, span.end):
        group = 4 if match[4] else 2
        if match[3]:
            name = match[2]
        else:
            decoded, escapes = _decode(match[group])
            place = Span(span.message, span.field, *match.span(group))
            arguments.append(Argument(name, place, decoded, group == 4, escapes))
    return tuple(arguments)


def _decode(text: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    escapes: list[tuple[int, int]] = []

    def character(escape: re.Match[str]) -> str:
        decoded = escape[0]
        with suppress(ValueError):
            decoded = json.loads(f'"{decoded}"')
        saved = escapes[-1][1] if escapes else 0
        escapes.append((escape.start() - saved, saved + len(escape[0]) - len(decoded)))
        return decoded

    return _ESCAPE.sub(character, text), tuple(escapes)
