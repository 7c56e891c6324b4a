"""A number set equal to its parts, as in `6 tens and 15 ones = 75`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.claims.columns.labels import power_of
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.patterns import OPERATOR, WHOLE, Words, pattern
from cotscope.trace import Span

_CUE = re.compile(r" (?:tens?|hundreds?)(?:,| and| \+| plus) ")
_PART = f"{WHOLE} (?:one|unit|ten|hundred|thousand)s?"
_PARTS = pattern(
    rf"""(?P<parts> {_PART} (?: (?: ,|and|\+|plus ){{1,2}} {_PART} )++ )
    (?: (?: ,|which )* =|is|equals|makes?|gives (?P<number> {WHOLE} )
    (?! {OPERATOR}|[a-z]+s|one|ten|hundred ) )?"""
)


class PlaceValues(NamedTuple):
    parts: Span
    value: int
    """What the parts make."""
    number: Term


@fact
def place_values(facts: Facts) -> list[PlaceValues]:
    found = []
    for words in (Words(each) for each in facts.passages if _CUE.search(each.lowered)):
        for match in _PARTS.finditer(words.text):
            parts = re.findall("([0-9]+) ([a-z]+)", match["parts"])
            is_whole = words.before(match.start(), 1)[0] not in ("+", "-", "*", "/", "and", "plus", "minus")
            if match["number"] and is_whole and len({power_of(place) for _, place in parts}) > 1:
                value = sum(int(count) * 10 ** power_of(place) for count, place in parts)
                number = Term(words.span(match, "number"), int(match["number"]))
                found.append(PlaceValues(words.span(match, "parts"), value, number))
    return found


@reader
def read(facts: Facts) -> Iterator[Claim]:
    for each in place_values(facts):
        yield Claim(each.number.span, each.number, holds=each.number.value == each.value)
