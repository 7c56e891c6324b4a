"""Where the model recovered from a fault, judged by the numbers that it goes on to write."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.ending import Ending
from cotscope.diagnosis.ledger import Ledger
from cotscope.diagnosis.numbers import magnitude, number_in
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.tokens import Passage
from cotscope.trace import Span

_MOST_RESTORED = 20
_SOON = 400
"""In characters."""
_AT_ONCE = 100
"""The original of a supposed miscopy turns up again in any case, so only a prompt retraction tells."""


def find_corrections(ledger: Ledger, ending: Ending, faults: Iterable[Fault]) -> dict[Fault, Span]:
    """Where each fault's right value was next written, or the right answer next worked out without it."""
    sound, redone = _sound_values(ledger), _right_results(ledger, ending)
    undone, corrections = _undone(ledger), {}
    for fault in faults:
        correct = number_in(fault.correct)
        # A lone digit recurs by chance.
        is_telling = correct is not None and (len(fault.correct or "") > 1 or ending.outcome == "correct")
        if fault.kind == "arithmetic" and correct in ledger.given_by_size:
            is_telling = False  # The question's own number is quoted all along.
        uses = sound.get(magnitude(correct or 0), []) if is_telling else []
        later = undone.get(fault) or _next(uses, fault.span) or _next(redone, fault.span)
        if fault.corrected or (later and fault.corrected is None):
            corrections[fault] = later or fault.span
    return corrections


def not_retracted(
    faults: list[Fault], corrections: dict[Fault, Span], passages: Sequence[Passage]
) -> set[Fault]:
    """The faults that the model does not take back, with a word such as `wait` and then the right value."""
    if not faults:
        return set()
    words = retractions(passages)
    return {
        fault
        for fault in faults
        if not (
            fault in corrections
            and (word := _next(words, fault.span))
            and reading_order(word) < reading_order(corrections[fault])
            and word.start - fault.span.end < (_AT_ONCE if fault.kind == "miscopy" else _SOON)
        )
    }


def retractions(passages: Sequence[Passage]) -> list[Span]:
    """Each word such as `wait`."""
    return [
        passage.span(token)
        for passage in passages
        if not cues.RETRACTING.isdisjoint(passage.words)
        for token in passage.tokens
        if token.text in cues.RETRACTING
    ]


def _next(spans: list[Span], after: Span) -> Span | None:
    at = bisect_right(spans, reading_order(after), key=reading_order)
    return spans[at] if at < len(spans) else None


def _undone(ledger: Ledger) -> dict[Fault, Span]:
    """The faults behind each step that goes back to the true value."""
    restored = [value for value in ledger.results if value.restored][:_MOST_RESTORED]
    return {
        fault: value.span
        for value in reversed(restored)
        for source in value.ancestry(only_tainted=True)
        for fault in source.faults
    }


def _sound_values(ledger: Ledger) -> dict[Exact, list[Span]]:
    """Where each uncorrupted value is written or used."""
    sound: dict[Exact, list[Span]] = {}
    for value in ledger.values:
        if value.role not in ("given", "implied"):
            for source in value.inputs if value.role == "expression" else (value,):
                if not source.tainted:
                    sound.setdefault(magnitude(source.written), []).append(value.span)
    return sound


def _right_results(ledger: Ledger, ending: Ending) -> list[Span]:
    """The steps that come to the right answer. To restate the problem beside it is not to work it out."""
    if ending.answer is None or ending.outcome != "correct":
        return []
    return [
        value.span
        for value in ledger.results
        if value.written == ending.answer.value
        and value.digits
        and not value.tainted
        and (
            value.completes
            or any(operand.role != "given" for source in value.inputs for operand in source.inputs)
        )
    ]
