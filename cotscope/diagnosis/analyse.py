"""One trace, from its text to its diagnosis."""

from dataclasses import dataclass, field

from cotscope.diagnosis import procedures
from cotscope.diagnosis.align import RUNAWAY, align
from cotscope.diagnosis.blame import Blame, Ending
from cotscope.diagnosis.claimed import Claimed, reading_order
from cotscope.diagnosis.copies import name_of
from cotscope.diagnosis.equations import Equations
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.outcome import Target, ending, target_of, text_answer
from cotscope.diagnosis.seam import Answer, Fault, Report, Work
from cotscope.diagnosis.self_checks import self_checks
from cotscope.diagnosis.structure import check_structure
from cotscope.diagnosis.tool_path import Use, follow_calls
from cotscope.diagnosis.unsourced import (
    check_answer_copy,
    check_claimed_results,
    check_leap,
    check_runaway,
    prove_miscopy,
)
from cotscope.diagnosis.work import read_summaries, read_work, turns
from cotscope.exact import MAX_DIGITS
from cotscope.finding import Diagnosis, DigitEdit, Doubt, Finding, Link, Outcome
from cotscope.read.markers import calls_as_text
from cotscope.read.tokens import Kind
from cotscope.trace import Trace


@dataclass(slots=True)
class _Flow:
    """The work, checked step by step."""

    ledger: Ledger
    claimed: Claimed
    equations: Equations
    uses: list[Use] = field(default_factory=list)


def diagnose_trace(trace: Trace) -> Diagnosis:
    work = read_work(trace)
    target = target_of(trace, work.question)
    report = _check_procedures(work)
    flow = _follow(trace, work, report)
    end = _ending(trace, work, target, report, flow)
    _explain(work, end, flow)
    blame = Blame(trace, flow.ledger, end)
    findings, steps = blame.findings(), blame.steps()
    doubts = [*report.doubts, *_summary_doubts(trace, work)]
    return Diagnosis(
        end.outcome,
        end.answer.text if end.answer else None,
        end.answer.span if end.answer else None,
        target.text,
        _answer_edits(end),
        findings,
        steps,
        tuple(sorted(doubts, key=lambda doubt: reading_order(doubt.span))),
        self_checks(work.passages, steps, findings, list(blame.corrections.values()), target.text),
        _tool_path(flow.uses, findings, end),
        _notes(trace, work, end, flow, findings),
    )


def _check_procedures(work: Work) -> Report:
    report = Report()
    for check in procedures.CHECKERS:
        check(work, report)
    if report.faults and work.passages[-1].cut:
        cut = [fault for fault in report.faults if _is_cut_short(work, fault)]
        report.faults = [fault for fault in report.faults if fault not in cut]
        report.steps = [
            step for step in report.steps if not any(step.span.overlaps(fault.span) for fault in cut)
        ]
    return report


def _is_cut_short(work: Work, fault: Fault) -> bool:
    passage, span = work.passages[-1], fault.span
    if (span.message, span.field) != (passage.message, passage.field) or passage.text[span.end :].strip(",."):
        return False
    return len(fault.written or "") < len(fault.correct or "") + RUNAWAY


def _follow(trace: Trace, work: Work, report: Report, tools: bool = True) -> _Flow:
    ledger, claimed = Ledger(work.question, report), Claimed(report)
    flow = _Flow(ledger, claimed, Equations(ledger, claimed))
    waiting = list(zip(work.passages, work.clauses, strict=True))[::-1]
    for index, message in turns(trace, work.question):
        while waiting and waiting[-1][0].message == index:
            passage, clauses = waiting.pop()
            since = len(ledger.values)
            flow.equations.read(clauses)
            if tools and (flow.uses or _offers_tools(trace) or calls_as_text(passage.text)):
                check_claimed_results(ledger, passage, since)
        if tools and message.tool_calls:
            flow.uses += follow_calls(ledger, trace, index, work.answer)
            flow.equations.previous = ledger.results[-1] if ledger.results else None
    return flow


def _offers_tools(trace: Trace) -> bool:
    return bool(trace.settings and trace.settings.tools)


def _ending(trace: Trace, work: Work, target: Target, report: Report, flow: _Flow) -> Ending:
    own_turns = turns(trace, work.question)
    if stopped := ending(trace, own_turns[-1][1].finish_reason if own_turns else None):
        return Ending(stopped, target, None, None)
    answer = report.answer or work.answer
    if target.text and target.key is None and target.truth is None and not work.question.family:
        answer = text_answer(work) if not target.text[:MAX_DIGITS].isdigit() else answer
    outcome = _judge(target, answer)
    if outcome in ("wrong", "unknown") and any(use.unverifiable for use in flow.uses):
        outcome = "unverifiable"
    return Ending(outcome, target, answer, _value_of(flow.ledger, answer))


