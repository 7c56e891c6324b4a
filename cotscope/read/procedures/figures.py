"""Every small number that could be a count, whatever the words around it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from cotscope.read.numerals import TIMES
from cotscope.read.procedures.counts import DENIALS, OTHER_THINGS, PLACING, QUOTES, amount
from cotscope.read.procedures.cues import at, closing, cues, skip, whole
from cotscope.read.tokens import Kind, Token

_PLACING = PLACING - {"at"} | cues("nibble byte chunk")
_TELLING = _PLACING | DENIALS | frozenset(TIMES)
_POINTING = cues("that this next last first other which each every")
_LISTING = cues(", and +")
_OPENING = cues("(")
_AFTER_BIT = cues("s ' bit bits")
_LONGEST_SUM = 600


@dataclass(frozen=True, slots=True)
class Figure:
    value: int
    token: Token
    index: int


def read_figures(tokens: list[Token], most: int, of_bits: bool) -> list[Figure]:
    """A denial is a count of nothing. Positions, lengths and the bits themselves are left out."""
    figures, placing, placed = [], False, False
    for index, token in enumerate(tokens):
        if not placing and token.value is None and token.text not in _TELLING:
            continue
        value = amount(token)
        if value is None:
            opens = token.text in _PLACING
            placing = opens or (placing and token.text in (_LISTING if placed else (":", "#")))
            placed = placed and not opens
            if token.text in DENIALS:
                figures.append(Figure(0, token, index))
        elif placing:
            placed = True
        elif value <= most and _may_count(tokens, index) and not (of_bits and _is_bit(tokens, index)):
            figures.append(Figure(value, token, index))
    return figures


def _may_count(tokens: list[Token], index: int) -> bool:
    word, before, after = tokens[index].text, at(tokens, index - 1).text, at(tokens, index + 1).text
    padded = len(word) > 1 and word[0] == "0"
    quoted = before in QUOTES and after in QUOTES
    other = after in OTHER_THINGS and after != "bits"
    return not (padded or quoted or other or (word == "one" and before in _POINTING))


def _is_bit(tokens: list[Token], index: int) -> bool:
    """As in `three 1s`, or among `1, 0, 1`."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind is not Kind.NUMBER or token.text not in ("0", "1"):
        return False
    if after.text in _AFTER_BIT and (after.start == token.end or amount(at(tokens, index - 1)) is not None):
        return True
    if after.text == "," and at(tokens, index + 3).kind is Kind.RELATION:
        return False
    beside = (index + way * (1 + (at(tokens, index + way).text in _LISTING)) for way in (1, -1))
    return any(at(tokens, each).text in ("0", "1") for each in beside)


def read_lists(tokens: list[Token], fewest: int) -> Iterator[list[Figure]]:
    """Numbers parted only by commas or plus signs. Of `2^5` the exponent is taken."""
    done = 0
    for index in [index for index, token in enumerate(tokens) if token.kind is Kind.NUMBER]:
        listed: list[Figure] = []
        while index >= done:
            if at(tokens, index).text == "2" and at(tokens, index + 1).text == "^":
                index = skip(tokens, index + 2, _OPENING, 1)
            if (value := whole(at(tokens, index))) is None:
                break
            listed.append(Figure(value, tokens[index], index))
            end = _past_remark(tokens, index + 1 + (at(tokens, index + 1).kind is Kind.CLOSE))
            done, index = index + 1, skip(tokens, end, _LISTING, 2)
            if index == end:
                break
        if len(listed) >= fewest:
            yield listed


def read_summed(tokens: list[Token], total: Token) -> list[Figure]:
    """The terms that a total is given as the sum of, if it is their sum."""
    end = bisect_left(tokens, total.start, key=lambda token: token.start) - 1
    if at(tokens, end).text != "=":
        return []
    line = [token for token in tokens[max(0, end - _LONGEST_SUM) : end] if token.line == total.line]
    terms = max(read_lists(line, 2), key=lambda listed: listed[0].index, default=[])
    adds = bool(terms) and line[terms[-1].index - 1].text == "+"
    return terms if adds and sum(term.value for term in terms) == total.value else []


def _past_remark(tokens: list[Token], index: int) -> int:
    """As in `2 (that) + 1 (the)`."""
    close = closing(tokens, index) if at(tokens, index).kind is Kind.OPEN else None
    return index if close is None else close + 1
