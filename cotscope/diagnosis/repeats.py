"""Which faults are new. A false statement that only repeats or concludes from an earlier fault is not."""

from bisect import bisect_right
from collections.abc import Sequence

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.ending import Ending
from cotscope.diagnosis.ledger import Ledger
from cotscope.diagnosis.numbers import magnitude, number_in
from cotscope.diagnosis.seam import Fault
from cotscope.read.tokens import Passage
from cotscope.trace import Span

_MOST_CONCLUSIONS = 20

Causes = dict[Fault, Fault | None]
"""Each fault that is not new, with the one that it stands for where that is known."""


def find_repeats(ledger: Ledger, ending: Ending, passages: Sequence[Passage]) -> Causes:
    """The ledger's faults must be in reading order."""
    causes = _restated(ledger, ending) | _written_again(ledger.report.faults, passages)
    causes |= _concluded(ledger) | _found_twice(ledger.report.faults) | _from_tool(ledger)
    if causes and ledger.values:
        ledger.replay(ledger.values[0])
    return causes


def _found_twice(faults: list[Fault]) -> Causes:
    """Two checkers may prove the same number wrong."""
    first: dict[Span, Fault] = {}
    return {
        fault: original for fault in faults if (original := first.setdefault(fault.span, fault)) is not fault
    }


def _from_tool(ledger: Ledger) -> Causes:
    """A faithful copy of a tool's result that was already corrupt."""
    corrupt = {
        value.text: value for value in reversed(ledger.results) if value.role == "tool" and value.tainted
    }
    return {
        fault: None
        for fault in ledger.report.faults
        if (result := corrupt.get(fault.written or ""))
        and fault.span.message > result.span.message
        and not ledger.tool_at(fault.span)
    }


def _restated(ledger: Ledger, ending: Ending) -> Causes:
    """`47 × 23 = 1071`, after the step that made it 1071."""
    conclusions = {value.fault for value in ledger.restatements}
    others = (fault for fault in ledger.report.faults if conclusions and fault not in conclusions)
    first = next((fault for fault in others if fault.reaches_answer or ending.is_explained_by(fault)), None)
    causes: Causes = {}
    for value in ledger.restatements:
        same = ledger.by_size[magnitude(value.written)][:_MOST_CONCLUSIONS]
        carriers = [other for other in same if other.index < value.index and other.tainted]
        is_answer = ending.answer is not None and value.written == ending.answer.value
        follows = first and is_answer and reading_order(first.span) < reading_order(value.span)
        if value.fault and (carriers or follows):
            causes[value.fault] = None
            value.fault, value.inputs = None, carriers[-1:]
            value.holds = (first,) if first and not carriers else ()
    return causes


def _written_again(faults: list[Fault], passages: Sequence[Passage]) -> Causes:
    """A reply that writes its thinking out again repeats the faults in it."""
    starts = [reading_order(passage.span(passage.tokens[0])) for passage in passages if passage.tokens]
    first: dict[tuple[str, str | None, str | None], Fault] = {}
    causes: Causes = {}
    for fault in faults:
        original = first.setdefault((fault.sentence, fault.written, fault.correct), fault)
        if bisect_right(starts, reading_order(original.span)) != bisect_right(
            starts, reading_order(fault.span)
        ):
            causes[fault] = original
            original.corrupted += [fault.span, *fault.corrupted]
            original.corrected, original.mends_answer = fault.corrected, fault.mends_answer
            original.reaches_answer = fault.reaches_answer
    return causes


def _concluded(ledger: Ledger) -> Causes:
    """A procedure's wrong conclusion, after a false equation whose right value is never written."""
    conclusions = [fault for fault in ledger.report.faults if fault.unless_explained]
    cause = _first_standing(ledger) if conclusions else None
    causes: Causes = {}
    for fault in conclusions:
        if cause and reading_order(cause.span) < reading_order(fault.span):
            causes[fault] = cause
            cause.reaches_answer, cause.mends_answer = fault.reaches_answer, None
            cause.corrupted += [fault.span, *fault.corrupted]
    return causes


def _first_standing(ledger: Ledger) -> Fault | None:
    for value in ledger.values:
        if value.fault:
            size = magnitude(number_in(value.fault.correct) or 0)
            same = ledger.by_size.get(size) if size > 9 else None
            if not same or same[-1].index < value.index:
                return value.fault
    return None
