"""The arithmetic that the question asks for, and the numbers that the user gave."""

from dataclasses import dataclass

from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.question.reading import OTHER_RULES
from cotscope.analysis.text.expressions import Parser, TooDeepError
from cotscope.analysis.text.numbers import magnitude
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.tree import Node
from cotscope.exact import Exact
from cotscope.trace import Span

MAX_TRACKED_OPERANDS = 400
"""Past this, no account is kept of which of the question's operands a value covers."""

Signature = tuple[Exact | None, ...]


@dataclass(frozen=True, slots=True)
class Asked:
    node: Node
    """Its tokens index the question's arithmetic in the calculator's syntax, and not the user's text."""
    value: Exact
    span: Span
    operands: dict[Node, Span]
    """Where each leaf stands in the question."""
    covers: dict[Node, int]
    """For each leaf and branch, a bit for every operand in it. Empty where there are too many."""

    @property
    def everything(self) -> int:
        return self.covers.get(self.node, 0)

    def span_of(self, part: Node) -> Span:
        leaves = part.leaves()
        spans = self.operands[leaves[0]], self.operands[leaves[-1]]
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        return Span(self.span.message, self.span.field, start, end)


def signature(node: Node) -> Signature:
    """The same for two expressions that do the same sum, however they are spelt."""
    return (node.value, *[leaf.value and magnitude(leaf.value) for leaf in node.leaves()])


@fact
def asked(facts: Facts) -> Asked | None:
    question = facts.question
    if not question.expression or question.span is None:
        return None
    try:
        node = Parser(Passage.of(question.expression)).parse(0)
    except TooDeepError:
        return None
    if node is None or node.value is None or not node.parts:
        return None
    leaves = node.leaves()
    spans = [span for _, span in question.numbers] if len(question.numbers) == len(leaves) else []
    operands = {leaf: (spans[at] if spans else None) or question.span for at, leaf in enumerate(leaves)}
    covers: dict[Node, int] = {}
    if len(leaves) <= MAX_TRACKED_OPERANDS:
        covers = {leaf: 1 << at for at, leaf in enumerate(leaves)}
        for part in node.branches():
            covers[part] = sum(covers[inner] for inner in part.parts)
    return Asked(node, node.value, question.span, operands, covers)


@fact
def user_turns(facts: Facts) -> tuple[Passage, ...]:
    return tuple(
        Passage.of(message.content, index)
        for index, message in enumerate(facts.trace.messages)
        if message.role == "user" and not message.example
    )


def is_by_other_rules(facts: Facts) -> bool:
    """Whether the user asked for another base or the like, so that decimal working is not to be expected."""
    return any(OTHER_RULES.search(turn.text) for turn in user_turns(facts))
