"""The totals that are known to be wrong, and that no local fault explains."""

from collections.abc import Iterator
from itertools import islice

from cotscope.analysis.arbiter.corrections import next_after, retractions
from cotscope.analysis.arbiter.hearing import Hearing
from cotscope.analysis.claims.asked import asked
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.flow.replay import worth
from cotscope.analysis.flow.residual import Error, Residual, Standing
from cotscope.analysis.text.numbers import is_rounding, magnitude, places_of, significant
from cotscope.analysis.text.passage import reading_order
from cotscope.analysis.text.stance import is_imagined
from cotscope.exact import Exact

_MOST_TRACED = 4
_FEWEST_DIGITS = 3


def residuals(facts: Facts, hearing: Hearing) -> Iterator[Residual]:
    if asked(facts):
        yield from islice(_restated(hearing), _MOST_TRACED)
        yield from islice(_given_up(facts, hearing), _MOST_TRACED)
    flow, mended, key = hearing.spread.flow, hearing.spread.mended, facts.grade.key
    if facts.grade.outcome != "wrong" or flow.answer is None or key.exact is None or hearing.accounting:
        return
    number = worth(flow.answer, mended)
    if (
        number is not None
        and not key.is_met(number)
        and facts.grade.answer
        and facts.grade.answer.value is not None
    ):
        error = Error(number, key.exact, places_of(flow.answer.digits))
        yield Residual(flow.answer, _first(flow, flow.answer), "answer", error, key.is_met, mended)


def _restated(hearing: Hearing) -> Iterator[Residual]:
    """False equations whose result had been written before, so that the slip was made there or earlier."""
    spread = hearing.spread
    for fault in spread.faults:
        value = spread.value_of(fault)
        total = value.repeats if value and len(value.digits) >= _FEWEST_DIGITS else None
        if value and total and total.size == value.size and total not in spread.masks:
            due = value.inputs[0].number * (1 if total.number == value.number else -1)
            yield _residual(hearing, total, due, "restated")


def _given_up(facts: Facts, hearing: Hearing) -> Iterator[Residual]:
    """The last result before a word such as `wait`, where the right answer is found only later."""
    flow, problem = hearing.spread.flow, asked(facts)
    right = flow.first_written(problem.value) if problem and facts.grade.outcome == "correct" else None
    if problem is None or right is None:
        return
    results = [value for value in flow.results if flow.start <= value.index <= right.index]
    parts = set(right.ancestry())
    for value, following in zip(results, [*results[1:], right], strict=False):
        word = next_after(retractions(facts), value.span)
        if word is None or value is right or reading_order(word) > reading_order(following.span):
            continue
        is_total = len(significant(value.digits)) >= _FEWEST_DIGITS and value.size not in flow.implied
        is_rounded = is_rounding(value.size, places_of(value.digits), magnitude(problem.value))
        is_asserted = value.clause is not None and not is_imagined(value.clause)
        # A result that the right answer is built from was only a part.
        if (
            is_total
            and value not in parts
            and is_asserted
            and not is_rounded
            and value not in hearing.spread.masks
        ):
            yield _residual(hearing, value, problem.value, "given up")


def _residual(hearing: Hearing, total: Value, due: Exact, standing: Standing) -> Residual:
    first, error = _first(hearing.spread.flow, total), Error(total.number, due, places_of(total.digits))
    return Residual(total, first, standing, error, lambda number: number == due, hearing.spread.mended)


def _first(flow: Flow, total: Value) -> Value:
    first = flow.first_written(total.number)
    return first if first and flow.start <= first.index < total.index else total
