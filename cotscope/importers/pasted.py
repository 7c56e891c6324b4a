"""A reply pasted as plain text."""

from dataclasses import dataclass
from typing import TextIO

from cotscope.importers.documents import NOT_UTF8, UNDECODED
from cotscope.importers.entries import Entry
from cotscope.importers.jsonl import read_trace
from cotscope.importers.values import BadTraceError


@dataclass(frozen=True, slots=True)
class Asked:
    """What the user says about a pasted reply."""

    question: str
    expected: str | None = None
    model: str | None = None


def read_reply(stream: TextIO, asked: Asked) -> Entry:
    reply = stream.read()
    if UNDECODED.search(reply):
        raise BadTraceError(NOT_UTF8)
    if not reply.strip():
        raise BadTraceError("The reply is empty.")
    messages = [{"role": "user", "content": asked.question}, {"role": "assistant", "content": reply}]
    return read_trace({"messages": messages, "expected": asked.expected, "model": asked.model})
