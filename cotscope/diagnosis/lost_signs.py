"""A sign that is lost in words: `the difference is 350, which leaves us at -350`.

Magnitudes are often worked with and signed later, so the proof is the next step: the model writes just what
that part of the question comes to with the one sign reversed, before it has written the true value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.discrepancies import first_written
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like, significant
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.footing import is_imagined
from cotscope.read.tokens import Passage
from cotscope.read.tree import Node

_MOST_OPERANDS = 40
_MOST_MENTIONS = 8
_FEWEST_DIGITS = 3


@dataclass(frozen=True, slots=True)
class _Reversal:
    term: Exact
    """What one worked part of the question comes to."""
    is_subtracted: bool
    due: Exact
    """What it makes with its neighbours."""
    reversed: Exact
    """What they make with its sign reversed."""


def check_lost_signs(ledger: Ledger, passages: Sequence[Passage], answer: Value) -> None:
    asked = ledger.question.expression
    if asked is None or len(ledger.given) > _MOST_OPERANDS:
        return
    found = []
    for reversal in _reversals(asked):
        outcome = _outcome(ledger, reversal, answer)
        if (
            outcome
            and (value := _culprit(ledger, reversal, outcome))
            and not is_imagined(passages, outcome.span)
        ):
            found.append((value, outcome, reversal))
    if not found:
        return
    value, outcome, reversal = min(found, key=lambda each: each[0].index)
    # A false equation that only restates the lost sign gives way; any other fault is the surer finding.
    faults = ledger.report.faults
    is_final = answer.written == reversal.reversed
    if all(
        reading_order(fault.span) > reading_order(outcome.span)
        and not fault.span.overlaps(outcome.span)
        and (fault.written == value.text or not is_final)
        for fault in faults
    ):
        fault = _accuse(ledger, value, outcome, reversal)
        fault.reaches_answer = is_final or None


def _reversals(asked: Node) -> Iterator[_Reversal]:
    for node in asked.branches():
        if node.value is None or node.form not in ("sum", "product"):
            continue
        if node.form == "product":
            for part in node.parts if node is asked else ():
                if part.parts and part.value:
                    yield _Reversal(part.value, False, node.value, -node.value)
            continue
        terms = [
            (part.value or 0) * (-1 if sign == "-" else 1)
            for sign, part in zip(node.signs, node.parts, strict=True)
        ]
        totals = list(accumulate(terms))
        for at, (sign, part) in enumerate(zip(node.signs, node.parts, strict=True)):
            for total in dict.fromkeys((totals[max(at, 1) % len(totals)], totals[-1])) if part.parts else ():
                yield _Reversal(part.value or 0, sign == "-", total, total - 2 * terms[at])
            if 0 < at < len(terms) - 1:
                yield _Reversal(totals[at], False, totals[at + 1], totals[at + 1] - 2 * totals[at])


def _outcome(ledger: Ledger, reversal: _Reversal, answer: Value) -> Value | None:
    """Where the reversed value is first written."""
    wrong, due = reversal.reversed, reversal.due
    if wrong == -due:
        return first_written(ledger, answer) if answer.written == wrong else None
    size = magnitude(wrong)
    same = ledger.by_size.get(size, [])[:_MOST_MENTIONS]
    if not same or size in ledger.given_by_size or size in ledger.implied:
        return None
    is_final = answer.written == wrong
    right = ledger.by_size.get(magnitude(due), ())
    worked = [value for value in right if value.digits]
    is_first = not worked or worked[0].index > same[0].index
    is_reached = any(value.digits for value in same) and any(value.written == wrong for value in same)
    is_telling = len(significant(shown_like(size))) >= _FEWEST_DIGITS
    return same[0] if is_reached and (is_final or (is_first and is_telling)) else None


def _culprit(ledger: Ledger, reversal: _Reversal, outcome: Value) -> Value | None:
    """The part, where it was last given with the wrong sign; or else the step that took it in."""
    size = magnitude(reversal.term)
    written = [
        value for value in ledger.values[: outcome.index + 1] if value.role not in ("given", "implied")
    ]
    mentions = [value for value in written if value.digits and magnitude(value.written) == size]
    is_ever_right = any(value.written == reversal.term < 0 for value in mentions)
    if (
        mentions
        and mentions[-1].written == -reversal.term
        and not (reversal.is_subtracted or is_ever_right or _is_inner(ledger, mentions[-1]))
    ):
        wrong = mentions[-1]
        return next(value for value in mentions if value.written == wrong.written and _is_near(value, wrong))
    # Two terms alone may be magnitudes, whose signs are left to the words.
    if (
        len(outcome.inputs) > 2
        and reversal.reversed != -reversal.due
        and outcome.written == reversal.reversed
    ):
        return outcome
    return None


def _is_inner(ledger: Ledger, mention: Value) -> bool:
    """A bracket may rightly come to this, with the minus before it still to be applied."""
    return any(node.parts and node.value == mention.written for node in ledger.covers)


def _is_near(value: Value, later: Value) -> bool:
    return later.span.start - value.span.start < 40 and value.span.message == later.span.message


def _accuse(ledger: Ledger, value: Value, outcome: Value, reversal: _Reversal) -> Fault:
    term = shown_like(reversal.term)
    if value.digits:
        sentence = f"the sign is wrong: that part of the question comes to {quoted(term)}"
        fault = Fault("sign", value.span, sentence, value.text, term)
        value.pinned = reversal.term
    else:
        fault = Fault("sign", value.span, f"the term with {quoted(term.lstrip('-'))} has the wrong sign")
    outcome.holds, outcome.pinned = (fault,), reversal.due
    ledger.accuse(value, fault)
    ledger.replay(value)
    ledger.restatements += [
        each
        for each in ledger.results
        if each.fault and each.index > outcome.index and each.written == value.written
    ]
    return fault
