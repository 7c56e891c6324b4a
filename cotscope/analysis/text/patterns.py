"""Wordings as patterns over tokens, so that no pattern has to know Markdown, LaTeX or spacing."""

import re
from bisect import bisect_left
from itertools import accumulate

from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.trace import Span

ANY = r"[^\x20]+"
WHOLE = "[0-9]{1,100}"
OPERATOR = r"[-+*/^%]"
_GROUPING = re.compile(r"\(\?(?:[:=!]|P<\w+>)|\)[?*+{},0-9]*|\|")

Match = re.Match[str]


def pattern(source: str) -> re.Pattern[str]:
    """Each word of the source is a regex for one whole token, except the brackets and bars that group them.

    `write|put (?: down|the )* (?P<digit> [0-9] )` matches `Write down the **7**`. A list marker is `•`.
    """
    parts = (part if _GROUPING.fullmatch(part) else f" (?:{part})(?![^ ])" for part in source.split())
    return re.compile("".join(parts))


class Words:
    """Tokens as one string for patterns to match, with a space before each."""

    def __init__(self, passage: Passage, tokens: list[Token] | None = None) -> None:
        self.passage, self.tokens = passage, passage.tokens if tokens is None else tokens
        # A `+` that opens a line is more often the sign of a row than a list marker.
        self.spelt = [
            "•" if each.kind is Kind.BULLET and each.text != "+" else each.text for each in self.tokens
        ]
        self.text = " ".join(("", *self.spelt))
        self.offsets = [0, *accumulate(len(word) + 1 for word in self.spelt)]

    def index(self, offset: int) -> int:
        """Of the token that begins at an offset in `text`."""
        return bisect_left(self.offsets, offset)

    def offset(self, place: int) -> int:
        """In `text`, of the first token at or after a place in the passage."""
        return self.offsets[bisect_left(self.tokens, place, key=lambda token: token.start)]

    def after(self, offset: int, most: int) -> int:
        """The offset that lies so many tokens further on."""
        return self.offsets[min(self.index(offset) + most, len(self.tokens))]

    def first(self, match: Match, group: int | str = 0) -> Token:
        return self.tokens[self.index(match.start(group))]

    def matched(self, match: Match, group: int | str = 0) -> list[Token]:
        return self.tokens[self.index(match.start(group)) : self.index(match.end(group))]

    def before(self, offset: int, most: int) -> list[str]:
        """The few tokens before an offset, the nearest first. The text is taken to follow a line break."""
        index = self.index(offset)
        return [*reversed(self.spelt[max(0, index - most) : index]), "\n"]

    def span(self, match: Match, group: int | str = 0) -> Span:
        return self.passage.span(self.first(match, group), self.tokens[self.index(match.end(group)) - 1])
