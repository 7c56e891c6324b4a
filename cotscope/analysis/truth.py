"""A problem's ground-truth steps, each with the model's matching step where there is one."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from cotscope.analysis.claims.columns.passes import passes
from cotscope.analysis.claims.counting.attempts import counting
from cotscope.analysis.claims.sequences.listings import listings
from cotscope.analysis.facts import Facts
from cotscope.analysis.text.passage import reading_order
from cotscope.exact import MAX_DIGITS, from_digits, to_text
from cotscope.finding import Diagnosis, Step, TruthStep, Verdict
from cotscope.tasks import TASKS
from cotscope.trace import Span, Trace

_Matches = dict[int, Step | None]
"""By the index of the ground-truth step."""


def truth_steps(trace: Trace, diagnosis: Diagnosis) -> tuple[TruthStep, ...]:
    facts = Facts(trace)
    family, operands = facts.question.family or "", facts.question.operands
    if trace.problem and trace.problem.family in TASKS:
        family, operands = trace.problem.family, trace.problem.operands
    elif family == "subtract":
        family, operands = "sum-list", (operands[0], f"-{operands[1]}")
    elif family == "count-bits":
        family, operands = "count-ones", (f"{from_digits(operands[0]):b}",)
    if family not in TASKS or max(map(len, operands), default=0) > MAX_DIGITS:
        return ()
    try:
        truths = tuple(TASKS[family].steps(operands))
    except ValueError:
        # A recovered expression may be spelt in a way that the calculator does not take.
        return ()
    matches = _MATCHERS.get(family, _by_value)(_Attempt(facts, diagnosis, operands, truths))
    return tuple(replace(truth, step=matches.get(index)) for index, truth in enumerate(truths))


@dataclass(frozen=True)
class _Attempt:
    facts: Facts
    diagnosis: Diagnosis
    operands: Sequence[str]
    truths: tuple[TruthStep, ...]

    def step_at(self, span: Span) -> Step | None:
        """The checked step that ends a span."""
        steps = self.diagnosis.steps
        after = bisect_right(
            steps, (*reading_order(span)[:2], span.end - 1), key=lambda step: reading_order(step.span)
        )
        return steps[after - 1] if after and steps[after - 1].span.overlaps(span) else None

    @cached_property
    def answer(self) -> Step | None:
        """The answer as a step, whether or not any work was checked."""
        diagnosis, span = self.diagnosis, self.diagnosis.answer_span
        if span is None:
            return None
        verdict: Verdict = (
            "right" if diagnosis.outcome == "correct" else "inherited" if diagnosis.root else "doubt"
        )
        return self.step_at(span) or Step(span, verdict, diagnosis.answer, diagnosis.expected)

    def steps_by(self, key: Callable[[str], str]) -> dict[str, list[Step]]:
        """The model's steps by what each should have come to, the earliest last."""
        found: dict[str, list[Step]] = {}
        for step in reversed(self.diagnosis.steps):
            found.setdefault(key(step.correct or step.written or ""), []).append(step)
        return found


def _by_value(attempt: _Attempt) -> _Matches:
    waiting = attempt.steps_by(str)
    return {
        index: waiting[truth.value].pop()
        for index, truth in enumerate(attempt.truths)
        if waiting.get(truth.value)
    }


def _final(attempt: _Attempt) -> _Matches:
    """The last step is the whole sum, or failing that the answer."""
    last = len(attempt.truths) - 1
    worked = attempt.steps_by(str).get(attempt.truths[last].value, [attempt.answer])
    return {last: worked[-1]}


def _columns(attempt: _Attempt) -> _Matches:
    """A column that was worked more than once is shown at its fault, or else the first time."""
    matches: _Matches = {}
    for each in passes(attempt.facts):
        for column in each.columns if each.layout.asked and not each.layout.scale else ():
            step = attempt.step_at(each.span(column))
            for position in range(column.position, column.position + each.layout.width):
                shown = matches.get(position)
                if shown is None or (step and step.verdict == "fault" != shown.verdict):
                    matches[position] = step
    return matches | _final(attempt)


