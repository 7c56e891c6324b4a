"""Endings that a server's stop reason does not show."""

import re
from collections.abc import Sequence

from cotscope.providers import wire
from cotscope.providers.base import Request
from cotscope.trace import Finish, ToolCall

_EMPTY_REPLY_TOKENS = 5
"""A model can spend this many tokens on white space and end markers; no tool call is so short."""

_OVERFLOW = re.compile(
    "exceeds the (available )?context|longer than the context|context_length_exceeded|prompt is too long"
)
_FILTERED = re.compile(r'"code":\s*"content_filter"|flagged as potentially violating')


def settle(
    finish: Finish,
    content: str,
    calls: Sequence[ToolCall],
    written: int | None,
    request: Request,
    *,
    ollama: bool = False,
) -> tuple[Finish, tuple[str, ...]]:
    """Correct a good stop reason by what arrived: servers mislabel calls, and Ollama's parser drops some."""
    if finish == "cut":
        return finish, ("The server gave no reason for stopping that is known to be good.",)
    if finish not in ("stop", "tool_calls"):
        return finish, ()
    if calls:
        limit = request.settings.max_tokens
        cut_short = limit and (written or 0) >= limit and not wire.arguments_object(calls[-1].arguments)
        return "length" if cut_short else "tool_calls", ()
    vanished = request.settings.tools and not content.strip() and (written or 0) > _EMPTY_REPLY_TOKENS
    if finish == "tool_calls" or (ollama and vanished):
        return "cut", ("The server returned no tool call where the model seems to have written one.",)
    return "stop", ()


def reported_ending(error: str) -> tuple[Finish, str, str] | None:
    """The finish, stop reason and note for an error that is the attempt's outcome, which no retry changes."""
    if "token repeat limit" in error:
        note = "Ollama's repeat guard stopped the reply and withheld its text."
        return "cut", "token repeat limit reached", note
    if _OVERFLOW.search(error):
        return "cut", "context overflow", "The conversation does not fit the model's context."
    if _FILTERED.search(error):
        return "refusal", "content filter", "The server's content filter rejected the prompt."
    return None


def most_prompt_tokens(request: Request) -> int:
    """An upper bound: a token is at least a byte, and the template and each tool add some."""
    texts = (
        text
        for message in request.messages
        for text in (message.content, message.reasoning, *(call.arguments for call in message.tool_calls))
    )
    template = 512 * (1 + len(request.settings.tools)) + 16 * len(request.messages)
    return template + sum(len(text.encode(errors="replace")) for text in texts)
