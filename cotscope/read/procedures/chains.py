"""A number brought down step by step, however that is set out: in prose, with arrows or in a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from cotscope.read.procedures.cues import whole
from cotscope.read.tokens import Kind, Token

_LONGEST_LINE = 30


@dataclass(frozen=True, slots=True)
class Method:
    step: Callable[[int], int]
    is_slip: Callable[[int, int], bool]
    """Given a number, whether another could be a faulty step from it."""
    is_miscopy: Callable[[int, int], bool]
    reach: int
    """How many other numbers may stand between one link and the next."""


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    number: int
    written: int
    token: Token
    following: list[Token]
    """The number that follows on the same line."""
    beside: list[Token]
    """The other figures on the line that takes up the number, unless it holds several steps."""


def read_chains(tokens: list[Token], number: int, method: Method) -> Iterator[list[Link]]:
    """Each chain that starts from the number. A wrong link belongs to it only if two more follow from it."""
    reader, place = _Reader(tokens, method), 0
    while place < len(reader.values):
        chain: list[Link] = []
        while (chain or reader.values[place] == number) and (ahead := reader.next(place)) is not None:
            chain.append(reader.link(place, ahead))
            place = ahead
        if len(chain) > 3:
            yield chain
        place += 1


class _Reader:
    def __init__(self, tokens: list[Token], method: Method) -> None:
        self.tokens = tokens
        self.method = method
        self.indexes = [index for index, token in enumerate(tokens) if whole(token) is not None]
        self.values = [whole(tokens[index]) or 0 for index in self.indexes]

    def ahead(self, place: int) -> range:
        return range(place + 1, min(place + 1 + self.method.reach, len(self.values)))

    def sound(self, place: int | None) -> int | None:
        if place is None or self.values[place] < 2:
            return None
        due = self.method.step(self.values[place])
        return next((each for each in self.ahead(place) if self.values[each] == due), None)

    def next(self, place: int) -> int | None:
        if (found := self.sound(place)) is not None:
            return found
        slips = (each for each in self.ahead(place) if self.is_astray(place, each))
        return next((each for each in slips if self.sound(self.sound(each)) is not None), None)

    def is_astray(self, place: int, ahead: int) -> bool:
        pair = self.values[place], self.values[ahead]
        return self.method.is_slip(*pair) or self.method.is_miscopy(*pair)

    def link(self, place: int, ahead: int) -> Link:
        tokens, index = self.tokens, self.indexes[ahead]
        following = [
            tokens[each]
            for each in self.indexes[ahead + 1 : ahead + 2]
            if tokens[each].line == tokens[index].line
        ]
        taken_up = max(each for each in range(place, ahead) if self.values[each] == self.values[place])
        beside = self.beside(self.indexes[taken_up], index)
        return Link(self.values[place], self.values[ahead], tokens[index], following, beside)

    def beside(self, start: int, result: int) -> list[Token]:
        line = list(
            takewhile(
                lambda token: token.kind is not Kind.NEWLINE, self.tokens[start + 1 : start + _LONGEST_LINE]
            )
        )
        if len(line) + 1 == _LONGEST_LINE:
            return []
        return [token for token in line if token.value is not None and token is not self.tokens[result]]
