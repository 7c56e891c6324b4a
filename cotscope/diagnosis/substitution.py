"""Faults proved by putting what the model wrote into the question, and getting the model's own answer.

This needs no unbroken thread from the question to the answer, so it works where steps go unsaid.
"""

from rapidfuzz.distance import OSA

from cotscope.diagnosis.copies import describe_copy, name_of
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.tree import Node, substituted

_MOST_OPERANDS = 40
_MOST_VALUES = 400


def check_by_substitution(ledger: Ledger, answer: Value) -> None:
    asked = ledger.question.expression
    if asked is None or len(ledger.given) > _MOST_OPERANDS:
        return
    # A wrong product may come from any of its unsaid partial products, so only sums are tried.
    parts = [*asked.leaves(), *(part for part in asked.branches()[:-1] if part.form == "sum")]
    written = [value for value in ledger.values if value.role in ("loose", "expression")]
    for value in written[:_MOST_VALUES]:
        for part in parts:
            worth = _stands_for(value, part)
            if worth is not None and substituted(asked, part, worth).value == answer.written:
                fault = _fault(ledger, value, part)
                fault.reaches_answer = fault.mends_answer = True
                ledger.accuse(value, fault)
                return


def _stands_for(value: Value, part: Node) -> Exact | None:
    """What the part is worth by the model's account, if this value looks like a slip in writing it."""
    if part.value is None or magnitude(value.written) == magnitude(part.value):
        return None
    if value.node is not None:
        ours, theirs = ([leaf.digits for leaf in node.leaves()] for node in (part, value.node))
        return value.written if len(ours) > 2 and ours == theirs else None
    due = part.digits or shown_like(magnitude(part.value))
    if len(value.digits) < 3 or OSA.distance(due, value.digits, score_cutoff=1) > 1:
        return None
    return magnitude(value.written) * (-1 if part.value < 0 else 1)


def _fault(ledger: Ledger, value: Value, part: Node) -> Fault:
    source = ledger.question.passage.span(part.first, part.last)
    if value.node is not None:
        return Fault(
            "sign", value.span, "a sign changed when this part of the question was copied", source=source
        )
    due = part.digits or shown_like(magnitude(part.value or 0))
    correct = f"-{due}" if value.written < 0 else due
    if part.parts:
        sentence = f"that part of the question comes to {quoted(correct)}, not {quoted(value.text)}"
        return Fault("arithmetic", value.span, sentence, value.text, correct, source)
    operand = next(given for given in ledger.given if given.span == source)
    sentence = describe_copy(name_of(ledger, operand), due, value.digits, " when it was copied")
    return Fault("miscopy", value.span, sentence, value.text, correct, source)
