"""Tokens, and the passage of a trace that they came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from cotscope.exact import Exact
from cotscope.trace import Span


@dataclass(frozen=True, eq=False)
class Kind:
    """Not an Enum, whose members take six times as long to reach in Python 3.11."""

    name: str

    NUMBER: ClassVar["Kind"]
    """Unsigned. `text` has no separators, and keeps leading and trailing zeros."""
    WORD: ClassVar["Kind"]
    """In lower case. A number word such as `twenty-one` has a value."""
    ORDINAL: ClassVar["Kind"]
    """`3rd` or `third`, with its value."""
    OPERATOR: ClassVar["Kind"]
    """`+ - * / ^ %`, however it was spelt."""
    RELATION: ClassVar["Kind"]
    """`= ≈ ≠ < > ≤ ≥ →`, however it was spelt."""
    OPEN: ClassVar["Kind"]
    CLOSE: ClassVar["Kind"]
    BULLET: ClassVar["Kind"]
    """A list marker that opens a line: `-`, `+`, `*`, `#`, or `1.` with its value. `-` may be a minus."""
    RULE: ClassVar["Kind"]
    """A drawn line, such as `-----` or `\\hline`."""
    SUBSCRIPT: ClassVar["Kind"]
    """`_2` or `₂`, with its value."""
    ELLIPSIS: ClassVar["Kind"]
    NOTE: ClassVar["Kind"]
    """`<<` or `>>`, around an inline calculator note."""
    TAG: ClassVar["Kind"]
    """Such as `<answer>`."""
    PUNCTUATION: ClassVar["Kind"]
    NEWLINE: ClassVar["Kind"]
    SYMBOL: ClassVar["Kind"]
    """Maths that is not read, such as `√`, `\\sum` or `0x1F`. Whatever touches it is left unchecked."""


for _name in Kind.__annotations__.keys() - {"name"}:
    setattr(Kind, _name, Kind(_name))


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    line: int
    value: Exact | None = None
    """None on a number of more than MAX_DIGITS digits."""
    boxed: bool = False
    bold: bool = False

    @property
    def places(self) -> int:
        """How many decimal places were written; negative for a literal such as `3.2e5`."""
        if self.kind is not Kind.NUMBER:
            return 0
        digits, _, exponent = self.text.partition("e")
        return len(digits.partition(".")[2]) - int(exponent or 0)


@dataclass(frozen=True)
class Passage:
    """A stretch of one field of one message. Token offsets index `text`, which is the whole field."""

    message: int
    field: str
    text: str
    tokens: list[Token]
    thinking: bool = False
    cut: bool = False
    """A limit ended the text, so its last number may be incomplete."""

    @cached_property
    def lines(self) -> list[list[Token]]:
        """The tokens of each line that has any, without the line breaks."""
        lines: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.kind is not Kind.NEWLINE:
                lines[-1].append(token)
            elif lines[-1]:
                lines.append([])
        return lines if lines[-1] else lines[:-1]

    @cached_property
    def words(self) -> frozenset[str]:
        """The text of every token, so that a reader can tell at once whether its cues are there."""
        return frozenset(token.text for token in self.tokens)

    @property
    def extent(self) -> tuple[int, int]:
        """Its range in `text`, with room for a brace that opens or closes it and is no token."""
        return (max(0, self.tokens[0].start - 8), self.tokens[-1].end + 8) if self.tokens else (0, 0)

    def is_cut_at(self, end: int) -> bool:
        """Whether a number that ends here may have lost its last digits to a limit."""
        return self.cut and not self.text[end : end + 4].strip(",. ")

    def span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.message, self.field, first.start, (last or first).end)

    def raw(self, token: Token) -> str:
        return self.text[token.start : token.end]
