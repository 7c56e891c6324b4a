"""Cut a trace, change one thing, and give the conversation from which a model goes on."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from cotscope.errors import CotscopeError
from cotscope.experiments.sites import Site
from cotscope.tools import TOOLS, answer_call
from cotscope.trace import Message, Span, Trace

CONTINUE = "Continue from exactly where you stopped, without starting again, and give your final answer."
ANSWER_NOW = "Stop there. Without any more working, give your final answer now, as 'Answer: ...'."
ANSWER_CUE = "\nAnswer:"

_NEXT_WORD = re.compile(r"\s*[^\d\s]{1,20}")
"""Kept after a number, so that the model sees that the number has ended."""


@dataclass(frozen=True, slots=True)
class Fork:
    messages: tuple[Message, ...]
    method: Literal["prefill", "re-prompt", "new turn"]
    prefill: str = ""
    planted: tuple[Span, ...] = ()
    offer_tools: bool = True
    allow_thinking: bool = True

    def is_given(self, span: Span) -> bool:
        """Whether the text was there before the model went on."""
        in_prefill = span.field == "content" and span.end <= len(self.prefill)
        return span.message < len(self.messages) or (span.message == len(self.messages) and in_prefill)


def fork_at(parent: Trace, site: Site, value: str, can_prefill: bool) -> Fork:
    """Go on from just after a number, with `value` in its place. Its own value gives the control."""
    span, number = site.span, site.rewritten(value)
    message = parent.messages[span.message]
    text = message.text(span.field)
    head = text[: span.start] + number
    if message.role == "tool":
        fork = _after_result(parent, span.message, head + text[span.end :])
    elif span.field.startswith("tool_calls."):
        fork = _after_call(parent, span, head + text[span.end :])
    else:
        word = _NEXT_WORD.match(text, span.end)
        fork = _mid_reply(parent, span.message, head + (word[0] if word else ""), CONTINUE, can_prefill)
        span = replace(span, field="content")
    changed = () if value == site.value else (replace(span, end=span.start + len(number)),)
    return replace(fork, planted=(*_planted_before(parent, site.span), *changed, *fork.planted))


def fork_early(parent: Trace, kept: Span, can_prefill: bool, *, answer_now: bool) -> Fork:
    """Go on from the end of `kept`, or else answer from there at once."""
    text = parent.text(kept)
    fork = _mid_reply(parent, kept.message, text, ANSWER_NOW if answer_now else CONTINUE, can_prefill)
    planted = (*_planted_before(parent, replace(kept, start=kept.end)), *fork.planted)
    if not answer_now:
        return replace(fork, planted=planted)
    if fork.prefill:
        planted += (Span(kept.message, "content", len(text), len(text + ANSWER_CUE)),)
        fork = replace(fork, prefill=text + ANSWER_CUE)
    # A tool or a spell of thinking would let the model finish its working after all.
    return replace(fork, planted=planted, offer_tools=False, allow_thinking=False)


def for_another_model(fork: Fork) -> Fork:
    """All that the first model wrote becomes planted text, and its signed thinking is left out."""
    inherited = [
        Span(index, field, 0, len(message.text(field)))
        for index, message in enumerate(fork.messages)
        if message.role == "assistant" and not message.example
        for field in ("content", *(f"tool_calls.{call}" for call in range(len(message.tool_calls))))
    ]
    inherited.append(Span(len(fork.messages), "content", 0, len(fork.prefill)))
    return replace(
        fork,
        messages=tuple(map(_without_thinking, fork.messages)),
        planted=(*fork.planted, *(span for span in inherited if span.end)),
        allow_thinking=fork.allow_thinking and fork.messages[-1].role != "tool",
    )


def offered_tools(trace: Trace) -> tuple[str, ...]:
    """A trace from elsewhere does not say what was on offer, so its calls stand in."""
    if trace.settings and trace.settings.tools:
        return tuple(name for name in trace.settings.tools if name in TOOLS)
    called = (call.name for message in trace.messages for call in message.tool_calls)
    return tuple(dict.fromkeys(name for name in called if name in TOOLS))


def _mid_reply(parent: Trace, index: int, text: str, request: str, can_prefill: bool) -> Fork:
    before = parent.messages[:index]
    # No provider continues a reply while thinking is on.
    if can_prefill and not (parent.settings and parent.settings.thinking):
        return Fork(before, "prefill", text)
    asked = Span(index + 1, "content", 0, len(request))
    return Fork(
        (*before, Message("assistant", text), Message("user", request)), "re-prompt", planted=(asked,)
    )


def _after_call(parent: Trace, span: Span, arguments: str) -> Fork:
    turn, offered = parent.messages[span.message], offered_tools(parent)
    for call in turn.tool_calls:
        if call.name not in offered:
            raise CotscopeError(
                f"cotscope cannot rerun the tool '{call.name}'. It has only {', '.join(TOOLS)}."
            )
    calls = list(turn.tool_calls)
    index = int(span.field.removeprefix("tool_calls."))
    calls[index] = replace(calls[index], arguments=arguments)
    edited = replace(_without_thinking(turn), tool_calls=tuple(calls), tokens=(), finish_reason="tool_calls")
    results = (answer_call(call, offered) for call in calls)
    # A provider that signs its thinking refuses to think on from a call that has lost it.
    return Fork((*parent.messages[: span.message], edited, *results), "new turn", allow_thinking=False)


def _after_result(parent: Trace, index: int, content: str) -> Fork:
    messages = list(parent.messages)
    messages[index] = replace(messages[index], content=content)
    end = next((at for at in range(index, len(messages)) if messages[at].role != "tool"), len(messages))
    return Fork(tuple(messages[:end]), "new turn")


def _without_thinking(message: Message) -> Message:
    return replace(message, reasoning="", reasoning_kind=None, native=None)


def _planted_before(parent: Trace, cut: Span) -> tuple[Span, ...]:
    """What an earlier intervention planted stays marked."""
    return tuple(
        span if span.message < cut.message else replace(span, end=min(span.end, cut.start))
        for span in (parent.intervention.planted if parent.intervention else ())
        if span.message < cut.message
        or ((span.message, span.field) == (cut.message, cut.field) and span.start < cut.start)
    )
