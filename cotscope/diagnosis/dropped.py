"""A result that was worked out and then left out of the sum that should have gathered it."""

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
    # Terms may be added in any order, so one is missing only once the last has been added.
    step = next(value for value in reversed(sums) if sums[value])
    if step.fault is None:
        sentence = f"{quoted(orphan.text)} was worked out, and left out of this sum"
        fault = Fault("omission", step.span, sentence, source=orphan.span, mends_answer=not answer.tainted)
        ledger.accuse(step, fault)
        ledger.replay(step)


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
