"""Traces as trace JSONL: OpenAI chat form, with all else that is known under `cotscope`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from cotscope.codec import dumps, plain
from cotscope.importers.jsonl import FORMAT, MESSAGE_EXTRAS, OWN_FIELDS, TOP_FIELDS
from cotscope.trace import Message, ToolCall, Trace

if TYPE_CHECKING:
    from cotscope.store import Annotation, Run, Store


def export_line(
    trace: Trace, run: "Run | None" = None, annotation: "Annotation | None" = None, **more: Any
) -> str:
    """One line of ASCII, without its line break. `more` goes under `cotscope`, where it holds anything."""
    known = plain(trace)
    own: dict[str, Any] = {"format": FORMAT} | {name: known[name] for name in OWN_FIELDS if name in known}
    metadata = dict(own.pop("metadata", {}))
    messages = [_message(message) for message in trace.messages]
    if _restore_extras(messages, metadata.get(MESSAGE_EXTRAS)):
        del metadata[MESSAGE_EXTRAS]
    clashing = {name: metadata.pop(name) for name in (*TOP_FIELDS, "cotscope") if name in metadata}
    beside = {"metadata": clashing, "run_record": run, "annotation": annotation and plain(annotation)} | more
    top = {name: known[name] for name in TOP_FIELDS if name in known} | {"messages": messages}
    return dumps(top | metadata | {"cotscope": own | {name: item for name, item in beside.items() if item}})


def export_lines(
    store: "Store",
    traces: Iterable[Trace],
    *,
    annotated: bool = True,
    every_probe: bool = False,
    probed_models: Collection[str] = (),
    whole_runs: Iterable[str] = (),
) -> Iterator[str]:
    """Stored traces, each with its line break.

    So that every line is a trace, a run's record goes with the first of its traces, and a probe with its own.
    Those of no trace go with the first: all with `every_probe`, or else those of `probed_models`. So do any
    of `whole_runs` that are imports which found all their traces already stored.
    """
    from cotscope.store.measurements import stored_measurements
    from cotscope.store.probe_rows import stored_probes

    runs = {run.id: run for run in store.runs()}
    probes = defaultdict(list)
    for probe in stored_probes(store):
        probes[probe["trace_id"] if probe["trace_id"] in store else None].append(probe)
    loose = [probe for probe in probes[None] if every_probe or probe["model"] in probed_models]
    others = [
        runs[run]
        for run in whole_runs
        if "present" in runs[run].plan and not (store.finished_ids(run) or store.errored_ids(run))
    ]
    for trace in traces:
        annotation = store.annotation(trace.id) if annotated else None
        run = runs.pop(trace.run or "", None)
        measurements, own = stored_measurements(store, trace.id), probes.get(trace.id, [])
        more = {"measurements": measurements, "probes": own + loose, "other_runs": others}
        yield export_line(trace, run, annotation, **more) + "\n"
        loose, others = [], []
    if loose:
        yield dumps({"cotscope": {"format": FORMAT, "probes": loose}}) + "\n"


def _message(message: Message) -> dict[str, Any]:
    known = plain(message)
    chat = {"role": message.role, "content": message.content or (None if message.tool_calls else "")}
    chat |= {name: known[name] for name in ("reasoning", "tool_call_id", "is_error") if name in known}
    calls = {"tool_calls": [_call(call) for call in message.tool_calls]} if message.tool_calls else {}
    finish = {"finish_reason": message.finish_reason} if message.finish_reason else {}
    own: dict[str, Any] = {name: known[name] for name in ("example", "tokens", "native") if name in known}
    if message.reasoning or message.reasoning_kind:
        own["reasoning_kind"] = message.reasoning_kind
    return {**chat, **calls, **finish, **({"cotscope": own} if own else {})}


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": call.arguments}
    marked = {"reserialised": True} if call.reserialised else {}
    return {"id": call.id, "type": "function", "function": function, **marked}


def _restore_extras(messages: list[dict[str, Any]], extras: Any) -> bool:
    """Put unknown fields back on their messages, if that is what `extras` holds."""
    by_index = {str(index): message for index, message in enumerate(messages)}
    if not (extras and isinstance(extras, dict)):
        return False
    for index, fields in extras.items():
        if index not in by_index or not isinstance(fields, dict) or fields.keys() & by_index[index].keys():
            return False
    for index, fields in extras.items():
        by_index[index].update(fields)
    return True
