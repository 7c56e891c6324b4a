"""One object of trace JSONL to an entry. `export.py` is the inverse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from cotscope.codec import build
from cotscope.importers.chat import FINISH_FIELDS, Conversation, read_conversation
from cotscope.importers.entries import Entry, Probe, identified
from cotscope.importers.keys import key_in, key_text
from cotscope.importers.limits import refuse_long
from cotscope.importers.values import (
    BadTraceError,
    a_list,
    an_object,
    first_of,
    optional_text,
    ordinary,
)
from cotscope.providers.wire import shows_rounding
from cotscope.redaction import without_secrets
from cotscope.trace import Message, Trace

FORMAT = 1
"""Raised only when an older reader would misread a line. New fields do not raise it."""

TOP_FIELDS = ("id", "model", "mode", "expected", "messages")
OWN_FIELDS = tuple(field.name for field in fields(Trace) if field.name not in TOP_FIELDS)
MESSAGE_EXTRAS = "message_fields"
"""The key in a trace's metadata for its messages' unknown fields."""

NO_REPLY = "The record holds no reply. If it is in another field, name that with --map reply=PATH."

_LARGEST_STORED_INTEGER = 2**53


def trace_from_messages(
    messages: Sequence[Mapping[str, Any]], expected: object = None, model: str | None = None
) -> Trace:
    """A trace from chat-form messages. Raises BadTraceError, which names the faulty message."""
    return read_trace({"messages": _listed(messages), "expected": expected, "model": model}).trace


def _listed(value: Any) -> Any:
    """In a row from pandas or Ray Data, every list is a NumPy array."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {name: _listed(item) for name, item in value.items()}
    return [*map(_listed, value)] if isinstance(value, list | tuple) else value


def read_trace(value: Any) -> Entry:
    given = an_object(value, "A trace")
    if "messages" not in given:
        raise BadTraceError(f"It has no `messages` (its fields: {', '.join(given) or 'none':.80}).")
    own = an_object(given["cotscope"], "`cotscope`") if "cotscope" in given else None
    if own is not None and own.get("format") != FORMAT:
        raise BadTraceError(f"It is in export format {own.get('format')!s:.20}. Upgrade cotscope to read it.")
    model = optional_text(given.get("model"))
    conversation = read_conversation(given["messages"], model)
    metadata = ordinary({name: given[name] for name in given if name not in (*TOP_FIELDS, "cotscope")})
    trace_fields: dict[str, Any] = {
        "id": optional_text(given.get("id")) or "",
        "model": model,
        "mode": optional_text(given.get("mode")),
        "expected": key_text(given.get("expected")),
        "metadata": metadata | ({MESSAGE_EXTRAS: conversation.extras} if conversation.extras else {}),
    }
    if own is not None:
        return _exported(Trace(messages=tuple(conversation.messages), **trace_fields), own)
    conversation.end_with(first_of(given, *FINISH_FIELDS))
    trace_fields["expected"], marks = key_in(given, conversation)
    trace_fields["metadata"] |= marks
    entry = entry_of(conversation, error=_failure(given, conversation), **trace_fields)
    return replace(entry, named=bool(trace_fields["id"]))


def _failure(given: dict[str, Any], conversation: Conversation) -> str | None:
    """Beside a reply, `error` may be anything, such as a label; in place of one it is why none came."""
    last = conversation.messages[-1] if conversation.messages else None
    replied = last and last.role == "assistant" and last.content.strip()
    return None if replied else optional_text(given.get("error") or None)


def entry_of(conversation: Conversation, **trace_fields: Any) -> Entry:
    """A foreign conversation as a trace. Its mode is known only if it called a tool."""
    trace = Trace(
        messages=tuple(map(_with_rounding, conversation.messages)),
        notes=tuple(conversation.notes),
        **trace_fields,
    )
    if not trace.messages and not trace.error:
        raise BadTraceError("Its list of messages is empty.")
    refuse_long(trace)
    if not trace.error and not any(each.role == "assistant" for each in trace.messages):
        trace = replace(trace, error=NO_REPLY)
    if trace.settings:
        # Nobody asked for thinking to be off here, so thinking that appears was allowed.
        shown = any(each.reasoning_kind for each in trace.messages)
        thought = shown or any(each.reasoning_tokens for each in trace.exchanges)
        trace = replace(trace, settings=replace(trace.settings, thinking=thought))
    if trace.mode is None and any(message.tool_calls for message in trace.messages):
        trace = replace(trace, mode="tool")
    moved = conversation.origins != list(range(len(conversation.origins)))
    origins = tuple(conversation.origins) if moved and not conversation.split else ()
    return Entry(identified(without_secrets(_countable(trace))), origins)


def _with_rounding(message: Message) -> Message:
    """Marks each call whose arguments came as text and yet show that a server passed them through a float."""
    if not message.tool_calls:
        return message
    calls = (
        replace(call, reserialised=True) if shows_rounding(call.arguments) else call
        for call in message.tool_calls
    )
    return replace(message, tool_calls=tuple(calls))


def read_export(line: dict[str, Any]) -> Iterator[Entry | Probe]:
    """A database with probes and no traces exports a line with no messages."""
    from cotscope.store.probe_results import as_measurement

    own = an_object(line["cotscope"], "`cotscope`")
    if "messages" in line or "probes" not in own:
        yield read_trace(line)
    for probe in a_list(own.get("probes", []), "`probes`"):
        try:
            read = build(Probe, ordinary(probe))
            as_measurement(read.name, read.parameters, read.rows, read.presentation or {})
        except ValueError as error:
            raise BadTraceError(f"In `probes`, {error}.") from None
        yield read


def _exported(trace: Trace, own: dict[str, Any]) -> Entry:
    from cotscope.measurement import Measurement
    from cotscope.store.records import Annotation, Run

    given = {name: ordinary(own[name]) for name in OWN_FIELDS if name in own}
    try:
        checked = build(Trace, {"id": "", "messages": []} | given)
        records = [own["run_record"]] if "run_record" in own else []
        records += a_list(own.get("other_runs", []), "`other_runs`")
        runs = tuple(build(Run, ordinary(each)) for each in records)
        annotation = build(Annotation, own["annotation"]) if "annotation" in own else None
        measured = a_list(own.get("measurements", []), "`measurements`")
        measurements = tuple(build(Measurement, ordinary(each)) for each in measured)
    except ValueError as error:
        raise BadTraceError(f"In `cotscope`, {error}.") from None
    top = {name: getattr(trace, name) for name in TOP_FIELDS}
    trace = replace(checked, **top, metadata={**trace.metadata, **checked.metadata})
    trace = identified(without_secrets(_countable(trace)))
    return Entry(
        trace, runs=runs, annotation=annotation, measurements=measurements, exported=True, named=True
    )


def _countable(trace: Trace) -> Trace:
    counts = [trace.repeat, *((trace.problem.size, trace.problem.index) if trace.problem else ())]
    for each in trace.exchanges:
        counts += [
            each.status,
            each.input_tokens,
            each.output_tokens,
            each.reasoning_tokens,
            each.milliseconds,
        ]
    if any(count is not None and abs(count) > _LARGEST_STORED_INTEGER for count in counts):
        raise BadTraceError("A size, an index or a count of tokens in it is too large to be true.")
    return trace
