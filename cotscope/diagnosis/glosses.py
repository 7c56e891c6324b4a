"""A result with its step in brackets after it: `7061400 (7846 × 900)`."""

from cotscope.diagnosis.difference import locate
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_near_miss, is_rounding, places_of
from cotscope.diagnosis.provenance import trace_expression
from cotscope.finding import Step
from cotscope.read.clauses import Clause
from cotscope.read.tokens import Kind


def check_gloss(ledger: Ledger, clause: Clause, gloss: Clause | None, accusing: bool) -> Value | None:
    """The lone number as the result of the bracket that follows it, where it is that or a near miss."""
    if gloss is None or gloss.start != clause.stop or not gloss.node.parts or gloss.node.value is None:
        return None
    passage, node, due = clause.passage, clause.node, gloss.node.value
    if passage.tokens[gloss.start].kind is not Kind.OPEN or gloss.node.last is passage.tokens[gloss.stop - 1]:
        return None
    written = node.value or 0
    is_right = is_rounding(written, places_of(node.digits), due)
    if not (is_right or (accusing and is_near_miss(due, written, node.text) and not ledger.knows(written))):
        return None
    source = trace_expression(ledger, passage, gloss.node, accusing=False)
    value = ledger.add(
        Value("result", passage.span(node.first, node.last), written, node.digits, [source] if source else [])
    )
    if is_right:
        ledger.steps.append((Step(value.span, "right", node.text, node.text), value))
    else:
        fault, _ = locate(passage, gloss.node, due, node, written)
        fault.inferred = True
        ledger.accuse(value, fault)
    return value
