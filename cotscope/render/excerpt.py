"""What there is to say about a result, in no particular format. Every string here is already literal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from cotscope.finding import Diagnosis, Explanation, Finding, Outcome
from cotscope.literal import literal
from cotscope.render.confidence import confidence, finding_confidence
from cotscope.render.digits import DigitDiff, binary_diff, digit_diff, plain_diff, result_diff
from cotscope.render.lines import Line
from cotscope.render.strip import call_strip
from cotscope.render.transcript import quote, wrong_digits
from cotscope.render.words import values_followed
from cotscope.result import Result
from cotscope.trace import Span, Trace
from cotscope.wording import counted, short_id

_LONGEST_REPEATED = 130
"""A longer value is drawn once, in its diff, and not again in its line."""

_LONGEST_ODDS = 10**9
"""No smaller chance is worked out."""

_BLAME = {
    "tool": "This is the tool's fault, not the model's.",
    "harness": "This is the harness's or the server's doing, not the model's.",
}
_PLANTED = "The intervention put this here; the model did not write it."
_VERDICTS: dict[Outcome, str] = {
    "unanswered": "The reply gives no answer.",
    "truncated": "The reply was cut off before it finished, so it counts as neither right nor wrong.",
    "refused": "The model refused to answer.",
    "error": "The attempt failed, through no fault of the model's.",
    "unverifiable": "The server may have altered the digits, so the answer is not judged.",
    "unknown": "There is no ground truth to judge the answer by.",
}
_LOOPED = "The reply was cut off while it repeated itself."
_FRACTION = re.compile(r"(-?[0-9]{1,30})/([1-9][0-9]{0,29})")
_COPIES = ("miscopy", "invented-value", "runaway")
"""Kinds whose two values are a source and its copy. Those of any other are two results."""


@dataclass(frozen=True, slots=True)
class FindingExcerpt:
    finding: Finding
    kind: str
    """The finding's, or `planted` for a fault that an intervention put there."""
    sentence: str
    """To follow `kind: `."""
    standing: str
    """`root cause`, `corrected later`, or nothing."""
    diff: DigitDiff | None
    context: Line
    """The line that the fault stands in, not wrapped. Empty where it would only repeat the diff."""
    path: Line
    """question ──✗── tool call ──✓── …, on the root cause of a trace that called a tool."""
    remarks: tuple[str, ...]
    """The consequence, then blame that is not the model's, then the model's confidence."""
    reading: str
    """How the step was read, and by which rule."""

    @property
    def copied(self) -> bool:
        return _is_copy(self.finding)


