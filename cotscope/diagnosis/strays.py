"""A slip in a step that is told in words which cannot be read: `three more of those make 3,284`.

The numbers alone must prove it. The stray is one slip from a step on the numbers around it, and no such step
gives it exactly. Then either the slip accounts for a later error, or the model writes the right value in
its place after a word such as `wait`.
"""

from bisect import bisect_right
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cotscope.diagnosis.claimed import Claimed, reading_order
from cotscope.diagnosis.copies import miscopy
from cotscope.diagnosis.corrections import retractions
from cotscope.diagnosis.discrepancies import Discrepancy, factors_of
from cotscope.diagnosis.head_steps import HeadStep, head_steps, is_piece, is_stage
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import (
    is_cut_from,
    is_rounded_copy,
    magnitude,
    quoted,
    shown_like,
    significant,
    trailing_zeros,
)
from cotscope.diagnosis.seam import Fault, Work
from cotscope.exact import Exact

_FEWEST_DIGITS = 3
_LONGEST = 40
_MOST_STRAYS = 60
_MOST_VALUES = 5_000


class Strays:
    def __init__(self, ledger: Ledger, claimed: Claimed, work: Work) -> None:
        self.ledger, self.claimed, self.answer = ledger, claimed, work.answer
        self.doubts = [reading_order(span) for span in retractions(work.passages)]
        self.slips: dict[Value, list[HeadStep]] = {}

    def candidates(self) -> list[Value]:
        found = [
            value
            for value in self.ledger.values
            if value.role == "loose"
            and _FEWEST_DIGITS <= len(significant(value.digits)) <= _LONGEST
            and self.ledger.by_size[magnitude(value.written)][0] is value
            and not self.claimed.holds(value.span)
            and not (self.answer and self.answer.span.overlaps(value.span))
        ]
        return found[:_MOST_STRAYS]

    @cached_property
    def operands(self) -> dict[str, int]:
        """Where each number is last worked with, whatever its place value."""
        return {
            significant(source.digits): value.index
            for value in self.ledger.values
            if value.role in ("expression", "copy")
            for source in value.inputs
        }

    def is_taken_up(self, stray: Value) -> bool:
        return self.operands.get(significant(stray.digits), -1) > stray.index

    def explain(self, discrepancy: Discrepancy, before: tuple[int, int, int] | None) -> Fault | None:
        """The earliest slip that accounts for it."""
        factors = factors_of(self.ledger)
        for stray in self.candidates():
            if stray.index > discrepancy.first.index or (before and reading_order(stray.span) >= before):
                break
            for step in self.slips_of(stray):
                slip = magnitude(step.due - magnitude(stray.written))
                spare = len(significant(stray.digits)) - _FEWEST_DIGITS - (not step.at_hand)
                is_borne_out = (spare >= 0 and discrepancy.is_exactly(slip)) or (
                    spare >= 1 and self.is_taken_up(stray) and discrepancy.is_scaled(slip, factors)
                )
                if is_borne_out:
                    return self.accuse(stray, step)
        return None

    def find_replaced(self) -> None:
        """Slips that the model worked with, and then put right."""
        for stray in self.candidates():
            at = bisect_right(self.doubts, reading_order(stray.span))
            if at < len(self.doubts) and self.is_taken_up(stray) and self.has_lookalike(stray):
                steps = (
                    step for step in self.slips_of(stray) if self.is_replaced(stray, step, self.doubts[at])
                )
                if step := next(steps, None):
                    self.accuse(stray, step).corrected = True

    @cached_property
    def spellings(self) -> list[str]:
        return list({value.digits for value in self.ledger.values[:_MOST_VALUES]})

    def has_lookalike(self, stray: Value) -> bool:
        """A quick test, which spares most strays the search for their step."""
        near = process.extract_iter(stray.digits, self.spellings, scorer=OSA.distance, score_cutoff=3)
        return any(_is_slip(other, stray.digits) for other, *_ in near)

    def is_replaced(self, stray: Value, step: HeadStep, doubt: tuple[int, int, int]) -> bool:
        if step.source.digits and not step.sign:
            return _is_redone(self.ledger, stray, step.source)
        same = [value for value in self.ledger.by_size.get(step.due, ()) if value.digits]
        if not same or same[0].index < stray.index or reading_order(same[-1].span) < doubt:
            return False
        is_telling = len(significant(stray.digits)) > _FEWEST_DIGITS or (step.at_hand and step.sign != "×")
        return is_telling and stray not in same[0].ancestry()

    def slips_of(self, stray: Value) -> list[HeadStep]:
        """The steps that it is one slip from; none if any step gives it exactly."""
        if stray not in self.slips:
            size, steps = magnitude(stray.written), list(head_steps(self.ledger, stray))
            is_innocent = (
                any(
                    step.due == size or (step.source.node and _is_rounded_from(step.due, stray.digits))
                    for step in steps
                )
                or is_stage(self.ledger, size, stray.index)
                or is_piece(self.ledger, stray)
            )
            self.slips[stray] = [
                step
                for step in steps
                if not is_innocent and _is_slip(shown_like(step.due, stray.digits), stray.digits)
            ]
        return self.slips[stray]

    def accuse(self, stray: Value, step: HeadStep) -> Fault:
        if step.source.digits and not step.sign:
            miscopy(self.ledger, stray, step.source)
        else:
            due: Exact = -step.due if stray.written < 0 else step.due
            correct = shown_like(due, stray.digits)
            subject = f"the unsaid step {step.text}" if step.sign else "the step being worked out"
            sentence = f"{subject} comes to {quoted(correct)}, not {quoted(stray.text)}"
            stray.role, stray.pinned = "result", due
            fault = Fault("arithmetic", stray.span, sentence, stray.text, correct, step.source.span)
            self.ledger.accuse(stray, fault)
        self.ledger.replay(stray)
        return self.ledger.report.faults[-1]


def _is_rounded_from(due: Exact, digits: str) -> bool:
    return is_cut_from(due, digits) or is_rounded_copy(digits, due)


def _is_slip(due: str, digits: str) -> bool:
    """One digit changed, lost or gained, two swapped, or a carry missed; and neither is merely rounder."""
    if len(due) != len(digits):
        is_cut = due.startswith(digits) or due.endswith(digits)
        return len(digits) > 5 and not is_cut and OSA.distance(due, digits, score_cutoff=1) == 1
    if trailing_zeros(digits) > trailing_zeros(due) or len(significant(due)) < _FEWEST_DIGITS:
        return False
    distance = OSA.distance(due, digits, score_cutoff=3)
    if distance in (2, 3) and (due + digits).replace(".", "").isdigit():
        return significant(str(abs(int(due.replace(".", "")) - int(digits.replace(".", ""))))) == "1"
    return distance == 1


def _is_redone(ledger: Ledger, stray: Value, original: Value) -> bool:
    """A step that used the stray is taken again with the original, and had not been set out so before."""
    size, due = magnitude(stray.written), magnitude(original.written)
    first: dict[frozenset[Exact], int] = {}
    for value in ledger.values:
        if value.role == "expression":
            first.setdefault(frozenset(magnitude(source.written) for source in value.inputs), value.index)
    steps = [sizes for sizes in first if size in sizes and due not in sizes]
    redone = [first.get(sizes - {size} | {due}) for sizes in steps]
    return any(redone) and all(index > stray.index for index in redone if index)
