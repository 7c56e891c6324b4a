"""Blame, worked backwards from the answer: which faults reach it, which were corrected, which is the root."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from cotscope.diagnosis.align import align
from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_shifted
from cotscope.diagnosis.outcome import Target
from cotscope.diagnosis.seam import Answer, Fault
from cotscope.exact import Exact
from cotscope.finding import Finding, Outcome, Stage, Step
from cotscope.read.lexer import literal_value
from cotscope.trace import Span, Trace

_MOST_CONCLUSIONS = 20
_MOST_ORIGINS = 4
"""A value is listed as corrupted under this many of its faults, the earliest, so that cost stays linear."""


@dataclass(frozen=True, slots=True)
class Ending:
    """How the attempt came out."""

    outcome: Outcome
    target: Target
    answer: Answer | None
    value: Value | None
    """The answer's place in the data flow."""


class Blame:
    def __init__(self, trace: Trace, ledger: Ledger, ending: Ending) -> None:
        self.trace, self.ledger, self.ending = trace, ledger, ending
        self.dropped: set[Fault] = set()
        self.corrections: dict[Fault, Span] = {}
        """Where each corrected fault's right value was next written."""
        self.faults: list[Fault] = []
        if ledger.report.faults:
            self._drop_explained()
            kept = (fault for fault in ledger.report.faults if fault not in self.dropped)
            self.faults = sorted(kept, key=lambda fault: reading_order(fault.span))

    def findings(self) -> tuple[Finding, ...]:
        if not self.faults:
            return ()
        reaching = self._reaching()
        self._find_corrections(reaching)
        if not reaching:
            reaching = {
                fault for fault in self.faults if fault not in self.corrections and self._explains(fault)
            }
        corrupted = self._corrupted()
        root = next((fault for fault in self.faults if fault in reaching), None)
        root = None if self.ending.outcome == "correct" else root
        return tuple(self._finding(fault, reaching, corrupted[fault], fault is root) for fault in self.faults)

    def steps(self) -> tuple[Step, ...]:
        steps = list(self.ledger.report.steps)
        for step, value in self.ledger.steps:
            is_new = step.verdict == "fault" and (value is None or value.fault is not None)
            inherits = value is not None and (value.tainted or step.verdict == "fault")
            steps.append(replace(step, verdict="inherited") if inherits and not is_new else step)
        return tuple(sorted(steps, key=lambda step: reading_order(step.span)))

    def _drop_explained(self) -> None:
        """A false conclusion is no new fault when it only states what an earlier one led to."""
        faults, answer = self.ledger.report.faults, self.ending.answer
        self._drop_restatements()
        for fault in [fault for fault in faults if fault.unless_explained][:_MOST_CONCLUSIONS]:
            if cause := self._standing_before(fault):
                self.dropped.add(fault)
                cause.reaches_answer, cause.mends_answer = fault.reaches_answer, None
                cause.corrupted += [fault.span, *fault.corrupted]
        from_tool = [result for result in self.ledger.results if result.role == "tool" and result.tainted]
        if answer and any(result.written == answer.value for result in from_tool):
            self.dropped.update(fault for fault in faults if fault.span.overlaps(answer.span))
        if self.dropped and self.ledger.values:
            self.ledger.replay(self.ledger.values[0])

    def _drop_restatements(self) -> None:
        """`47 × 23 = 1071`, after the step that made it 1071."""
        restatements, answer = self.ledger.restatements, self.ending.answer
        conclusions = {value.fault for value in restatements}
        others = [fault for fault in self.ledger.report.faults if restatements and fault not in conclusions]
        causes = [fault for fault in others if fault.reaches_answer or self._explains(fault)]
        first = min(causes, key=lambda fault: reading_order(fault.span), default=None)
        for value in restatements:
            same = self.ledger.by_size[abs(value.written)][:_MOST_CONCLUSIONS]
            carriers = [other for other in same if other.index < value.index and other.tainted]
            follows = first is not None and reading_order(first.span) < reading_order(value.span)
            holds = (first,) if first and follows and answer and value.written == answer.value else ()
            if value.fault and (carriers or holds):
                self.dropped.add(value.fault)
                value.fault, value.inputs, value.holds = None, carriers[-1:], () if carriers else holds

    def _standing_before(self, conclusion: Fault) -> Fault | None:
        """The first false equation before a conclusion whose right value is never written."""
        for value in self.ledger.values:
            fault = value.fault
            if fault and reading_order(fault.span) < reading_order(conclusion.span):
                correct = _value(fault.correct)
                later = self.ledger.by_size.get(abs(correct), ()) if correct and abs(correct) > 9 else ()
                if not any(other.index > value.index for other in later):
                    return fault
        return None

    def _reaching(self) -> set[Fault]:
        answer, value = self.ending.answer, self.ending.value
        if answer is None:
            return set()
        reaching = {
            fault for fault in self.faults if fault.reaches_answer or fault.span.overlaps(answer.span)
        }
        for source in value.ancestry() if value and value.tainted else ():
            reaching.update(fault for fault in _own(source) if fault.reaches_answer is not False)
        return {fault for fault in reaching if not fault.corrected} - self.dropped

    def _explains(self, fault: Fault) -> bool:
        """Whether the answer is out by just what this fault is out by, at some place value."""
        answer, target = self.ending.answer, self.ending.target
        written, correct = _value(fault.written), _value(fault.correct)
        truth = target.key if target.truth is None else target.truth
        if answer is None or answer.value is None or None in (written, correct, truth) or fault.corrected:
            return False
        assert written is not None and correct is not None and truth is not None
        return fault.reaches_answer is not False and is_shifted(answer.value - truth, written - correct)

    def _find_corrections(self, reaching: set[Fault]) -> None:
        sound: dict[Exact, list[Span]] = {}
        for value in self.ledger.values:
            if value.role == "expression":
                for source in value.inputs:
                    if not source.tainted:
                        sound.setdefault(abs(source.written), []).append(value.span)
            elif value.role not in ("given", "implied") and not value.tainted:
                sound.setdefault(abs(value.written), []).append(value.span)
        for fault in self.faults:
            correct = _value(fault.correct)
            if fault in reaching or fault.corrected is False:
                continue
            spans = sound.get(abs(correct), []) if correct is not None else []
            later = spans[bisect_right(spans, reading_order(fault.span), key=reading_order) :][:1]
            is_telling = len(fault.correct or "") > 1 or self.ending.outcome == "correct"
            if later and is_telling:
                self.corrections[fault] = later[0]
            elif redone := self._redone(fault):
                self.corrections[fault] = redone
            elif fault.corrected:
                self.corrections[fault] = fault.span

    def _redone(self, fault: Fault) -> Span | None:
        """Where the right answer was next worked out without this fault, by whatever route."""
        at = bisect_right(self.right_results, reading_order(fault.span), key=reading_order)
        return self.right_results[at] if at < len(self.right_results) else None

    @cached_property
    def right_results(self) -> list[Span]:
        """The steps that come to the right answer. To restate the problem beside it is not to work it out."""
        answer = self.ending.answer
        if answer is None or self.ending.outcome != "correct":
            return []
        results = [value for value in self.ledger.results if value.written == answer.value and value.digits]
        return [
            value.span
            for value in results
            if not value.tainted
            and any(part.role != "given" for source in value.inputs for part in source.inputs)
        ]

    def _corrupted(self) -> dict[Fault, set[Span]]:
        corrupted = {fault: set(fault.corrupted) for fault in self.faults}
        origins: dict[Value, list[Fault]] = {}
        for value in self.ledger.values:
            if value.tainted:
                inherited = [fault for source in value.inputs for fault in origins.get(source, ())]
                origins[value] = list(dict.fromkeys([*inherited, *_own(value)]))[:_MOST_ORIGINS]
                for fault in origins[value] if value.role != "expression" else ():
                    if fault in corrupted and reading_order(value.span) > reading_order(fault.span):
                        corrupted[fault].add(value.span)
        return corrupted

    def _mends(self, fault: Fault, reaching: set[Fault]) -> bool | None:
        value = self.ending.value
        if self.ending.outcome != "wrong" or fault not in reaching:
            return False if fault in self.corrections and self.ending.outcome == "wrong" else None
        if len(reaching) > 1:
            return False
        if fault.mends_answer is not None:
            return fault.mends_answer
        if value and value.tainted and value.ideal is not None:
            return self.ending.target.is_met(value.ideal)
        return True if self._explains(fault) else None

    def _finding(self, fault: Fault, reaching: set[Fault], corrupted: set[Span], root: bool) -> Finding:
        answer = self.ending.answer
        spans = sorted((span for span in corrupted if not span.overlaps(fault.span)), key=reading_order)
        if answer and fault in reaching and not answer.span.overlaps(fault.span):
            spans = [*(span for span in spans if not span.overlaps(answer.span)), answer.span]
        planted = self.trace.intervention.planted if self.trace.intervention else ()
        finding = Finding(
            fault.kind,
            self._stage(fault.span),
            fault.span,
            fault.sentence,
            fault.written,
            fault.correct,
            fault.source,
            align(fault.correct or "", fault.written or ""),
            "harness" if any(span.overlaps(fault.span) for span in planted) else fault.blame,
            root,
            fault in self.corrections,
            tuple(spans),
            self._mends(fault, reaching),
        )
        return replace(finding, consequence=self._consequence(finding, fault in reaching))

    def _stage(self, span: Span) -> Stage:
        if span.field.startswith("tool_calls"):
            return "tool call"
        if self.trace.messages[span.message].role == "tool":
            return "tool result"
        answer = self.ending.answer
        return "answer" if answer and span.overlaps(answer.span) else "reasoning"

    def _consequence(self, finding: Finding, reaches: bool) -> str:
        outcome = self.ending.outcome
        if finding.corrected:
            return "Later steps put it right."
        if outcome == "correct":
            return "The answer is right all the same."
        if not reaches:
            return (
                "The reply was cut off before an answer."
                if outcome == "truncated"
                else "It was not traced to an answer."
            )
        lead = ""
        if finding.stage == "tool call" and not any(fault.blame == "tool" for fault in self.faults):
            lead = f"The {self.ledger.tool_at(finding.span)} worked on what it was given. "
        elif finding.stage == "answer" and finding.mends_answer and finding.kind == "miscopy":
            return "The right result was in hand until this copy."
        elif len(finding.corrupted) > 1:
            count = len(finding.corrupted) - 1
            lead = f"It passes through {count} later value{'s' * (count > 1)} to the answer. "
        if finding.mends_answer:
            is_digit = finding.kind == "miscopy" and [
                edit.correct_end - edit.correct_start for edit in finding.edits
            ] == [1]
            return f"{lead}With this {'digit restored' if is_digit else 'mended'}, the answer is right."
        if finding.mends_answer is False:
            return f"{lead}Mending this alone does not give the right answer."
        return lead.strip() or "It reaches the answer."


def _own(value: Value) -> tuple[Fault, ...]:
    return (*value.holds, value.fault) if value.fault else value.holds


def _value(text: str | None) -> Exact | None:
    is_number = text and text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit()
    return literal_value(text) if text and is_number else None
