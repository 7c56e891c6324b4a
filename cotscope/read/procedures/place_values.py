"""A number set equal to its parts: `6 tens and 15 ones = 75`, or `26 = 2 tens + 6 ones`."""

from collections.abc import Iterator
from dataclasses import dataclass

from cotscope.read.procedures.cues import at, cues, skip, whole
from cotscope.read.procedures.places import PLACES
from cotscope.read.procedures.small_sums import find_result
from cotscope.read.tokens import Kind, Token

PART_CUES = cues("ten tens hundreds")

_JOINS = cues(", and + plus")


@dataclass(frozen=True, slots=True)
class PlaceValues:
    first: Token
    last: Token
    value: int
    number: Token


def read_place_values(tokens: list[Token]) -> Iterator[PlaceValues]:
    end = 0
    for start in [index - 1 for index, token in enumerate(tokens) if token.text in PART_CUES]:
        if start < end or at(tokens, start - 1).text in _JOINS or at(tokens, start - 1).kind is Kind.OPERATOR:
            continue
        powers, value, end = _parts(tokens, start)
        if len(powers) > 1 and (number := _equated(tokens, start, end)):
            yield PlaceValues(tokens[start], tokens[end - 1], value, number)


def _parts(tokens: list[Token], index: int) -> tuple[set[int], int, int]:
    powers, value, end = set(), 0, index
    while (count := whole(at(tokens, index))) is not None and PLACES.get(at(tokens, index + 1).text, -1) >= 0:
        power = PLACES[tokens[index + 1].text]
        powers.add(power)
        value, end = value + count * 10**power, index + 2
        index = skip(tokens, end, _JOINS, 2)
    return powers, value, end


def _equated(tokens: list[Token], start: int, end: int) -> Token | None:
    """A lone number on either side."""
    if (after := find_result(tokens, end)) is not None:
        following = at(tokens, after + 1)
        counts = following.kind is Kind.WORD and following.text.endswith("s")
        return (
            None if following.kind is Kind.OPERATOR or following.text in PLACES or counts else tokens[after]
        )
    opens_line = at(tokens, start - 3).kind in (Kind.NEWLINE, Kind.BULLET)
    closes = at(tokens, end).text in ("\n", ".")
    stated = opens_line and closes and at(tokens, start - 1).text == "=" and whole(at(tokens, start - 2))
    return tokens[start - 2] if stated else None
