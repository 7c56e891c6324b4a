"""A sign that is lost in words: `the difference is 350, which leaves us at -350`.

Magnitudes are often worked with and signed later, so the proof is what follows: the model writes just what
that part of the question comes to with the one sign reversed, before it has written the true value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like, significant
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.footing import is_imagined
from cotscope.read.tokens import Passage
from cotscope.read.tree import Node, substituted

_MOST_OPERANDS = 40
_MOST_MENTIONS = 8
_FEWEST_DIGITS = 3
_SAME_BREATH = 40
"""In characters."""


@dataclass(frozen=True, slots=True)
class _Reversal:
    term: Exact
    """What one part of the question comes to."""
    is_subtracted: bool
    due: Exact
    """What it makes with its neighbours."""
    reversed: Exact
    """What they make with its sign reversed."""
    within: Node


def check_lost_signs(ledger: Ledger, passages: Sequence[Passage], answer: Value) -> None:
    asked = ledger.question.expression
    if asked is None or len(ledger.given) > _MOST_OPERANDS:
        return
    found = []
    for reversal in _reversals(asked):
        if outcome := _outcome(ledger, reversal, answer):
            onward = _onward(asked, reversal)
            value = _culprit(ledger, reversal, outcome, onward, onward == answer.written)
            if value and not is_imagined(passages, outcome.span):
                found.append((value, outcome, reversal, onward == answer.written))
    if not found:
        return
    value, outcome, reversal, is_final = min(found, key=lambda each: each[0].index)
    # A false equation that only restates the lost sign gives way; any other fault is the surer finding.
    if all(
        reading_order(fault.span) > reading_order(outcome.span)
        and not fault.span.overlaps(outcome.span)
        and (fault.written == value.text or not is_final)
        for fault in ledger.report.faults
    ):
        _accuse(ledger, value, outcome, reversal).reaches_answer = is_final or None


def _reversals(asked: Node) -> Iterator[_Reversal]:
    if asked.form == "product" and asked.value:
        for part in asked.parts:
            if part.parts and part.value:
                yield _Reversal(part.value, False, asked.value, -asked.value, asked)
    for node in asked.branches():
        if node.form != "sum" or node.value is None or len(node.parts) < 2:
            continue
        parts = [(part.value or 0, sign == "-") for sign, part in zip(node.signs, node.parts, strict=True)]
        terms = [-value if is_subtracted else value for value, is_subtracted in parts]
        totals = list(accumulate(terms))
        for at, (value, is_subtracted) in enumerate(parts):
            for total in dict.fromkeys((totals[max(at, 1)], totals[-1])):
                yield _Reversal(value, is_subtracted, total, total - 2 * terms[at], node)
            if 0 < at < len(terms) - 1:
                yield _Reversal(totals[at], False, totals[at + 1], totals[at + 1] - 2 * totals[at], node)


def _onward(asked: Node, reversal: _Reversal) -> Exact | None:
    """What the whole question then comes to."""
    node = reversal.within
    return substituted(asked, node, (node.value or 0) + reversal.reversed - reversal.due).value


def _outcome(ledger: Ledger, reversal: _Reversal, answer: Value) -> Value | None:
    """Where the reversed value is first written."""
    wrong, size = reversal.reversed, magnitude(reversal.reversed)
    same = ledger.by_size.get(size, [])[:_MOST_MENTIONS]
    if not any(value.digits for value in same) or same[0].tainted:
        return None
    if answer.written == wrong != reversal.due:
        return next(value for value in same if value.digits or wrong != -reversal.due)
    if (
        size in ledger.given_by_size
        or size in ledger.implied
        or all(value.written != wrong for value in same)
    ):
        return None
    return None if _first_result(ledger, reversal.due) < _first_result(ledger, wrong) else same[0]


def _first_result(ledger: Ledger, number: Exact | None) -> int:
    """The index at which it is first written out; past the end if it never is."""
    same = ledger.by_size.get(magnitude(number), ()) if number is not None else ()
    return next((value.index for value in same if value.digits), len(ledger.values))


def _culprit(
    ledger: Ledger, reversal: _Reversal, outcome: Value, onward: Exact | None, is_final: bool
) -> Value | None:
    """The part, where it was last given with the wrong sign; or else the step that took it in."""
    truth = ledger.question.expression.value if ledger.question.expression else None
    goes_on = (
        magnitude(onward or 0) != magnitude(reversal.reversed)
        and _is_telling(onward or 0)
        and outcome.index < _first_result(ledger, onward) < _first_result(ledger, truth)
    )
    if not (goes_on or is_final or _is_telling(reversal.reversed)):
        return None
    if mention := _wrong_mention(ledger, reversal, outcome):
        return mention
    if reversal.reversed == -reversal.due or outcome.written != reversal.reversed:
        return None
    # Two terms alone may be magnitudes, whose signs are left to the words.
    is_rewrite = outcome.role == "expression" and len(outcome.inputs) > 2
    return outcome if is_rewrite or (goes_on and outcome.role in ("expression", "loose")) else None


def _is_telling(number: Exact) -> bool:
    return len(significant(shown_like(magnitude(number)))) >= _FEWEST_DIGITS


def _wrong_mention(ledger: Ledger, reversal: _Reversal, outcome: Value) -> Value | None:
    term = reversal.term
    mentions = [
        value
        for value in ledger.values[len(ledger.given) : outcome.index]
        if value.digits and magnitude(value.written) == magnitude(term)
    ]
    if not mentions or mentions[-1].written != -term or reversal.is_subtracted:
        return None
    is_ever_right = any(value.written == term < 0 for value in mentions)
    # A bracket may rightly come to this, with the minus before it still to be applied.
    if (
        is_ever_right
        or magnitude(term) in ledger.given_by_size
        or any(node.value == -term for node in ledger.covers)
    ):
        return None
    last = mentions[-1].span
    return next(
        value
        for value in mentions
        if value.written == -term
        and value.span.message == last.message
        and last.start - value.span.start < _SAME_BREATH
    )


def _accuse(ledger: Ledger, value: Value, outcome: Value, reversal: _Reversal) -> Fault:
    term = shown_like(reversal.term)
    if value is not outcome:
        sentence = f"the sign is wrong: that part of the question comes to {quoted(term)}"
        fault = Fault("sign", value.span, sentence, value.text, term)
        value.pinned, outcome.holds = reversal.term, (fault,)
    else:
        sentence = f"the term with {quoted(term.lstrip('-'))} was taken with the wrong sign"
        fault = Fault("sign", value.span, sentence)
        if value.digits:
            fault.written, fault.correct = value.text, shown_like(reversal.due)
    outcome.pinned = reversal.due
    ledger.accuse(value, fault)
    ledger.replay(value)
    ledger.restatements += [
        each
        for each in ledger.results
        if each.fault and each.index > outcome.index and each.written == value.written
    ]
    return fault
