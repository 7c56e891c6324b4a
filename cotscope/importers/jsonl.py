"""One object of trace JSONL to an entry. `export.py` is the inverse."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from cotscope.codec import build
from cotscope.importers.chat import FINISH_FIELDS, Conversation, read_conversation
from cotscope.importers.entries import Entry, identified
from cotscope.importers.values import BadTraceError, an_object, first_of, optional_text, ordinary
from cotscope.providers.wire import shows_rounding
from cotscope.trace import Message, Trace

FORMAT = 1
"""Raised only when an older reader would misread a line. New fields do not raise it."""

TOP_FIELDS = ("id", "model", "mode", "expected", "messages")
OWN_FIELDS = tuple(field.name for field in fields(Trace) if field.name not in TOP_FIELDS)
MESSAGE_EXTRAS = "message_fields"
"""The key in a trace's metadata for its messages' unknown fields."""

_LARGEST_STORED_INTEGER = 2**53


def trace_from_messages(
    messages: Sequence[Mapping[str, Any]], expected: object = None, model: str | None = None
) -> Trace:
    """A trace from chat-form messages. Raises BadTraceError, which names the faulty message."""
    return read_trace({"messages": messages, "expected": expected, "model": model}).trace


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
        "expected": _expected(given.get("expected")),
        "metadata": metadata | ({MESSAGE_EXTRAS: conversation.extras} if conversation.extras else {}),
    }
    if own is not None:
        return _exported(Trace(messages=tuple(conversation.messages), **trace_fields), own)
    conversation.end_with(first_of(given, *FINISH_FIELDS))
    return entry_of(conversation, error=_failure(given, conversation), **trace_fields)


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
    if trace.mode is None and any(message.tool_calls for message in trace.messages):
        trace = replace(trace, mode="tool")
    moved = conversation.origins != list(range(len(conversation.origins)))
    origins = tuple(conversation.origins) if moved else ()
    return Entry(identified(_countable(trace)), origins, named=bool(trace.id))


def _with_rounding(message: Message) -> Message:
    """Marks each call whose arguments came as text and yet show that a server passed them through a float."""
    if not message.tool_calls:
        return message
    calls = (
        replace(call, reserialised=True) if shows_rounding(call.arguments) else call
        for call in message.tool_calls
    )
    return replace(message, tool_calls=tuple(calls))


def _expected(value: Any) -> str | None:
    if isinstance(value, dict | list):
        raise BadTraceError("`expected` must be one string or number.")
    return optional_text(str(value) if hasattr(value, "denominator") and value.denominator > 1 else value)


def _exported(trace: Trace, own: dict[str, Any]) -> Entry:
    from cotscope.store.records import Annotation, Run

    given = {name: ordinary(own[name]) for name in OWN_FIELDS if name in own}
    try:
        checked = build(Trace, {"id": "", "messages": []} | given)
        run = build(Run, ordinary(own["run_record"])) if "run_record" in own else None
        annotation = build(Annotation, own["annotation"]) if "annotation" in own else None
    except ValueError as error:
        raise BadTraceError(f"In `cotscope`, {error}.") from None
    top = {name: getattr(trace, name) for name in TOP_FIELDS}
    trace = replace(checked, **top, metadata={**trace.metadata, **checked.metadata})
    return Entry(identified(_countable(trace)), run=run, annotation=annotation)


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
