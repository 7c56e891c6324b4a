"""Walks through a known row of items, found by their order and not by their wording.

Every mention of an item is a candidate. The chain of mentions that keeps to the order of the row, and has the
most fitting numbers between them, is the walk.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from cotscope.read.procedures.counts import QUOTES, SEPARATORS, amount
from cotscope.read.procedures.cues import at, cues
from cotscope.read.procedures.figures import Figure
from cotscope.read.tokens import Kind, Token

_OPENING = QUOTES | cues("\n ( | . ; ,")
_CLOSING = QUOTES | SEPARATORS | cues(") has is")
_MOST_TOKENS_BETWEEN = 300
_MOST_PASSED_OVER = 2
_FEWEST_STOPS = 3
_MOST_OTHERS = 2
"""How many other items may be listed between two stops of one walk."""
_ROUNDS = 4
_RIVALS = 3
"""How many of the latest mentions of an item a chain may go on from."""
_FIT, _NUMBER, _MARK, _PASSED_OVER = 72, 24, 24, -72
"""What each is worth to a chain, in tokens of distance."""


@dataclass(frozen=True)
class Row:
    """The words of a text, or the groups of a string, in the order of a walk."""

    names: Sequence[str]
    weights: Sequence[int]

    @cached_property
    def before(self) -> list[int]:
        return [0, *accumulate(self.weights)]

    @cached_property
    def hits_before(self) -> list[int]:
        return [0, *accumulate(map(bool, self.weights))]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, name in enumerate(self.names):
            places[name].append(place)
        return dict(places)


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    start: int
    end: int
    """Token indexes."""
    marks: int
    """On how many sides it is set off."""


@dataclass(frozen=True, slots=True)
class Stop:
    place: int
    first: Token
    last: Token
    figures: list[Figure]


@dataclass(frozen=True, slots=True, eq=False)
class _Link:
    mention: Mention
    place: int
    score: int
    previous: "_Link | None"


def read_mentions(tokens: list[Token], names: Sequence[str]) -> list[Mention]:
    """Each may be parted by hyphens. Three in a row are a quotation, and a lone character must be set off."""
    known, phrases = set(names), set(zip(names, names[1:], names[2:], strict=False))
    texts = [token.text for token in tokens] + ["\n"]
    mentions, end = [], 0
    for start, name in enumerate(texts[:-1]):
        if start < end:
            continue
        end = start + 1
        while texts[end] == "-" and _is_hyphen(tokens, end):
            name, end = name + texts[end + 1], end + 2
        if len(name) > 2 and name[0] in "01" and name not in known:
            # The first group may be padded, or not.
            name = next(
                (each for each in (names[0], names[-1]) if each.lstrip("0") == name.lstrip("0")), name
            )
        if name not in known or any(
            tuple(texts[start - back : start - back + 3]) in phrases for back in range(3)
        ):
            continue
        before, after = at(tokens, start - 1), at(tokens, end)
        opens = before.text in _OPENING or before.kind is Kind.BULLET or tokens[start].bold
        marks = opens + (after.text in _CLOSING or amount(after) is not None)
        parity = at(tokens, end + 1).text in ("odd", "even")
        if not parity and (len(name) > 1 or marks == 2 or (name.isalpha() and marks)):
            mentions.append(Mention(name, start, end, marks))
    return mentions


def _is_hyphen(tokens: list[Token], index: int) -> bool:
    if index + 1 >= len(tokens):
        return False
    before, after = tokens[index - 1], tokens[index + 1]
    return before.end + 1 == after.start and before.text.isalpha() and after.text.isalpha()


def read_walks(
    tokens: list[Token], row: Row, mentions: list[Mention], figures: list[Figure]
) -> Iterator[tuple[list[Stop], list[Stop]]]:
    """Each walk twice over: with the figures that follow each item, and with those that precede it."""
    indexes = [figure.index for figure in figures]
    listed = [each for each in mentions if each.marks == 2]
    for chain in _chains(row, mentions, figures, _ROUNDS):
        chain = _without_strays(chain, indexes)
        if len(chain) < _FEWEST_STOPS or _is_picked_out(chain, listed):
            continue
        following, preceding = (
            [
                Stop(
                    link.place,
                    tokens[link.mention.start],
                    tokens[link.mention.end - 1],
                    figures[bisect_left(indexes, low) : bisect_left(indexes, high)],
                )
                for link, (low, high) in zip(chain, stretches, strict=True)
            ]
            for stretches in _stretches(tokens, [link.mention for link in chain])
        )
        yield _unnumbered(following), _unnumbered(preceding)


def _chains(row: Row, mentions: list[Mention], figures: list[Figure], rounds: int) -> Iterator[list[_Link]]:
    """The best that do not overlap. One may lend its start to the next, so the rest is searched again."""
    starts, taken = [mention.start for mention in mentions], bytearray(len(mentions))
    is_contested = False
    for link in sorted(_chain_ends(row, mentions, figures), key=lambda link: -link.score):
        chain = [link]
        while previous := chain[-1].previous:
            chain.append(previous)
        first, last = (bisect_left(starts, each.mention.start) for each in (chain[-1], link))
        if taken.find(1, first, last + 1) < 0:
            taken[first : last + 1] = b"\1" * (last + 1 - first)
            yield chain[::-1]
        else:
            is_contested |= not taken[last]
    if is_contested and rounds > 1:
        for is_taken, group in groupby(zip(taken, mentions, strict=True), lambda pair: pair[0]):
            if not is_taken and len(rest := [mention for _, mention in group]) >= _FEWEST_STOPS:
                yield from _chains(row, rest, figures, rounds - 1)


def _is_picked_out(chain: list[_Link], listed: list[Mention]) -> bool:
    """Any order can be found by taking an item or two from each of several lists."""
    others = []
    for this, ahead in pairwise(link.mention for link in chain):
        low, high = (
            bisect_left(listed, place, key=lambda each: each.start) for place in (this.end, ahead.start)
        )
        others.append(len({each.name for each in listed[low:high]} - {this.name, ahead.name}))
    return sum(others) > len(chain) or max(others) > _MOST_OTHERS


def _unnumbered(stops: list[Stop]) -> list[Stop]:
    """Without the figures that only number the items."""
    labels = [next((each for each in stop.figures if each.value == stop.place + 1), None) for stop in stops]
    if 4 * labels.count(None) > len(stops):
        return stops
    return [
        replace(stop, figures=[each for each in stop.figures if each is not label])
        for stop, label in zip(stops, labels, strict=True)
    ]


def _without_strays(chain: list[_Link], indexes: list[int]) -> list[_Link]:
    """A common word in passing, which is set off less than the items are and has no figure, is no stop."""
    usual = sorted(link.mention.marks for link in chain)[len(chain) // 2]
    return [
        link
        for link, ahead in pairwise(chain)
        if link.mention.marks >= usual
        or ahead.mention.start - link.mention.end == 1
        or bisect_left(indexes, link.mention.end) < bisect_left(indexes, ahead.mention.start)
    ] + chain[-1:]


def _chain_ends(row: Row, mentions: list[Mention], figures: list[Figure]) -> Iterator[_Link]:
    live: list[deque[_Link]] = [deque(maxlen=_RIVALS) for _ in row.names]
    hits, latest = row.hits_before, -1
    read = bisect_left(figures, mentions[0].start, key=lambda figure: figure.index) if mentions else 0
    seen: dict[int, int] = defaultdict(lambda: -1)
    for mention in mentions:
        while read < len(figures) and figures[read].index < mention.start:
            seen[figures[read].value] = latest = figures[read].index
            read += 1
        for place in reversed(row.places[mention.name]):
            if not (row.weights[place] or mention.marks or mention.name.isdigit()):
                continue
            best, score = None, _PASSED_OVER * hits[place] if hits[place] < 2 else None
            for earlier in range(bisect_left(hits, hits[place] - _MOST_PASSED_OVER, 1) - 1, place):
                fitting = max(seen[row.weights[earlier]], seen[row.before[earlier + 1]])
                for link in live[earlier]:
                    since = link.mention.end
                    if mention.start - since <= _MOST_TOKENS_BETWEEN:
                        gained = _FIT if fitting >= since else _NUMBER * (latest >= since)
                        passed = _PASSED_OVER * (hits[place] - hits[earlier + 1])
                        rival = link.score + gained + passed - (mention.start - since)
                        if score is None or rival > score:
                            best, score = link, rival
            if score is not None:
                link = _Link(mention, place, score + _MARK * mention.marks, best)
                _keep(live[place], link)
                if hits[place + 1] == hits[-1]:
                    yield link


def _keep(rivals: deque[_Link], link: _Link) -> None:
    """A common word is used many times over in passing, and must not push out its one real mention."""
    if len(rivals) == _RIVALS:
        rivals.remove(min(rivals, key=lambda each: each.score + each.mention.end))
    rivals.append(link)


def _stretches(tokens: list[Token], mentions: list[Mention]) -> tuple[list[tuple[int, int]], ...]:
    """What follows a mention stops short of the next one's line. The last runs as long as the others do."""
    lines = [tokens[each.start].line for each in mentions]

    def opening(line: int) -> int:
        return bisect_left(tokens, line, key=lambda token: token.line)

    following, preceding = [], [(max(opening(lines[0]), mentions[0].start - 4), mentions[0].start)]
    for (this, ahead), line in zip(pairwise(mentions), lines[1:], strict=True):
        parting = opening(line)
        following.append((this.end, parting if parting > this.end else ahead.start))
        preceding.append((max(this.end, parting), ahead.start))
    depths = sorted(ahead - this for this, ahead in pairwise(lines))
    last = mentions[-1].end
    end = opening(lines[-1] + max(depths[len(depths) // 2], 1))
    while depths[0] > 2 and at(tokens, end - 2).kind is not Kind.NEWLINE and end < len(tokens):
        # An item of several lines runs to the end of its paragraph.
        end = opening(tokens[end].line + 1)
    following.append((last, min(end, last + 2 * max(high - low for low, high in following))))
    return following, preceding
