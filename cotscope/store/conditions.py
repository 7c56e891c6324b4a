"""The distinct ways in which some traces were run, for a report to state."""

from typing import NamedTuple

from cotscope.store.filter import FROM_TRACES, Filter
from cotscope.store.store import Store
from cotscope.store.write import storable


class Condition(NamedTuple):
    task: str | None
    model: str | None
    mode: str | None
    example: str
    """The id of one trace that was run in this way."""
    first_time: str | None
    last_time: str | None


def conditions(store: Store, where: Filter) -> list[Condition]:
    """Traces that differ only in their problem or their sampling seed share a condition."""
    condition, parameters = where.sql()
    rows = store.db.execute(
        f"""SELECT t.task, t.model, t.mode, min(t.id), min(t.created_at), max(t.created_at) {FROM_TRACES}
        WHERE {condition}
        GROUP BY t.task, t.model, t.mode, t.run, t.prompt_hash, t.problem_seed, t.engine, t.quantisation,
            json_replace(t.settings, '$.seed', 0), t.error IS NULL,
            (SELECT max(served_model) FROM exchanges WHERE trace = t.number)
        ORDER BY min(t.number)""",
        [*map(storable, parameters)],
    )
    return [*map(Condition._make, rows)]
