"""False equations that are no new fault, since they only repeat or gather up what an earlier one produced."""

from fractions import Fraction

from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_shifted, magnitude
from cotscope.diagnosis.provenance import find_source, trace_expression
from cotscope.read.tree import Node

_RECENT = 60
_TELLING = 4


def carrier_of(ledger: Ledger, claim: Claim) -> Value | None:
    """The earlier value that the right side repeats, where with its faults mended the equation would hold."""
    node = claim.right.node
    if node.parts:
        if not any(_is_tainted(ledger, leaf) for leaf in node.leaves()):
            return None
        traced = trace_expression(ledger, claim.right.passage, node, accusing=False)
        return traced if traced and traced.ideal == claim.source.ideal else None
    found, _ = find_source(ledger, node, 0, set(), alone=True)
    if (
        found
        and found.role != "loose"
        and magnitude(found.written) == magnitude(claim.written)
        and claim.source.ideal
    ):
        is_same = (
            found.ideal is not None and found.ideal * claim.written == claim.source.ideal * found.written
        )
        # Through a procedure's fault nothing can be replayed, but a long number does not recur by chance.
        is_carried = found.tainted and found.ideal is None and len(found.digits) > _TELLING
        if is_same or is_carried or (found.tainted and restates_problem(ledger, claim)):
            return found
    return _scaled(ledger, claim)


def restates_problem(ledger: Ledger, claim: Claim) -> bool:
    asked = ledger.question.expression
    return asked is not None and claim.computed == asked.value and not claim.source.tainted


def _scaled(ledger: Ledger, claim: Claim) -> Value | None:
    """`4932 × 9 = 44,288, so 4932 × 9000 = 44,288,000`."""
    for value in ledger.results[: -_RECENT - 1 : -1]:
        if value.tainted and value.ideal and is_shifted(value.written, claim.written):
            scale = Fraction(claim.written) / value.written
            if value.ideal * scale == claim.source.ideal:
                return value
    return None


def _is_tainted(ledger: Ledger, leaf: Node) -> bool:
    sources = ledger.by_size.get(magnitude(leaf.value or 0))
    return bool(sources and sources[-1].tainted)
