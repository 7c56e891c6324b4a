"""A result or a term that never reached the sum that should have gathered it."""

from fractions import Fraction

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted
from cotscope.diagnosis.seam import Fault
from cotscope.diagnosis.target import Target

_LONGEST_REPLAY = 2_000


def check_dropped_result(ledger: Ledger, answer: Value, target: Target) -> None:
    """The result was worked out among the sum's other terms, and is just what the answer lacks."""
    ancestry = answer.ancestry()
    if answer.ideal is None or target.exact is None or len(ancestry) > _LONGEST_REPLAY:
        return
    lack = magnitude(target.exact - answer.ideal)
    # An answer that is out by twice one of its terms has that term's sign wrong.
    is_accounted_for = ledger.knows(Fraction(lack) / 2) or any(
        magnitude(value.written) == lack for value in ancestry
    )
    orphan = next((value for value in ledger.results if magnitude(value.written) == lack), None)
    if orphan is None or len(orphan.digits) < 2 or is_accounted_for:
        return
    sums = {
        value: _terms(value, orphan) for value in ancestry if value.index > orphan.index and _is_sum(value)
    }
    terms = [term for found in sums.values() for term in found]
    if len(terms) < 2 or min(term.index for term in terms) > orphan.index:
        return
    # Terms may be added in any order, so one is missing only where its neighbours meet, or at the end.
    last = next(value for value in reversed(sums) if sums[value])
    step = next((value for value, found in sums.items() if _straddles(found, orphan)), last)
    if step.fault is None:
        sentence = f"{quoted(orphan.text)} was worked out, and left out of this sum"
        fault = Fault("omission", step.span, sentence, source=orphan.span, mends_answer=not answer.tainted)
        ledger.accuse(step, fault)
        ledger.replay(step)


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
    if step := next((value for value in steps if following and following[0] in value.inputs), None):
        sentence = f"{quoted(skipped[0].digits)} in the question was left out"
        fault = Fault(
            "omission", step.span, sentence, source=skipped[0].span, reaches_answer=True, mends_answer=True
        )
        ledger.accuse(step, fault)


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
