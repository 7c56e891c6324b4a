"""What a run has stored so far."""

from dataclasses import dataclass
from decimal import Decimal

from cotscope.store.connection import explained, writing
from cotscope.store.store import Store


@dataclass(frozen=True, slots=True)
class RunTotals:
    traces: int
    errors: int
    input_tokens: int
    output_tokens: int
    cost: Decimal | None
    """Of the traces whose price is known."""
    priced: int


def run_totals(store: Store, run: str) -> RunTotals:
    traces, errors, input_tokens, output_tokens, priced = store.db.execute(
        """SELECT count(*), count(error), total(input_tokens), total(output_tokens), count(cost)
           FROM traces WHERE run = ?""",
        (run,),
    ).fetchone()
    costs = store.db.execute("SELECT cost FROM traces WHERE run = ? AND cost IS NOT NULL", (run,))
    cost = sum((Decimal(text) for (text,) in costs), Decimal(0)) if priced else None
    return RunTotals(traces, errors, int(input_tokens), int(output_tokens), cost, priced)


def forget_if_empty(store: Store, run: str) -> None:
    """Delete a run that has stored no trace, so that `--run last` passes it by."""
    with explained(store.path), writing(store.db):
        store.db.execute(
            "DELETE FROM runs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM traces WHERE run = ?1)", (run,)
        )
