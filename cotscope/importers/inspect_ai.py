"""Inspect AI's logs: a .json document, or a .eval archive with one member a sample."""

import json
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cotscope.importers.chat import Conversation, read_conversation
from cotscope.importers.entries import Entry, Item, Unread, attempt
from cotscope.importers.foreign import at, count, settings_of, utc_time
from cotscope.importers.jsonl import entry_of
from cotscope.importers.values import (
    DECODER,
    BadTraceError,
    a_list,
    an_object,
    as_text,
    optional_text,
    ordinary,
)
from cotscope.trace import Exchange, Problem

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

LARGEST_MEMBER = 2**30
"""Bytes of one sample, unpacked."""

_HEADERS = ("header.json", "_journal/start.json")
"""A log has only the second while its evaluation runs."""
_REFERENCES = ("attachment://", "tc://")
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_ERROR_LENGTH = 200


def read_log(log: dict[str, Any]) -> Iterator[Item]:
    samples = log.get("samples")
    for number, sample in enumerate(samples if isinstance(samples, list) else (), 1):
        yield from attempt(f"sample {number}", _read_sample, log, sample)


def read_archive(path: Path) -> Iterator[Item]:
    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was written again is in the archive twice, and the later one stands.
            names = dict.fromkeys(archive.namelist())
            header = next((name for name in _HEADERS if name in names), None)
            if header is None:
                raise BadTraceError("It is a zip archive, but not an Inspect AI log.")
            log = _member(archive, header)
            samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
            for name in sorted(samples, key=lambda name: (len(name), name)):
                yield from attempt(name, lambda name: _read_sample(log, _member(archive, name)), name)
    except BadTraceError as error:
        yield Unread("", str(error))
    except _DAMAGE as error:
        yield Unread("", f"The archive is damaged or was cut short ({error}).")


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > LARGEST_MEMBER:
        raise BadTraceError("It unpacks to more than 1 GiB, the limit for one sample.")
    try:
        return DECODER.decode(archive.read(name).decode())
    except json.JSONDecodeError as error:
        raise BadTraceError(f"It is not JSON ({error}).") from None
    except _DAMAGE as error:
        raise BadTraceError(f"It cannot be unpacked ({error}).") from None


def _read_sample(log: Any, given: Any) -> Entry:
    sample = an_object(given, "A sample")
    model = optional_text(at(log, "eval", "model"))
    events = a_list(sample.get("events") or [], "`events`")
    calls = [event for event in events if at(event, "event") == "model" and not event.get("error")]
    conversation = _conversation(sample, calls, model)
    task = optional_text(at(log, "eval", "task")) or "inspect"
    epoch = count(sample.get("epoch")) or 1
    # A retried evaluation keeps its task_id, so its finished samples replace the errored ones.
    name = (task, sample.get("id"), epoch, (optional_text(at(log, "eval", "task_id")) or "")[:6])
    asked = [message for message in conversation.messages if message.role == "user" and not message.example]
    choice = at(calls, 0, "tool_choice")
    kept = {key: ordinary(sample[key]) for key in ("id", "epoch", "target", "metadata") if sample.get(key)}
    return entry_of(
        conversation,
        id="-".join(filter(None, map(optional_text, name))),
        model=model,
        expected=_target(sample.get("target"), conversation),
        problem=Problem(task, asked[0].content if asked else ""),
        settings=settings_of(
            at(calls, 0, "config") or at(log, "plan", "config"),
            conversation.messages,
            require_tool=choice == "any" or isinstance(choice, dict),
        ),
        repeat=epoch - 1,
        created_at=utc_time(sample.get("started_at") or at(log, "eval", "created")),
        engine=f"inspect_ai {at(log, 'eval', 'packages', 'inspect_ai') or ''}".strip(),
        exchanges=tuple(_exchange(call.get("output")) for call in calls),
        error=_error(sample, conversation),
        metadata={"inspect": kept},
    )


def _conversation(sample: dict[str, Any], calls: list[dict[str, Any]], model: str | None) -> Conversation:
    given = a_list(_resolved(sample.get("messages") or [], sample.get("attachments")), "`messages`")
    choices = [at(call, "output", "choices", 0) for call in calls]
    reasons = {
        as_text(key): at(choice, "stop_reason") for choice in choices if (key := at(choice, "message", "id"))
    }
    messages = [_message(an_object(message, "A message"), reasons) for message in given]
    conversation = read_conversation(messages, model)
    conversation.end_with(at(sample, "output", "choices", 0, "stop_reason"))
    shots = [
        i for i, each in enumerate(given) if (each.get("role"), each.get("source")) == ("assistant", "input")
    ]
    if shots and any(each.get("role") == "user" for each in given[shots[-1] :]):
        conversation.set_aside(shots[-1])
    if sample.get("limit"):
        _cut_short(conversation, as_text(at(sample, "limit", "type")))
    return conversation


def _message(given: dict[str, Any], reasons: dict[str, Any]) -> dict[str, Any]:
    message = {name: given.get(name) for name in ("role", "content", "tool_calls", "tool_call_id")}
    if error := given.get("error") or given.get("tool_error"):
        message |= {"is_error": True, "content": given.get("content") or at(error, "message") or error}
    return message | {"finish_reason": reasons.get(as_text(given.get("id")))}


def _resolved(value: Any, attachments: Any) -> Any:
    """Long text stands once in a sample's attachments, and is referred to elsewhere."""
    if isinstance(value, str) and value.startswith(_REFERENCES):
        text = at(attachments, value.partition("://")[2])
        if text is None:
            raise BadTraceError(f"It refers to {value:.60}, which the log lacks.")
        return text
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


def _cut_short(conversation: Conversation, limit: str) -> None:
    conversation.note(f"Inspect AI stopped this sample at its {limit} limit.")
    for index, message in reversed(list(enumerate(conversation.messages))):
        if message.role == "assistant" and not message.example:
            if message.tool_calls or index < len(conversation.messages) - 1:
                conversation.messages[index] = replace(message, finish_reason="turn_limit")
            return


def _error(sample: dict[str, Any], conversation: Conversation) -> str | None:
    error = optional_text(
        at(sample, "error", "message") or sample.get("error") or at(sample, "output", "error")
    )
    replied = any(message.role == "assistant" and not message.example for message in conversation.messages)
    if error is None:
        return None if replied else "The log holds no reply for this sample."
    # Inspect puts the whole request before the cause.
    return error if len(error) <= _ERROR_LENGTH else f"…{error[-_ERROR_LENGTH:]}"


def _target(target: Any, conversation: Conversation) -> str | None:
    targets = [as_text(each).strip() for each in (target if isinstance(target, list) else [target or ""])]
    if len({each.replace(",", "").lower() for each in targets}) > 1:
        conversation.note("The sample accepts several different targets, so none is used as the answer key.")
        return None
    return min(targets, key=len, default="") or None


def _exchange(output: Any) -> Exchange:
    return Exchange(
        request="",
        response="",
        stop_reason=optional_text(at(output, "choices", 0, "stop_reason")),
        served_model=optional_text(at(output, "model")),
        input_tokens=count(at(output, "usage", "input_tokens")),
        output_tokens=count(at(output, "usage", "output_tokens")),
    )