@dataclass(frozen=True, slots=True)
class ExplanationExcerpt:
    label: str
    """`hypothesis`, or `shape` for a mere description."""
    sentence: str
    diff: DigitDiff | None
    """Of an operand and its misreading. None where it would repeat the answer's."""
    remarks: tuple[str, ...]
    """How easily it would fit by chance, and what fits as well."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    id: str
    """Short, for `cotscope show`."""
    subject: str
    """Such as `sum60 · tool mode`; empty when neither is known."""
    outcome: Outcome
    model: str
    caveats: tuple[str, ...]
    """What a reader must know before quoting it."""
    findings: tuple[FindingExcerpt, ...]
    verdict: str
    """One sentence on the answer, such as that it is wrong and no cause was located."""
    answer: DigitDiff | None
    """A wrong answer under the expected one."""
    answer_confidence: str
    path: Line
    notes: tuple[str, ...]
    explanation: ExplanationExcerpt | None
    story: str
    followed: str
    """How many values were followed into calls and replies, and how many arrived intact."""

    @property
    def heading(self) -> str:
        return f"{self.subject} · {self.outcome}" if self.subject else self.outcome

    @property
    def root(self) -> FindingExcerpt | None:
        return next((each for each in self.findings if each.finding.root), None)


def excerpt_of(result: Result) -> Excerpt:
    trace, diagnosis = result.trace, result.diagnosis
    answer, expected, span = diagnosis.answer, diagnosis.expected, diagnosis.answer_span
    diff, sureness = None, ""
    if diagnosis.outcome == "wrong" and answer is not None and expected is not None:
        copied = any(_is_copy(finding) and finding.correct == expected for finding in diagnosis.findings)
        compare = digit_diff if copied else result_diff
        diff = compare(expected, answer, diagnosis.answer_edits, "expected", "answer")
        if _is_compound(diagnosis) and len(answer) != len(expected):
            diff = plain_diff(expected, answer, "expected", "answer")
        sureness = confidence(trace, span, answer, expected) if span else ""
    task = trace.problem.task if trace.problem else None
    subject = filter(None, (task if task != "question" else None, trace.mode and f"{trace.mode} mode"))
    return Excerpt(
        id=short_id(trace.id),
        subject=literal(" · ".join(subject)),
        outcome=diagnosis.outcome,
        model=literal(trace.model or ""),
        caveats=tuple(map(literal, _caveats(result))),
        findings=tuple(finding_excerpt(result, finding) for finding in diagnosis.findings),
        verdict=literal(_verdict(trace, diagnosis)),
        answer=diff,
        answer_confidence=sureness,
        path=call_strip(diagnosis.tool_path),
        notes=tuple(map(literal, diagnosis.notes)),
        explanation=next((_explanation(each, diagnosis) for each in diagnosis.explanations), None),
        story=literal(diagnosis.story),
        followed=values_followed(len(diagnosis.transfers), sum(each.intact for each in diagnosis.transfers)),
    )


def finding_excerpt(result: Result, finding: Finding) -> FindingExcerpt:
    trace = result.trace
    diff = None
    if finding.written is not None and finding.correct is not None:
        copied = finding.kind == "miscopy" and finding.source
        source = _place(trace, copied) if copied else "correct"
        written = "written" if finding.stage in ("reasoning", source) else finding.stage
        compare = digit_diff if _is_copy(finding) else result_diff
        compare = binary_diff if finding.kind == "conversion" else compare
        diff = compare(finding.correct, finding.written, finding.edits, source, written)
        if finding.kind == "arithmetic" and (due := _over_denominator(finding.correct, finding.written)):
            diff = plain_diff(due, finding.written, source, written)
        elif is_unlike_copy(finding):
            diff = plain_diff(finding.correct, finding.written, source, written)
    planted = _is_planted(trace, finding)
    blame = _PLANTED if planted else _BLAME.get(finding.blame)
    remarks = (finding.consequence, blame, finding_confidence(trace, finding))
    return FindingExcerpt(
        finding=finding,
        kind="planted" if planted else finding.kind,
        sentence=literal(finding.sentence),
        standing="root cause" if finding.root else "corrected later" if finding.corrected else "",
        diff=diff,
        context=() if diff and finding.stage != "reasoning" else _context(trace, finding, bool(diff)),
        path=call_strip(result.diagnosis.tool_path) if finding.root else (),
        remarks=tuple(literal(remark) for remark in remarks if remark),
        reading=literal(_reading(finding, diff)),
    )


def was_forced(trace: Trace) -> bool:
    """A call was required, and the first turn is one. A server may ignore the requirement."""
    turns = (turn for turn in trace.messages if turn.role == "assistant" and not turn.example)
    first = next(turns, None)
    return bool(trace.settings and trace.settings.require_tool and first and first.tool_calls)


def is_unlike_copy(finding: Finding) -> bool:
    """The value stands where a copy was due, and does not resemble one."""
    lengths = len(finding.written or ""), len(finding.correct or "")
    is_apart = finding.rule == "tool-result-misreported" or 0 < 2 * min(lengths) < max(lengths)
    return finding.kind == "miscopy" and not finding.edits and is_apart


def _is_compound(diagnosis: Diagnosis) -> bool:
    """Several faults made the answer. Lined up with the right one, it would show a slip that never was."""
    standing = [each for each in diagnosis.findings if not each.corrected]
    is_one_slip = any(
        (each.written, each.correct) == (diagnosis.answer, diagnosis.expected) for each in standing
    )
    return len(standing) > 1 and bool(diagnosis.answer_edits) and not is_one_slip


def _over_denominator(correct: str, written: str) -> str:
    """The right fraction over the model's denominator, where that is a multiple of its own."""
    due, given = _FRACTION.fullmatch(correct), _FRACTION.fullmatch(written)
    if not (due and given) or due[2] == given[2] or int(given[2]) % int(due[2]):
        return ""
    return f"{int(due[1]) * (int(given[2]) // int(due[2]))}/{given[2]}"


