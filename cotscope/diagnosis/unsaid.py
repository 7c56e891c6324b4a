"""The operand that a step such as `times 7 is 44,063,054` leaves unsaid."""

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude
from cotscope.diagnosis.provenance import resolve
from cotscope.exact import Exact
from cotscope.read.tree import Node

_MOST_BACK = 40


def unsaid_operand(ledger: Ledger, node: Node, running: Value | None, result: Exact | None) -> Value | None:
    """The running value, unless another recent one makes the step come out, or all but."""
    due = resolve(ledger, node, running) if running else None
    if result is None or due == result:
        return running
    recent = [value for value in ledger.values[:-_MOST_BACK:-1] if value.role != "implied"]
    operands = [source for value in recent if value.role == "expression" for source in value.inputs[:2]]
    errors = {
        value: magnitude(worked - result)
        for value in (*(value for value in recent if value.digits), *operands, *ledger.given[:2])
        if (worked := resolve(ledger, node, value)) is not None
    }
    nearest = min(errors, key=errors.__getitem__, default=None)
    if nearest is None or errors[nearest] * 100 > magnitude(result):
        return running
    # Among this many candidates, a short step comes out by chance unless it uses one of the last few.
    is_chance = magnitude(result) < 100 and not any(
        nearest is value for value in (*recent[:6], *operands[:2])
    )
    is_clearer = due is None or errors[nearest] * 10 < magnitude(due - result)
    return nearest if is_clearer and not is_chance else running
