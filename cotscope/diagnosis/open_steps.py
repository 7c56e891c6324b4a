"""A step that is set out and then worked in smaller ones: `2637 × 14. 26,370 + 10,548 = 36,918.`"""

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude, significant

_MOST_BACK = 120
_FEWEST_DIGITS = 3


def close_open_step(ledger: Ledger, result: Value) -> None:
    """Link a result to the step that it completes, so that the thread from the question is not lost."""
    if result.grounded or len(significant(result.digits)) < _FEWEST_DIGITS:
        return
    size = magnitude(result.written)
    steps = [
        value
        for value in ledger.by_size.get(size, ())[-5:]
        if value.role == "expression" and not value.used and result.index - value.index < _MOST_BACK
    ]
    step = steps[0] if steps else ledger.implied.get(size)
    if step is None or (result.tainted and not step.tainted):
        return
    for value in (step, *step.inputs):
        value.used = True
    result.inputs, result.opaque, result.completes = (step,), False, True
    result.flipped = (result.written < 0) != (step.written < 0)
    result.settle()