def _is_copy(finding: Finding) -> bool:
    return finding.kind in _COPIES


def _reading(finding: Finding, diff: DigitDiff | None) -> str:
    """A long copy is drawn against its source, which shows the reading better."""
    repeats = diff and _is_copy(finding) and len(finding.read_as) > _LONGEST_REPEATED
    read = f"read as {finding.read_as}" if finding.read_as and not repeats else ""
    return " · ".join(filter(None, (read, finding.rule and f"rule {finding.rule}")))


def _explanation(explanation: Explanation, diagnosis: Diagnosis) -> ExplanationExcerpt:
    written, correct, diff = explanation.written, explanation.correct, None
    is_of_an_operand = explanation.kind != "shape" and correct != diagnosis.expected
    if written is not None and correct is not None and is_of_an_operand:
        labels = ("as asked", "if read as") if explanation.kind == "misread" else ("correct", "if taken as")
        diff = replace(digit_diff(correct, written, explanation.edits, *labels), hypothetical=True)
    chance = explanation.chance and Fraction(explanation.chance)
    remarks = (
        chance and f"A random error would match this {_one_in(chance)}.",
        explanation.rival and f"It also results if {explanation.rival.rstrip('.')}.",
    )
    label = "shape" if explanation.kind == "shape" else "hypothesis"
    said = tuple(literal(str(remark)) for remark in remarks if remark)
    return ExplanationExcerpt(label, literal(explanation.sentence), diff, said)


def _one_in(chance: Fraction) -> str:
    """To two significant figures."""
    odds = round(1 / chance)
    return f"{'less than ' * (odds >= _LONGEST_ODDS)}1 time in {round(odds, 2 - len(str(odds))):,}"


def _is_planted(trace: Trace, finding: Finding) -> bool:
    planted = trace.intervention.planted if trace.intervention else ()
    return finding.blame == "harness" and any(map(finding.span.overlaps, planted))


def _caveats(result: Result) -> Iterator[str]:
    trace = result.trace
    if trace.demo:
        yield "Demo data: a real trace that comes with cotscope."
    if change := trace.intervention:
        yield (
            f"An intervention on trace {short_id(change.parent)} ({change.kind}, {change.method}). "
            f"{change.description.rstrip('.')}."
        )
    if was_forced(trace):
        yield "The tool call was forced; its digits are the model's own."
    if trace.thought_anyway:
        yield "Thinking was asked to be off, and the model thought all the same."
    if result.diagnosis.showed_working:
        yield "The model was asked for the answer alone, and showed working all the same."
    kinds = {message.reasoning_kind for message in trace.messages}
    if "summary" in kinds:
        yield "The thinking shown is the provider's summary, not the model's own working."
    elif "hidden" in kinds:
        yield "The provider withheld the model's thinking."
    yield from trace.notes


def _verdict(trace: Trace, diagnosis: Diagnosis) -> str:
    steps = len(diagnosis.steps)
    checked = f"{counted(steps, 'step')} checked" if steps else "no steps to check"
    if diagnosis.outcome == "correct":
        despite = f" despite {counted(len(diagnosis.findings), 'fault')}" if diagnosis.findings else ""
        return f"The answer is right{despite} ({checked})."
    if diagnosis.looped:
        return _LOOPED
    if diagnosis.outcome != "wrong":
        return " ".join(filter(None, (_VERDICTS[diagnosis.outcome], trace.error)))
    if diagnosis.root:
        return f"The answer is wrong ({checked})."
    if not steps:
        return "Wrong, not located: the reply has no steps that could be checked."
    found = "no fault in them reaches the answer" if diagnosis.findings else "no fault was found"
    return f"Wrong, not located: {checked}, and {found}."


def _place(trace: Trace, span: Span) -> str:
    role = trace.messages[span.message].role
    if role == "assistant":
        return "tool call" if span.field.startswith("tool_calls") else "earlier"
    return "tool result" if role == "tool" else "question"


def _context(trace: Trace, finding: Finding, has_diff: bool) -> Line:
    value = trace.text(finding.span)
    line = quote(trace, finding.span, "fault", wrong_digits(value, finding))
    has_words = any(character.isalnum() for part in line if part.tone == "plain" for character in part.text)
    return line if not has_diff or (has_words and len(value) <= _LONGEST_REPEATED) else ()
