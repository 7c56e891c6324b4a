from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from cotscope.analysis.claims.asked import asked
from cotscope.analysis.claims.claim import vetoes
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.rules.rule import Candidate, Example, Strength, rule
from cotscope.analysis.rules.wording import (
    miscopy,
)
from cotscope.analysis.text.numbers import (
    LONG,
    is_alike,
    is_piece,
    is_rounder,
)


@rule(
    "operand-miscopied",
    kind="miscopy",
    faulty=Example("What is 7136 + 9344 - 5713?", "7136 + 9394 - 5713 = 10817"),
    innocent=Example("What is 4932 * 9597?", "4932 * 9600 = 47347200"),
    specificity=2,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The question's arithmetic is written out again with an operand changed."""
    problem = asked(facts)
    if problem is None:
        return
    graph, shape = flow(facts), problem.node.shape()
    for step in graph.working:
        node = step.node if step.role == "expression" and step.clause else None
        is_restated = node and len(step.inputs) == len(graph.given) and node.shape() == shape
        if node and is_restated and node.value != problem.value and step.span not in vetoes(facts):
            for copy, original in _changed(graph, step, shape):
                yield miscopy(graph, copy, original, _strength(step, copy))


def _strength(step: Value, copy: Value) -> Strength:
    """Thinking tries a method out on a short number that is nearly the question's."""
    if len(copy.digits) >= 2 * LONG:
        return "firm"
    return (
        "material" if len(copy.digits) < LONG and step.clause and step.clause.passage.thinking else "inferred"
    )


def _changed(graph: Flow, step: Value, shape: str) -> list[tuple[Value, Value]]:
    given = graph.given
    if shape in ("(+n+n)", "(*n*n)") and _distance(step.inputs, given[::-1]) < _distance(step.inputs, given):
        given = given[::-1]
    changed = [(copy, each) for copy, each in zip(step.inputs, given, strict=True) if copy.size != each.size]
    is_anchored = 2 * len(changed) <= len(given)
    for copy, original in changed:
        is_long = len(original.digits) >= LONG
        resembles = is_alike(original.digits, copy.digits) or (len(given) > 3 and len(changed) == 1)
        is_new = copy.role == "loose" and copy.span.overlaps(step.span)
        if not (is_new and resembles and (is_anchored or is_long)) or is_rounder(
            copy.digits, original.number
        ):
            return []
        is_most = is_long and 5 * len(copy.digits) >= 4 * len(original.digits)
        if is_piece(copy.digits, original.digits) and not is_most:
            return []
        if graph.knows(copy.size - original.size, step.index) and not graph.knows(
            original.size - copy.size, 0
        ):
            return []  # It is what is left of the operand, once a part has been dealt with.
    return [] if step.makes_round else changed


def _distance(copies: Sequence[Value], given: Sequence[Value]) -> int:
    return sum(OSA.distance(copy.digits, each.digits) for copy, each in zip(copies, given, strict=True))