def _partial_products(attempt: _Attempt) -> _Matches:
    """With or without their shift. The running sums of the columns are not looked for."""
    waiting = attempt.steps_by(lambda value: value.rstrip("0"))
    partials = [truth.value.rstrip("0") for truth in attempt.truths if truth.label.startswith("partial")]
    return {
        index: waiting[value].pop() for index, value in enumerate(partials) if waiting.get(value)
    } | _final(attempt)


def _running_totals(attempt: _Attempt) -> _Matches:
    """Each term added to the model's own total, so that the steps after a fault still match."""
    waiting, matches = attempt.steps_by(str), _Matches()
    total = from_digits(attempt.operands[0])
    for index, term in enumerate(attempt.operands[1:]):
        total += from_digits(term)
        if steps := waiting.get(to_text(total)):
            step = matches[index] = steps.pop()
            written = (step.written or "").removeprefix("-").replace(".", "", 1)
            total = from_digits(step.written) if step.written and written.isdecimal() else total
    return _final(attempt) | matches if attempt.truths else matches


def _counted(attempt: _Attempt) -> _Matches:
    """Each occurrence, or each digit, with the count that the model gave for the item that holds it."""
    found = counting(attempt.facts)
    tallies = [each.tally for each in found.attempts if each.tally] if found else []
    if found and found.subject.of_bits and not tallies:
        # A digit that is only listed is no checked step, and is still the model's working.
        longest = max(listings(attempt.facts) or [[]], key=len)
        listed = zip(longest, attempt.operands[0], strict=False)
        return {
            index: attempt.step_at(each.span)
            or Step(each.span, "right" if each.character == bit else "doubt")
            for index, (each, bit) in enumerate(listed)
        }
    matches, start = _Matches(), 0
    for tally in sorted(tallies, key=lambda tally: len(tally.entries))[-1:]:
        subject = tally.subject
        for entry, place in tally.places.items():
            steps = (step for count in entry.counts if (step := attempt.step_at(count.span)))
            if subject.of_bits:
                indexes, start = range(start, start + len(entry.items[0])), start + len(entry.items[0])
            elif place is not None:
                indexes = range(subject.before[place], subject.before[place + len(entry.items)])
            else:
                continue
            matches |= dict.fromkeys(indexes, next(steps, Step(entry.span, "right")))
    return matches


def _copied_runs(attempt: _Attempt) -> _Matches:
    """Each run of digits with its part of the answer, found through the answer's edits."""
    diagnosis, span, matches = attempt.diagnosis, attempt.diagnosis.answer_span, _Matches()
    edits = diagnosis.answer_edits
    if span is None or not (edits or diagnosis.outcome == "correct"):
        return matches
    text = attempt.facts.trace.messages[span.message].text(span.field)
    offsets = [at for at in range(span.start, span.end) if text[at].isdigit()]
    bounds = list(accumulate((len(truth.value) for truth in attempt.truths), initial=0))
    gains = [(edit.correct_end, edit.written_end - edit.correct_end) for edit in edits]
    for index, truth in enumerate(attempt.truths):
        start, end = bounds[index : index + 2]
        first, last = (
            bound + next((gain for at, gain in reversed(gains) if at <= bound), 0) for bound in (start, end)
        )
        if first < last <= len(offsets):
            written = (diagnosis.answer or "")[first:last]
            part = replace(span, start=offsets[first], end=offsets[last - 1] + 1)
            matches[index] = Step(part, "right" if written == truth.value else "fault", written, truth.value)
    return matches


_MATCHERS: dict[str, Callable[[_Attempt], _Matches]] = {
    "add": _columns,
    "multiply": _partial_products,
    "sum-list": _running_totals,
    "letters": _counted,
    "count-words": _counted,
    "count-ones": _counted,
    "copy": _copied_runs,
    "recall": lambda attempt: {0: attempt.answer},
}
