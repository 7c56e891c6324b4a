"""A total whose operands go unsaid: `47 × 20 = 940, 47 × 3 = 141. Adding those gives 1081.`"""

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_near_miss, quoted, shown_like
from cotscope.diagnosis.seam import Fault
from cotscope.finding import Step
from cotscope.read import cues
from cotscope.read.clauses import Clause, Footing
from cotscope.read.footing import right_edge
from cotscope.read.tree import Node, branch

_MOST_GATHERED = 12
_LEAD = 10


def gather(ledger: Ledger, clause: Clause, accusing: bool) -> Value | None:
    """The lone number as the total or difference of the results that are still waiting to be used."""
    node, written = clause.node, clause.node.value or 0
    waiting = [value for value in ledger.results[-_MOST_GATHERED:] if not value.used and value.digits]
    if len(waiting) < 2 or len(node.digits) < 2:
        return None
    words = [token.text for token in clause.before(_LEAD)]
    is_cued = not cues.GATHERING.isdisjoint(words) and cues.ESTIMATE.isdisjoint(words)
    if not is_cued and len(node.digits) < 4:
        return None
    options = [_total(node, waiting[-count:], "+" * count) for count in range(2, len(waiting) + 1)]
    options.append(_total(node, waiting[-2:], "+-"))
    total = min(options, key=lambda option: abs((option.value or 0) - written))
    due = total.value or 0
    is_stated = (
        is_cued
        and words[0] in (*cues.RESULT_VERBS, "=", ":", "us")
        and right_edge(clause, True) is Footing.FIRM
    )
    is_miss = accusing and is_stated and not ledger.knows(written) and is_near_miss(due, written, node.text)
    if written != due and not (is_miss and total.signs[-1] == "+"):
        return None
    inputs = waiting[-len(total.parts) :]
    for value in inputs:
        value.used = True
    span = clause.passage.span(node.first, node.last)
    source = ledger.add(Value("expression", span, due, inputs=inputs, node=total), findable=False)
    value = ledger.add(Value("result", span, written, node.digits, (source,)))
    if written == due:
        ledger.steps.append((Step(span, "right", node.text, node.text), value))
    else:
        correct = shown_like(due, node.text)
        sentence = f"the last {len(inputs)} results add up to {quoted(correct)}, not {quoted(node.text)}"
        ledger.accuse(value, Fault("arithmetic", span, sentence, node.text, correct, inputs[-1].span))
    return value


def _total(at: Node, values: list[Value], signs: str) -> Node:
    parts = [Node("previous", at.first, at.last, value.written) for value in values]
    return branch("sum", parts, signs, at.first, at.last)
