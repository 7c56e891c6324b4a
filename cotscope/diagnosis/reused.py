"""A term that is added to a total which already holds it, whether or not that reaches the answer."""

from collections.abc import Sequence

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like, significant
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.footing import is_imagined
from cotscope.read.tokens import Passage

_FEWEST_DIGITS = 3
_MOST_TERMS = 40


def check_reused_term(ledger: Ledger, passages: Sequence[Passage]) -> None:
    asked = ledger.question.expression
    if asked is None or asked.form != "sum" or not ledger.everything or len(asked.parts) > _MOST_TERMS:
        return
    terms = {
        ledger.covers[part]: -(part.value or 0) if sign == "-" else part.value or 0
        for sign, part in zip(asked.signs, asked.parts, strict=True)
    }
    for step in ledger.values:
        if (
            _is_fresh_sum(ledger, step)
            and (term := _reused(step, terms))
            and not is_imagined(passages, step.span)
        ):
            sentence = f"{quoted(shown_like(magnitude(term.written)))} is used twice"
            ledger.accuse(step, Fault("repetition", step.span, sentence, source=term.span, inferred=True))
            ledger.replay(step)
            return


def _is_fresh_sum(ledger: Ledger, step: Value) -> bool:
    """Working backwards leads to a number that was written before."""
    is_sum = step.role == "expression" and step.node is not None and step.node.form == "sum"
    if not is_sum or len(step.inputs) != 2 or step.grounded or step.tainted:
        return False
    size = magnitude(step.written)
    return ledger.by_size[size][0] is step and size not in ledger.implied and size not in ledger.given_by_size


def _reused(step: Value, terms: dict[int, Exact]) -> Value | None:
    total, term = step.inputs
    worth = terms.get(term.cover)
    if worth is None or not (total.grounded and term.grounded) or total.cover & term.cover != term.cover:
        return None
    held = [each for cover, each in terms.items() if cover & total.cover]
    is_unique = sum(magnitude(each) == magnitude(worth) for each in terms.values()) == 1
    is_telling = is_unique and len(significant(shown_like(magnitude(worth)))) >= _FEWEST_DIGITS
    is_true_total = len(held) > 1 and magnitude(sum(held)) == magnitude(total.written)
    return (
        term
        if is_telling and is_true_total and magnitude(sum(held) + worth) == magnitude(step.written)
        else None
    )
