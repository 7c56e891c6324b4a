"""A result or a term that never reached the sum that should have gathered it, or reached it out of place."""

from fractions import Fraction

from cotscope.diagnosis.discrepancies import Discrepancy
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_shifted, magnitude, number_in, quoted, shown_like, significant
from cotscope.diagnosis.seam import Fault
from cotscope.diagnosis.target import Target
from cotscope.read.tree import Node

_LONGEST_REPLAY = 2_000


def check_dropped_result(ledger: Ledger, answer: Value, target: Target) -> Fault | None:
    """The result was worked out among the sum's other terms, and is just what the answer lacks."""
    ancestry = answer.ancestry()
    if answer.ideal is None or target.exact is None or len(ancestry) > _LONGEST_REPLAY:
        return None
    lack = magnitude(target.exact - answer.ideal)
    # An answer that is out by twice one of its terms has that term's sign wrong.
    half = Fraction(lack) / 2
    is_accounted_for = (
        half in ledger.given_by_size
        or half in ledger.implied
        or any(magnitude(value.written) in (lack, half) for value in ancestry)
    )
    orphan = next((value for value in ledger.by_size.get(lack, ()) if _is_worked_out(value)), None)
    if orphan is None or len(orphan.digits) < 2 or is_accounted_for:
        return None
    sums = {
        value: _terms(value, orphan) for value in ancestry if value.index > orphan.index and _is_sum(value)
    }
    terms = [term for found in sums.values() for term in found]
    if len(terms) < 2 or min(term.index for term in terms) > orphan.index:
        return None
    # Terms may be added in any order, so one is missing only where its neighbours meet, or at the end.
    last = next(value for value in reversed(sums) if sums[value])
    step = next((value for value, found in sums.items() if _straddles(found, orphan)), last)
    if step.fault:
        return None
    sentence = f"{quoted(orphan.text)} was worked out, and left out of this sum"
    fault = Fault("omission", step.span, sentence, source=orphan.span, mends_answer=not answer.tainted)
    ledger.accuse(step, fault)
    ledger.replay(step)
    return fault


def check_shifted_term(ledger: Ledger, discrepancy: Discrepancy) -> Fault | None:
    """A number was given too few zeros or too many, and that is the whole of the error."""
    lack = magnitude(discrepancy.due) - magnitude(discrepancy.last.written)
    same = ledger.by_size.get(magnitude(lack), ())[:1]
    if not lack or any(value.index < discrepancy.first.index for value in same):
        return None  # Only the sign is wrong, or it is a subtotal with that term still to come.
    for value in ledger.values[: discrepancy.first.index][:_LONGEST_REPLAY]:
        size = magnitude(value.written)
        is_scaled = value.role == "loose" or (value.role == "result" and _is_scaling(value))
        dues = (size + lack, size - lack) if is_scaled and len(significant(value.digits)) > 3 else ()
        if due := next((each for each in dues if each > 0 and is_shifted(size, each)), None):
            correct = shown_like(value.written * Fraction(due) / size)
            sentence = f"this has the wrong place value: it should be {quoted(correct)}"
            fault = Fault("shift", value.span, sentence, value.text, correct)
            value.pinned = number_in(correct)
            ledger.accuse(value, fault)
            ledger.replay(value)
            return fault
    return None


def _is_worked_out(value: Value) -> bool:
    return value.role in ("result", "tool") or (value.role == "loose" and len(significant(value.digits)) > 3)


def _is_scaling(value: Value) -> bool:
    """Its step goes unsaid, and only moves the point."""
    return any(step.guessed and step.span == value.span and not _is_sum(step) for step in value.inputs)


def check_skipped_term(ledger: Ledger, answer: Value) -> None:
    """The answer lacks just one of the question's terms, and no step uses that term.

    This needs no unbroken thread from the question to the answer.
    """
    asked = ledger.question.expression
    if asked is None or asked.form != "sum" or asked.value is None or len(asked.parts) != len(ledger.given):
        return
    lack = asked.value - answer.written
    terms = zip(asked.signs, ledger.given, strict=True)
    skipped = [term for sign, term in terms if lack == (-term.written if sign == "-" else term.written)]
    if len(skipped) != 1 or skipped[0].used or len(skipped[0].digits) < 2:
        return
    following = ledger.given[skipped[0].index + 1 :][:1]
    steps = (
        value for value in ledger.values if value.role == "expression" and skipped[0] not in value.inputs
    )
    if step := _gathering_of_sign(ledger, asked, skipped[0]) or next(
        (value for value in steps if following and following[0] in value.inputs), None
    ):
        sentence = f"{quoted(skipped[0].digits)} in the question was left out"
        fault = Fault(
            "omission", step.span, sentence, source=skipped[0].span, reaches_answer=True, mends_answer=True
        )
        ledger.accuse(step, fault)


def _gathering_of_sign(ledger: Ledger, asked: Node, skipped: Value) -> Value | None:
    """Where the other terms of its sign are added up by themselves."""
    signed = {
        term: (sign == "-") != (term.written < 0)
        for sign, term in zip(asked.signs, ledger.given, strict=True)
    }
    others = [term for term in signed if term is not skipped and signed[term] == signed[skipped]]
    is_running = all(term.index < skipped.index for term in others) and not signed[skipped]
    total = sum(magnitude(term.written) for term in others)
    return next(iter(ledger.by_size.get(total, ())), None) if len(others) > 1 and not is_running else None


def _straddles(terms: list[Value], orphan: Value) -> bool:
    places = [term.index for term in terms if term.role == "result"]
    return bool(places) and min(places) < orphan.index < max(places)


def _is_sum(value: Value) -> bool:
    return value.role == "expression" and value.node is not None and set(value.node.signs) == {"+"}


def _terms(total: Value, orphan: Value) -> list[Value]:
    """The parts that a sum gathers from earlier working, apart from the total so far."""
    return [
        term
        for term in total.inputs
        if term.role != "given"
        and not any(_is_sum(step) and step.index > orphan.index for step in term.inputs)
    ]
