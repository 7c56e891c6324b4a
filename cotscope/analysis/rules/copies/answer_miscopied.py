from collections.abc import Iterator

from cotscope.analysis.claims.claim import vetoes
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Value
from cotscope.analysis.flow.residual import Residual
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import miscopy
from cotscope.analysis.text.numbers import (
    is_alike,
    is_one_slip,
    is_rounded_copy,
    is_rounder,
    places_of,
    significant,
    unit,
)

_MOST_BACK = 400


@rule(
    "answer-miscopied",
    kind="miscopy",
    faulty=Example("What is 10767 + 4303?", "10767 + 4303 = 15070\nAnswer: 15700"),
    innocent=Example("What is 2 / 3?", "2 / 3 = 0.6666...\nAnswer: 0.6667"),
    residual=True,
    specificity=4,
)
def check(facts: Facts, residual: Residual) -> Iterator[Candidate]:
    """A wrong answer that no step produced, where the working had come to something else."""
    graph, copy = flow(facts), residual.total.origin
    if residual.standing != "answer" or copy.role not in ("loose", "copy") or copy.opaque or not copy.digits:
        return
    earlier = [each for each in graph.before(copy, _MOST_BACK) if not each.span.overlaps(copy.span)]
    last = next((each for each in reversed(earlier) if each.role in ("result", "tool", "expression")), None)
    if last is None or last.role != "result" or last.size == copy.size or copy.span in vetoes(facts):
        return
    if (is_rounder(copy.digits, last.number) and last.number.denominator != 1) or _may_round_to(last, copy):
        return
    if "." in copy.digits and is_rounded_copy(last.digits, copy.number):
        return
    is_direct = all(
        each.role != "loose" or len(each.digits) < 3 for each in earlier if each.index > last.index
    )
    is_right, is_whole = residual.is_met(residual.worth(last)), graph.is_whole(last)
    resembles = is_alike(last.digits, copy.digits) and (len(last.digits) > 3 or is_right)
    goes_on = graph.knows(last.number - copy.number, copy.index) or (last.grounded and not is_whole)
    if graph.everything:
        is_copy = ((is_whole or is_right) and (resembles or is_direct)) or (resembles and not goes_on)
    else:
        is_copy = resembles and is_right and not goes_on and copy.role == "loose"
    original = last if is_copy else _reached_before(residual, earlier, copy)
    if original:
        yield miscopy(graph, copy, original)


def _may_round_to(result: Value, copy: Value) -> bool:
    """`0.6666…`, then `0.6667`: the result was shown cut short."""
    places = places_of(result.digits)
    if not places or not result.inputs or (result.inputs[0].number * 10**places).denominator == 1:
        return False
    return copy.size - result.size == unit(places)


def _reached_before(residual: Residual, earlier: list[Value], answer: Value) -> Value | None:
    """The right answer, worked out further back, from which this one is a single slip."""
    for value in reversed(earlier) if answer.role == "loose" else ():
        is_right = (
            value.role == "result" and len(significant(value.digits)) > 3 and residual.is_met(value.number)
        )
        if is_right and is_one_slip(value.number, answer.digits):
            return value
    return None
