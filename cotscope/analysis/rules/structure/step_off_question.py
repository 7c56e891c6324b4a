import re
from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.asked import Asked, asked
from cotscope.analysis.claims.equations.statements import statements
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.flow.parts import (
    part_covering,
    reversed_operand,
    span_in,
    twins,
)
from cotscope.analysis.flow.residual import Residual
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import wrong_sign
from cotscope.analysis.text.numbers import magnitude, may_be_rounding_error, quoted, shown_like
from cotscope.analysis.text.quoting import named, spelt
from cotscope.analysis.text.tree import Node
from cotscope.trace import Span

_MOST_STEPS = 500
_TELLING_LEAVES = 4


@rule(
    "step-off-question",
    kind="rewrite",
    faulty=Example("What is 7136 + 9344 - 5713?", "7136 + 9344 = 16480\n16480 + 5713 = 22193\nAnswer: 22193"),
    innocent=Example("What is 270 - 613?", "613 - 270 = 343, so it is -343.\nAnswer: -343"),
    residual=True,
    specificity=3,
)
def check(facts: Facts, residual: Residual) -> Iterator[Candidate]:
    """A step joins some of the question's operands otherwise than the question does, as by a wrong sign."""
    graph, problem = flow(facts), asked(facts)
    if problem is None or not problem.covers:
        return
    working = graph.values[graph.start : residual.total.index + 1]
    steps = [each for each in working if each.role == "expression" and each.node][:_MOST_STEPS]
    # A rewrite is often only displayed, and then worked piece by piece. One that the total does not bear
    # out may be a supposition.
    totals = (residual.error.written, residual.total.number)
    followed = [each for each in steps if _is_rewrite(graph, each) and residual.worth(each) in totals]
    # A step that is written twice, as in the thinking and then the reply, is blamed where it came first.
    ancestry = (each for end in (residual.total, *followed[:1]) for each in end.ancestry())
    reaching = {(each.cover, each.number) for each in ancestry if each.role == "expression" and each.grounded}
    for step in steps:
        if step not in followed and not (step.grounded and (step.cover, step.number) in reaching):
            continue
        if found := _fault(facts, problem, residual, step):
            later = [each.span for each in twins(graph, step) if each.index > step.index]
            yield replace(found, within=step.span, carried_to=tuple(later))
            return


def _is_rewrite(graph: Flow, step: Value) -> bool:
    """The whole problem written out again. It may name an operand twice, as a factor that is distributed."""
    if step.cover != graph.everything or len(step.inputs) < 3:
        return False
    is_sourced = all(source.grounded and source.cover != step.cover for source in step.inputs)
    return step.grounded or (is_sourced and len(step.inputs) > _TELLING_LEAVES)


def _fault(facts: Facts, problem: Asked, residual: Residual, step: Value) -> Candidate | None:
    part, number, node = part_covering(problem, step.cover), residual.worth(step), step.node
    if node is None or number is None or (part and magnitude(part.value or 0) == magnitude(number)):
        return None
    if part and may_be_rounding_error(magnitude(number), magnitude(part.value or 0)):
        return None
    is_guessed = any(source.guessed for source in step.ancestry())
    if part is None or part.value is None:
        if (
            is_guessed
            or len({leaf.digits for leaf in problem.operands}) < len(problem.operands)
            or not _breaks_precedence(problem, step)
        ):
            return None
        sentence = f"{named(node)} is worked out before a product that the question puts first"
        return Candidate(step.span, sentence, source=problem.span, read_as=spelt(node))
    dashed = step.clause.dashed if step.clause else None
    is_whole = step.cover == problem.everything and len(step.inputs) >= _TELLING_LEAVES
    if (is_guessed and not is_whole) or (dashed and magnitude(dashed.value or 0) == magnitude(part.value)):
        return None
    outline = _outline(facts, node)
    regrouped = _first_regrouped(node, part)
    if (
        outline is None
        and regrouped is None
        and (operand := reversed_operand(step, part.value, residual.mended))
    ):
        found = wrong_sign(step, *operand, part.value)
        return replace(found, span=_first_missigned(flow(facts), problem, step, *operand) or found.span)
    ours, theirs = quoted(shown_like(number)), quoted(shown_like(part.value))
    subject = "the model's outline" if outline else named(node)
    meant = "the question" if part is problem.node else "that part of the question"
    sentence = f"{subject} comes to {ours}, where {meant} comes to {theirs}"
    read_as = f"{spelt(node)} for {spelt(part)}"
    if regrouped and not outline:
        sentence = f"the brackets around {quoted(regrouped.text)} were changed, so that {sentence}"
    span = outline or (span_in(step, regrouped) if regrouped else step.span)
    return Candidate(span, sentence, source=problem.span, read_as=read_as, due=part.value)


def _first_regrouped(copy: Node, original: Node) -> Node | None:
    """Where a copy with the same operands and operators first nests them otherwise."""
    if re.sub("[()]", "", spelt(copy)) != re.sub("[()]", "", spelt(original)):
        return None
    pairs = zip(_depths(copy), _depths(original), strict=False)
    return next((leaf for (leaf, depth), (_, due) in pairs if depth != due), None)


def _depths(node: Node, depth: int = 0) -> Iterator[tuple[Node, int]]:
    for part in node.parts:
        yield from _depths(part, depth + 1) if part.parts else [(part, depth)]


def _outline(facts: Facts, node: Node) -> Span | None:
    """Where a step in names, such as `A - B - C`, was first set out."""
    if any(leaf.form != "name" for leaf in node.leaves()):
        return None
    clauses = (each.clause for passage in facts.working for each in statements(facts)[passage])
    first = next(each for each in clauses if each.node.parts and each.node.spelling() == node.spelling())
    return first.span


def _breaks_precedence(problem: Asked, step: Value) -> bool:
    """`20 + 30` in `20 + 30 × 4`: a whole term is joined to one factor of its neighbour."""
    covers = {source.cover for source in step.inputs}
    for node in problem.node.branches() if step.is_sum and step.grounded else ():
        terms = {problem.covers[part] for part in node.parts} if node.form == "sum" else set()
        factors = {
            problem.covers[inner]
            for part in node.parts
            if part.form == "product"
            for inner in part.parts
            if magnitude(inner.value or 0) != magnitude(part.value or 0)
        }
        if covers & terms and covers & factors:
            return True
    return False


def _first_missigned(graph: Flow, problem: Asked, step: Value, leaf: Node, source: Value) -> Span | None:
    """`… so that term is -27`: the step may only copy a minus that was added in words."""
    part = part_covering(problem, source.cover)
    if part is None or (part.value or 0) <= 0 or leaf.value != -(part.value or 0) or source.number < 0:
        return None
    between = graph.values[source.index : step.index]
    return next((each.span for each in between if source in each.inputs and each.text == leaf.text), None)
