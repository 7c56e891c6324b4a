"""A result that was worked out and then left out of the sum that should have gathered it."""

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted
from cotscope.diagnosis.seam import Fault
from cotscope.diagnosis.target import Target

_LONGEST_REPLAY = 2_000


def check_dropped_result(ledger: Ledger, answer: Value, target: Target) -> None:
    """Proved by replay: the result was worked out among the sum's other terms, and is just what the answer lacks."""
    ancestry = answer.ancestry()
    if answer.ideal is None or target.exact is None or len(ancestry) > _LONGEST_REPLAY:
        return
    lack = magnitude(target.exact - answer.ideal)
    gathered = {magnitude(value.written) for value in ancestry}
    orphan = next((value for value in ledger.results if magnitude(value.written) == lack), None)
    if orphan is None or lack in gathered or len(orphan.digits) < 2:
        return
    sums = [value for value in ancestry if value.index > orphan.index and _is_sum(value)]
    terms = [term for value in sums for term in value.inputs if term.role == "result" and not _is_total(term)]
    if len(terms) < 2 or not min(term.index for term in terms) < orphan.index:
        return
    skipping = (
        value for value in sums if any(term in terms and term.index > orphan.index for term in value.inputs)
    )
    step = next(skipping, sums[-1])
    if step.fault is None and (step.ideal is not None):
        sentence = f"{quoted(orphan.text)} was worked out, and left out of this sum"
        fault = Fault("omission", step.span, sentence, source=orphan.span, mends_answer=not answer.tainted)
        ledger.accuse(step, fault)
        ledger.replay(step)


def _is_sum(value: Value) -> bool:
    return value.role == "expression" and value.node is not None and set(value.node.signs) == {"+"}


def _is_total(value: Value) -> bool:
    return any(map(_is_sum, value.inputs))
