"""A running count that names only the words that add to it: `with green, 12; then fence makes 14`."""

from collections.abc import Iterator
from dataclasses import dataclass

from cotscope.read.procedures.counts import QUOTES, amount
from cotscope.read.procedures.cues import at, cues
from cotscope.read.procedures.words import Text
from cotscope.read.tokens import Kind, Token

_LEADING_ON = QUOTES | cues(
    ", : - — → = ( is give gives make makes brings takes gets it that us to up at we're i'm have we i now "
    "so the total count"
)
_MOST_LEADING_ON = 6
_MOST_TOKENS_BETWEEN = 30


@dataclass(frozen=True, slots=True)
class Link:
    word: Token
    place: int
    """Where the word stands in the text."""
    token: Token
    count: int


def read_running_counts(tokens: list[Token], text: Text, hits: set[str]) -> Iterator[list[Link]]:
    """Each chain of words in the text's order with rising counts. The hits are the words that count."""
    chain: list[Link] = []
    last = 0
    for index, token in enumerate(tokens):
        count = amount(token)
        if not count or at(tokens, index + 1).kind is Kind.OPERATOR:
            continue
        words = [word for word in _before(tokens, index) if word.text in hits]
        goes_on = bool(chain) and count > chain[-1].count and index - last <= _MOST_TOKENS_BETWEEN
        link = _link(words, token, count, text, chain[-1].place + 1) if goes_on else None
        if link is None and (link := _link(words, token, count, text, 0)):
            yield chain
            chain = []
        if link:
            chain.append(link)
            last = index
    yield chain


def _before(tokens: list[Token], index: int) -> Iterator[Token]:
    """The words that a number may be said of. One such as `it` may be the text's, or only lead on."""
    for back in range(index - 1, index - _MOST_LEADING_ON - 2, -1):
        yield at(tokens, back)
        if at(tokens, back).text not in _LEADING_ON:
            return


def _link(words: list[Token], token: Token, count: int, text: Text, start: int) -> Link | None:
    """With several words to choose from, the one that the text has soonest."""
    places = ((word, text.find((word.text,), start)) for word in words)
    links = (Link(word, place, token, count) for word, place in places if place is not None)
    return min(links, key=lambda link: link.place, default=None)
