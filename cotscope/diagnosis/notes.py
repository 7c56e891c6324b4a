"""Facts about a trace that are no fault."""

from collections.abc import Iterator, Sequence

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.copies import name_of
from cotscope.diagnosis.ending import Ending
from cotscope.diagnosis.ledger import Ledger
from cotscope.diagnosis.seam import Work
from cotscope.exact import MAX_DIGITS
from cotscope.finding import Finding
from cotscope.read.markers import calls_as_text
from cotscope.read.tokens import Passage
from cotscope.trace import Trace

_SHORTEST_ECHO = 4


def notes(
    trace: Trace, work: Work, ledger: Ledger, ending: Ending, findings: Sequence[Finding]
) -> tuple[str, ...]:
    found = [*_on_answer(ledger, ending, findings), *_on_tools(trace, work, ledger, ending)]
    if ending.target.note:
        found.append(ending.target.note)
    if any(map(_has_oversized_number, work.passages)):
        found.append(f"A number of more than {MAX_DIGITS:,} digits was not computed with.")
    return tuple(found)


def _on_answer(ledger: Ledger, ending: Ending, findings: Sequence[Finding]) -> Iterator[str]:
    answer = ending.answer
    if answer is None:
        return
    if ending.outcome == "wrong" and ledger.question.expression and len(answer.text) >= _SHORTEST_ECHO:
        for operand in ledger.given:
            if operand.written == answer.value:
                yield f"The answer is {name_of(ledger, operand)} of the question, unchanged."
                return
    standing = [finding for finding in findings if not finding.corrected and finding.blame == "model"]
    if ending.outcome == "correct" and standing:
        reached = next(
            (value.span for value in ledger.results if value.written == answer.value and value.digits),
            answer.span,
        )
        if reading_order(standing[0].span) < reading_order(reached):
            yield "The right answer was reached through a wrong step."


def _on_tools(trace: Trace, work: Work, ledger: Ledger, ending: Ending) -> Iterator[str]:
    if ledger.tools:
        if refused := sum(message.is_error for message in trace.messages if not message.example):
            yield f"The tool refused {refused} call{'s' * (refused > 1)}."
    elif any(calls_as_text(passage) for passage in work.passages if not passage.thinking):
        yield "A tool call was written as text, so no tool ran."
    elif trace.settings and trace.settings.tools and ending.outcome not in ("error", "truncated", "refused"):
        yield "A tool was offered and left unused."


def _has_oversized_number(passage: Passage) -> bool:
    return len(passage.text) > MAX_DIGITS and any(len(token.text) > MAX_DIGITS for token in passage.tokens)
