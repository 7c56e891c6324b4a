"""OpenAI's own API, Responses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cotscope.providers import markup, streams, wire
from cotscope.providers.base import Adjusted, Request
from cotscope.providers.endings import settle
from cotscope.providers.failures import raise_reported
from cotscope.providers.fields import (
    FORCED_TOOL,
    MAY_THINK,
    TEMPERATURE,
    TOP_LOGPROBS,
    Fallback,
    present,
)
from cotscope.providers.openai_sdk import OpenAiSdk
from cotscope.providers.remote import Turn
from cotscope.providers.wire import Json
from cotscope.trace import Finish, Message, ReasoningKind, Settings, ToolCall

_FINISH: dict[str | None, Finish] = {
    "completed": "stop",
    "max_output_tokens": "length",
    "content_filter": "refusal",
}
_THINKING_ON = (
    TEMPERATURE,
    FORCED_TOOL,
    Fallback("top_logprobs", "logprobs", "so no alternative tokens were kept"),
    Fallback("include", "logprobs", "so no log-probabilities were kept"),
    Fallback("reasoning.summary", "summar", "so the thinking is hidden"),
)
_THINKING_OFF = (*_THINKING_ON, Fallback("reasoning.effort", "reasoning|'none'", MAY_THINK))


class Responses(OpenAiSdk):
    path = "/responses"

    def adjust(self, settings: Settings) -> Adjusted:
        return super().adjust(replace(settings, seed=None))

    def fields(self, request: Request) -> Json:
        settings = request.settings
        # Not strict: constrained decoding would hide the malformed calls that are being studied.
        tools = [
            {"type": "function", **tool["function"], "strict": False}
            for tool in markup.function_schemas(settings.tools)
        ]
        return present(
            model=self.model,
            input=[item for message in request.messages for item in _items(message)],
            tools=tools or None,
            tool_choice="required" if request.force_tool else None,
            reasoning={"effort": settings.effort or "medium", "summary": "auto"}
            if settings.thinking
            else {"effort": "none"},
            temperature=settings.temperature,
            max_output_tokens=settings.max_tokens,
            include=["message.output_text.logprobs"] if settings.logprobs else None,
            top_logprobs=TOP_LOGPROBS if settings.logprobs else None,
            store=False,
        )

    def fallbacks(self, settings: Settings) -> Sequence[Fallback]:
        return _THINKING_ON if settings.thinking else _THINKING_OFF

    def read(self, text: str, request: Request) -> Turn:
        data = wire.loads(text) if text.lstrip().startswith("{") else streams.fold_responses(text)
        raise_reported(data)
        output, usage = data["output"], data.get("usage") or {}
        reason = (data.get("incomplete_details") or {}).get("reason") or data.get("status")
        parts = [part for item in _messages(output) for part in item["content"]]
        content, calls = _said(output)
        refused = any(part["type"] == "refusal" for part in parts)
        finish: Finish = "refusal" if refused else _FINISH.get(reason, "cut")
        read, written = wire.count(usage.get("input_tokens")), wire.count(usage.get("output_tokens"))
        finish, notes = settle(finish, content, calls, written, request)
        reasoning_tokens = wire.count((usage.get("output_tokens_details") or {}).get("reasoning_tokens"))
        reasoning, kind = _thinking(output, reasoning_tokens)
        message = Message(
            "assistant",
            content,
            reasoning,
            kind,
            calls,
            finish_reason=finish,
            tokens=wire.read_tokens(entry for part in parts for entry in part.get("logprobs") or ()),
            native=wire.dumps(output) if calls else None,
        )
        return Turn(message, reason, data.get("model"), read, written, reasoning_tokens, notes)


def _items(message: Message) -> Iterator[Json]:
    native = wire.loads(message.native or "[]")
    # An intervention may have edited the turn since, or another provider may have written it.
    if (
        message.tool_calls
        and isinstance(native, list)
        and _said(native) == (message.content, message.tool_calls)
    ):
        yield from native
    elif message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.tool_call_id, "output": message.content}
    else:
        if message.content or not message.tool_calls:
            yield {"role": message.role, "content": message.content}
        for call in message.tool_calls:
            yield {
                "type": "function_call",
                "call_id": call.id,
                "name": call.name,
                "arguments": call.arguments,
            }


def _said(output: Sequence[Json]) -> tuple[str, tuple[ToolCall, ...]]:
    # The SDK's output_text joins with nothing, which turns "carry 1" and "579" into "carry 1579".
    content = "\n\n".join("".join(map(_part_text, item["content"])) for item in _messages(output))
    calls = (item for item in output if item["type"] == "function_call")
    return content, tuple(
        ToolCall(each["call_id"], each["name"], wire.arguments_text(each["arguments"])) for each in calls
    )


def _messages(output: Sequence[Json]) -> list[Json]:
    """Commentary first, so that the final answer ends the text."""
    messages = (item for item in output if item["type"] == "message")
    return sorted(messages, key=lambda item: item.get("phase") == "final_answer")


def _part_text(part: Json) -> str:
    return part.get("text") or part.get("refusal") or ""


def _thinking(output: Sequence[Json], tokens: int | None) -> tuple[str, ReasoningKind | None]:
    items = [item for item in output if item["type"] == "reasoning"]
    sources: tuple[tuple[str, ReasoningKind], ...] = (("content", "raw"), ("summary", "summary"))
    for key, kind in sources:
        if text := "\n\n".join(part["text"] for item in items for part in item.get(key) or ()):
            return text, kind
    return "", "hidden" if tokens or (items and tokens is None) else None
