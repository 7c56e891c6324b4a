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
_STATING = cues.RESULT_VERBS | {"=", ":", "us"}


def gather(ledger: Ledger, clause: Clause, accusing: bool) -> Value | None:
    """The lone number as the result of a step that is done in the head, on the values last written."""
    node, written = clause.node, clause.node.value or 0
    if len(node.digits) < 2 or not ledger.results:
        return None
    words = [token.text for token in clause.before(_LEAD)]
    is_cued = not cues.GATHERING.isdisjoint(words) and cues.ESTIMATE.isdisjoint(words)
    if not is_cued and len(node.digits) < 3:
        return None
    totals = _totals(ledger)
    for inputs, signs in (*totals, *_single_steps(ledger)):
        if _expression(node, inputs, signs).value == written:
            value = _enter(ledger, clause, inputs, signs)
            ledger.steps.append((Step(value.span, "right", node.text, node.text), value))
            return value
    is_stated = is_cued and words[0] in _STATING and right_edge(clause, worded=True) is Footing.FIRM
    if not (accusing and is_stated and totals) or ledger.knows(written):
        return None
    inputs, signs = min(totals, key=lambda total: abs(sum(value.written for value in total[0]) - written))
    due = sum(value.written for value in inputs)
    # A total that is out by as much as a term may have gathered a term that was not read.
    is_close = abs(due - written) * 2 < min(abs(value.written) for value in inputs)
    if not (is_near_miss(due, written, node.text) and (is_close or ledger.knows(due))):
        return None
    value, correct = _enter(ledger, clause, inputs, signs), shown_like(due, node.text)
    sentence = f"the last {len(inputs)} results add up to {quoted(correct)}, not {quoted(node.text)}"
    ledger.accuse(value, Fault("arithmetic", value.span, sentence, node.text, correct, inputs[-1].span))
    return value


def _totals(ledger: Ledger) -> list[tuple[list[Value], str]]:
    """The sum of the last two, three… results that are still waiting to be used."""
    waiting = [value for value in ledger.results[-_MOST_GATHERED:] if not value.used and value.digits]
    return [(waiting[-count:], "+" * count) for count in range(2, len(waiting) + 1)]


def _single_steps(ledger: Ledger) -> list[tuple[list[Value], str]]:
    """One of the last results, with the number written last."""
    other = next((value for value in ledger.values[:-4:-1] if value.digits), None)
    results = [value for value in ledger.results[:-4:-1] if value is not other]
    return [([result, other], signs) for result in results for signs in ("++", "+-", "**")] if other else []


def _enter(ledger: Ledger, clause: Clause, inputs: list[Value], signs: str) -> Value:
    node, expression = clause.node, _expression(clause.node, inputs, signs)
    span = clause.passage.span(node.first, node.last)
    for value in inputs:
        value.used = True
    source = Value("expression", span, expression.value or 0, inputs=inputs, node=expression, guessed=True)
    return ledger.add(
        Value("result", span, node.value or 0, node.digits, (ledger.add(source, findable=False),))
    )


def _expression(at: Node, values: list[Value], signs: str) -> Node:
    parts = [Node("previous", at.first, at.last, value.written) for value in values]
    return branch("product" if "*" in signs else "sum", parts, signs, at.first, at.last)
