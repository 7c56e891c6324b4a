"""Division with a remainder: `17 ÷ 5 = 3 remainder 2`."""

from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import quoted
from cotscope.diagnosis.seam import Fault
from cotscope.exact import to_text
from cotscope.finding import Step
from cotscope.read import cues
from cotscope.read.clauses import Footing
from cotscope.read.footing import left_edge
from cotscope.read.tokens import Kind, Token

_FILLERS = frozenset({"with", "a", "of", "is", "and", "the", ",", "(", ":", "=", ".", "|", "→"})


def check_remainder(ledger: Ledger, claim: Claim) -> Value | None:
    """The quotient, where the claim is a division with a remainder."""
    left, quotient = claim.left.node, claim.right.node
    if left.form != "product" or list(left.signs) != ["*", "/"] or not quotient.text.isdigit():
        return None
    dividend, divisor = (part.value for part in left.parts)
    remainder = _remainder(claim)
    if remainder is None or not isinstance(dividend, int) or not isinstance(divisor, int) or dividend < 0:
        return None
    passage = claim.right.passage
    step = passage.span(left.first, remainder)
    due, due_remainder = divmod(dividend, divisor)
    value = Value("result", passage.span(quotient.first), claim.written, quotient.text, (claim.source,))
    value.opaque = True
    ledger.add(value)
    is_right = claim.written * divisor + (remainder.value or 0) == dividend
    if is_right:
        ledger.steps.append((Step(step, "right", quotient.text, quotient.text), value))
    elif left_edge(claim.left) is Footing.FIRM and not (passage.cut and remainder is passage.tokens[-1]):
        wrong, what, correct = (
            (quotient.first, "quotient", due)
            if claim.written != due
            else (remainder, "remainder", due_remainder)
        )
        sentence = f"the {what} is {quoted(to_text(correct))}, not {quoted(wrong.text)}"
        fault = Fault(
            "arithmetic", passage.span(wrong), sentence, wrong.text, to_text(correct), claim.left.span
        )
        holder = value
        if wrong is remainder:
            holder = ledger.add(Value("copy", fault.span, remainder.value or 0, remainder.text, opaque=True))
        ledger.accuse(holder, fault, step)
    return value


def _remainder(claim: Claim) -> Token | None:
    words = [token for token in claim.right.after(9) if token.text not in _FILLERS]
    if len(words) < 2 or words[0].text not in cues.REMAINDER or words[1].kind is not Kind.NUMBER:
        return None
    is_worked_out = len(words) > 2 and words[2].kind is Kind.OPERATOR
    return None if is_worked_out else words[1]
