from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.asked import asked
from cotscope.analysis.claims.claim import vetoes
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Value
from cotscope.analysis.flow.residual import Residual
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import miscalculation
from cotscope.analysis.text import lexicon
from cotscope.analysis.text.quoting import named, spelt

_MOST_BACK = 400


@rule(
    "last-step",
    kind="arithmetic",
    faulty=Example("What is 90 - 6 * 7 + 11?", "6 * 7 = 42\nThis leaves 90 - 42 + 11\nAnswer: 69"),
    innocent=Example("What is 12 * 34 * 56?", "21848"),
    residual=True,
    specificity=0,
)
def check(facts: Facts, residual: Residual) -> Iterator[Candidate]:
    """The whole of what remains is set out, and the answer that follows is not what it comes to.

    A bare answer has taken no step, and gets no finding.
    """
    graph, problem, answer = flow(facts), asked(facts), residual.total.origin
    if problem is None or residual.standing != "answer" or not answer.digits or answer.span in vetoes(facts):
        return
    if answer.role not in ("loose", "copy") or answer.opaque:
        return
    earlier = _without_asides(
        [each for each in graph.before(answer, _MOST_BACK) if not each.span.overlaps(answer.span)]
    )
    last = next((each for each in reversed(earlier) if each.role in ("result", "tool", "expression")), None)
    since = [each for each in earlier if last is None or each.index > last.index]
    if any(each.role == "loose" and len(each.digits) > 2 for each in since):
        return
    is_worked = last and last.clause and any(source.role != "given" for source in last.inputs)
    if last and last.node and is_worked and graph.is_whole(last) and last.size != answer.size:
        yield miscalculation(answer, last.number, named(last.node), spelt(last.node), last)
        return
    lines = [line for passage in facts.working for line in passage.lines]
    is_set_out = any(graph.is_whole(each) for each in earlier)
    is_described = any(token.text in lexicon.CALCULATING for line in lines[:-1] for token in line)
    is_one_step = answer.role == "loose" and not any(
        each.role in ("loose", "result", "tool") for each in earlier
    )
    if is_one_step and len(lines) > 1 and (is_set_out or is_described):
        step = f"{named(problem.node)}, which is done in one step,"
        found = miscalculation(answer, problem.value, step, spelt(problem.node), None)
        yield replace(found, source=problem.span)


def _without_asides(values: list[Value]) -> list[Value]:
    """A false step on none of the question's numbers, and its redoing, are no part of the working."""
    slips = [each for each in values if each.is_false and not each.cover and each.inputs]
    aside = {source for slip in slips for source in slip.ancestry() if source.role == "loose"}
    return [each for each in values if each.cover or aside.isdisjoint(each.ancestry())] if aside else values
