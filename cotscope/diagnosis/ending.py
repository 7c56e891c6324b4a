"""How an attempt came out, and where its answer stands in the data flow."""

from dataclasses import dataclass

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_shifted, magnitude, number_in
from cotscope.diagnosis.seam import Answer, Fault, Work
from cotscope.diagnosis.target import Target, text_answer
from cotscope.diagnosis.work import turns
from cotscope.finding import Outcome
from cotscope.trace import Finish, Trace

_UNFINISHED: dict[Finish | None, Outcome] = {
    "error": "error",
    "refusal": "refused",
    "length": "truncated",
    "cut": "truncated",
    "turn_limit": "truncated",
}


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    target: Target
    answer: Answer | None = None
    value: Value | None = None

    def is_explained_by(self, fault: Fault) -> bool:
        """Whether the answer is out by just what this fault is: at some place value, or as a factor."""
        answer, truth = self.answer.value if self.answer else None, self.target.exact
        written, correct = number_in(fault.written), number_in(fault.correct)
        if answer is None or truth is None or written is None or correct is None or answer == truth:
            return False
        if fault.corrected or fault.reaches_answer is False:
            return False
        return is_shifted(answer - truth, written - correct) or answer * correct == truth * written != 0


def read_ending(trace: Trace, work: Work, target: Target, ledger: Ledger, unverifiable: bool) -> Ending:
    own_turns = turns(trace, work.question)
    stopped = (
        "error" if trace.error else _UNFINISHED.get(own_turns[-1][1].finish_reason) if own_turns else None
    )
    if stopped:
        return Ending(stopped, target)
    answer = ledger.report.answer or work.answer
    if target.text and target.exact is None and not work.question.family and not target.text.isdigit():
        answer = text_answer(work)
    if answer is None:
        return Ending("unanswered", target)
    outcome: Outcome = "unknown" if target.text is None else "correct" if target.accepts(answer) else "wrong"
    if unverifiable and outcome != "correct":
        outcome = "unverifiable"
    return Ending(outcome, target, answer, _value_of(ledger, answer) or _joined(ledger, answer))


def _value_of(ledger: Ledger, answer: Answer) -> Value | None:
    size = None if answer.value is None else magnitude(answer.value)
    found = [
        value
        for value in ledger.values
        if value.span.end == answer.span.end
        and value.span.overlaps(answer.span)
        and size in (None, magnitude(value.written))
    ]
    return max(found, key=lambda value: (value.tainted, bool(value.inputs)), default=None)


def _joined(ledger: Ledger, answer: Answer) -> Value | None:
    """An answer set in blocks was entered block by block, so it is entered again whole."""
    if answer.value is None or not answer.text.isdigit() or ledger.report.answer:
        return None
    sources = [result for result in ledger.results if result.written == answer.value][-1:]
    return ledger.add(Value("copy" if sources else "loose", answer.span, answer.value, answer.text, sources))
