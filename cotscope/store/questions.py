"""What the traces with no recorded problem were asked."""

from collections import defaultdict

from cotscope.store.filter import FROM_TRACES
from cotscope.store.store import Store
from cotscope.store.write import storable


def ids_by_wording(store: Store, expected: str | None) -> list[list[str]]:
    """The traces that have this right answer and no problem, grouped by the text of their user turns."""
    rows = store.db.execute(
        f"""SELECT t.id,
            (SELECT group_concat(content) FROM messages WHERE trace = t.number AND role = 'user')
        {FROM_TRACES} WHERE t.question IS NULL AND d.expected IS ? ORDER BY t.number""",
        [storable(expected)],
    )
    groups = defaultdict(list)
    for trace_id, wording in rows:
        groups[wording].append(trace_id)
    return list(groups.values())