def _judge(target: Target, answer: Answer | None) -> Outcome:
    if answer is None:
        return "unanswered"
    if target.text is None:
        return "unknown"
    return "correct" if target.accepts(answer) else "wrong"


def _value_of(ledger: Ledger, answer: Answer | None) -> Value | None:
    if answer is None:
        return None
    found = [
        value for value in ledger.values[-200:] if value.span.overlaps(answer.span) and value.role != "given"
    ]
    whole = [value for value in found if answer.value is None or abs(value.written) == abs(answer.value)]
    return max(whole, key=lambda value: (value.tainted, bool(value.inputs)), default=None)


def _explain(work: Work, end: Ending, flow: _Flow) -> None:
    """Look further for the cause of an answer that the faults found so far do not account for."""
    ledger, value, target = flow.ledger, end.value, end.target
    if end.outcome == "truncated":
        last = [
            passage
            for passage in (*work.passages[-1:], *(use.call.passage for use in flow.uses[-1:]))
            if passage.cut
        ]
        for passage in last:
            check_runaway(ledger, passage, target)
    if value is None or end.outcome not in ("wrong", "unknown"):
        return
    check_answer_copy(ledger, flow.claimed, value, target, flow.uses)
    if end.outcome == "wrong" and not target.is_met(value.ideal):
        check_leap(ledger, work, value)
        prove_miscopy(ledger, flow.claimed, value, target)
    if end.outcome == "wrong" and not target.is_met(value.ideal):
        check_structure(ledger, value, flow.equations.plans)


def _summary_doubts(trace: Trace, work: Work) -> list[Doubt]:
    summaries = read_summaries(trace, work.question)
    if not summaries.passages:
        return []
    report = _follow(trace, summaries, Report(), tools=False).ledger.report
    return [
        Doubt(fault.span, f"{fault.sentence}, in a summary that is not the model's own words")
        for fault in report.faults
    ]


def _answer_edits(end: Ending) -> tuple[DigitEdit, ...]:
    if end.outcome not in ("wrong", "unverifiable") or end.answer is None or end.target.text is None:
        return ()
    return align(end.target.text, end.answer.text)


def _tool_path(uses: list[Use], findings: tuple[Finding, ...], end: Ending) -> tuple[Link, ...]:
    if not uses:
        return ()
    results = [use.result for use in uses if use.result]
    last = max((reading_order(result.span) for result in results), default=(0, 0, 0))
    faulty = {finding.stage for finding in findings}
    traced = all(use.sent and not use.unverifiable and _is_traced(use) for use in uses)
    call = False if "tool call" in faulty else traced or None
    result = (
        False
        if "tool result" in faulty
        else (bool(results) and all(use.verified for use in uses if use.result)) or None
    )
    answer = None
    if results and any(reading_order(finding.span) > last and not finding.corrected for finding in findings):
        answer = False
    elif end.value and any(value.role == "tool" for value in end.value.ancestry()):
        answer = True
    return Link("tool call", call), Link("tool result", result), Link("answer", answer)


def _is_traced(use: Use) -> bool:
    return all(source.role != "loose" for value in use.sent for source in (value, *value.inputs))


def _notes(
    trace: Trace, work: Work, end: Ending, flow: _Flow, findings: tuple[Finding, ...]
) -> tuple[str, ...]:
    as_text = not flow.uses and any(
        calls_as_text(passage.text) for passage in work.passages if not passage.thinking
    )
    refused = sum(message.is_error for message in trace.messages if not message.example)
    too_long = any(
        token.value is None and token.kind is Kind.NUMBER
        for passage in work.passages
        if len(passage.text) > MAX_DIGITS
        for token in passage.tokens
    )
    stands = any(not finding.corrected and finding.blame == "model" for finding in findings)
    finished = end.outcome not in ("error", "truncated", "refused")
    copied = [value for value in flow.ledger.given if end.answer and value.written == end.answer.value]
    is_echo = end.outcome == "wrong" and copied and work.question.expression and len(copied[0].digits) > 3
    notes = (
        (is_echo, is_echo and f"The answer is {name_of(flow.ledger, copied[0])} of the question, unchanged."),
        (end.target.note, end.target.note),
        (as_text, "A tool call was written as text, so no tool ran."),
        (
            _offers_tools(trace) and finished and not flow.uses and not as_text,
            "A tool was offered and left unused.",
        ),
        (refused, f"The tool refused {refused} call{'s' * (refused > 1)}."),
        (end.outcome == "correct" and stands, "The right answer was reached through a wrong step."),
        (too_long, f"A number of more than {MAX_DIGITS:,} digits was not computed with."),
    )
    return tuple(note for applies, note in notes if applies and note)
