"""An equation as the text states it, with the words around it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from cotscope.diagnosis.ledger import Value
from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.clauses import Clause, Tie
from cotscope.read.tokens import Token
from cotscope.read.tree import Node
from cotscope.trace import Span

_NEARBY = 16
_PARAGRAPH = 90
_USUAL_BASES = frozenset((*range(2, 10), 11, 12, 16))


def bases_named(tokens: list[Token]) -> set[int]:
    """`base` with no number after it may be any."""
    bases = {cues.BASES[token.text] for token in tokens if token.text in cues.BASES}
    for at in [at for at, token in enumerate(tokens) if token.text == "base"]:
        numbers = [abs(token.value) for token in tokens[at + 1 : at + 3] if isinstance(token.value, int)]
        bases |= _USUAL_BASES.intersection(numbers[:1] or _USUAL_BASES)
    return bases


@dataclass
class Claim:
    """That the left clause, worth `computed`, equals the right one, worth `written`."""

    left: Clause
    right: Clause
    tie: Tie
    source: Value
    written: Exact
    following: Clause | None
    asked_bases: set[int]
    """The bases that the question speaks of."""

    @property
    def span(self) -> Span:
        """The whole step, unless its sides stand far apart."""
        right = self.right
        first = self.left if right.start - self.left.stop < 2 * _NEARBY else right
        return right.passage.span(right.passage.tokens[first.start], right.passage.tokens[right.stop - 1])

    @property
    def computed(self) -> Exact:
        return self.source.written

    @property
    def literal(self) -> Node | None:
        """The side that is a plain number."""
        return next((clause.node for clause in (self.right, self.left) if clause.node.form == "number"), None)

    @cached_property
    def words_before(self) -> set[str]:
        """Up to the result, on its line."""
        inside = self.left.passage.tokens[self.left.start : self.right.start][-2 * _NEARBY :]
        return {token.text for token in (*self.left.before(_NEARBY), *inside)}

    @cached_property
    def words_after(self) -> list[str]:
        return [token.text for token in takewhile(lambda token: token.text != ".", self.right.after(_NEARBY))]

    @cached_property
    def words(self) -> set[str]:
        return self.words_before.union(self.words_after)

    @property
    def moduli(self) -> list[Exact]:
        """Each number after `mod` in the text shortly before."""
        tokens = self.left.passage.tokens[max(0, self.left.start - _PARAGRAPH) : self.left.start]
        return [
            after.value for word, after in pairwise(tokens) if word.text in ("mod", "modulo") and after.value
        ]

    @property
    def bases(self) -> set[int]:
        tokens = self.left.passage.tokens[max(0, self.left.start - _PARAGRAPH) : self.right.stop + _NEARBY]
        return self.asked_bases | bases_named(tokens)

    @cached_property
    def paragraph(self) -> set[str]:
        tokens = self.left.passage.tokens
        return self.words.union(
            token.text for token in tokens[max(0, self.left.start - _PARAGRAPH) : self.left.start]
        )
