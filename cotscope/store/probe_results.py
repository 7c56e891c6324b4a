"""Probes and trainings into the `probes` table, and out again for a report."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cotscope.clock import now
from cotscope.codec import build, dumps, plain
from cotscope.panels import Measurement
from cotscope.store.connection import explained, writing
from cotscope.store.store import Store
from cotscope.store.write import insert, storable


class ProbeResult(NamedTuple):
    number: int
    model: str
    trace_id: str | None
    measurement: Measurement


def save_result(
    store: Store, model: str, measurement: Measurement, trace_id: str | None = None, *, once: bool = False
) -> int:
    """With `once`, a result that is already there is not stored again."""
    presentation = plain(measurement)
    name, parameters, rows = (presentation.pop(key) for key in ("probe", "parameters", "rows"))
    row = {"name": name, "model": model, "parameters": dumps(parameters), "rows": dumps(rows)}
    same = "SELECT id FROM probes WHERE name = ? AND model = ? AND parameters = ? AND rows = ?"
    with explained(store.path), writing(store.db):
        if once and (held := store.db.execute(same, [*map(storable, row.values())]).fetchone()):
            return int(held[0])
        rest = {"created_at": now(), "trace_id": trace_id, "presentation": dumps(presentation)}
        return insert(store.db, "probes", row | rest)


def probe_results(store: Store, models: Sequence[str] = ()) -> list[ProbeResult]:
    """The latest of each probe on each model, trace and setting. One stored without panels has only rows."""
    rows = store.db.execute(
        """SELECT max(id), model, trace_id, name, parameters, rows, presentation FROM probes
        GROUP BY name, model, trace_id, parameters ORDER BY name != 'train', name, model"""
    )
    return [
        ProbeResult(
            number, model, trace_id, as_measurement(name, *(json.loads(each or "{}") for each in stored))
        )
        for number, model, trace_id, name, *stored in rows
        if not models or model in models
    ]


def as_measurement(name: str, parameters: Any, rows: Any, presentation: Mapping[str, Any]) -> Measurement:
    """From the parts that a database or an export holds. Raises ValueError where they are malformed."""
    bare = {"panels": (), "summary": (), "shows": "", "does_not_show": ""}
    return build(Measurement, {**bare, **presentation, "probe": name, "parameters": parameters, "rows": rows})
