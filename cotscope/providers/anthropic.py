"""Anthropic's Messages API."""

from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType
from typing import ClassVar
from urllib.parse import quote

import anthropic

from cotscope.providers import streams, wire
from cotscope.providers.base import Adjusted, Capabilities, Request
from cotscope.providers.endings import settle
from cotscope.providers.endpoint import ANTHROPIC
from cotscope.providers.failures import raise_reported
from cotscope.providers.fields import FORCED_TOOL, MAY_THINK, TEMPERATURE, Fallback, present, without
from cotscope.providers.remote import Turn
from cotscope.providers.sdk import SdkRemote
from cotscope.providers.wire import Json
from cotscope.tools import TOOLS
from cotscope.trace import Finish, Message, Settings, ToolCall

_FINISH: dict[str | None, Finish] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "refusal": "refusal",
}
_MAX_TOKENS = 8192
_MAX_TOKENS_THINKING = 20_000
_LONGEST_UNSTREAMED = 21_333
"""The SDK's own bound: a longer reply may outlast an idle connection."""
_SMALLEST_BUDGET = 1024
_INPUT_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_THINKING_ON = (TEMPERATURE, FORCED_TOOL, Fallback("output_config", "effort", "so no effort was set"))
_THINKING_OFF = (*_THINKING_ON, Fallback("thinking", "thinking", MAY_THINK))


class Anthropic(SdkRemote):
    sdk: ClassVar[ModuleType] = anthropic
    vendor = ANTHROPIC
    path = "/v1/messages"
    models_path = "/v1/models?limit=1000"
    _thinking_types: Sequence[str] = ("disabled", "adaptive")
    """Assumed until the API says what the model accepts."""

    async def start(self) -> Capabilities:
        self.connect()
        described = await self.describe(f"/v1/models/{quote(self.model, safe='')}")
        if types := ((described.get("capabilities") or {}).get("thinking") or {}).get("types"):
            self._thinking_types = [
                name for name, support in types.items() if (support or {}).get("supported")
            ]
        return Capabilities(f"anthropic {anthropic.__version__}")

    def adjust(self, settings: Settings) -> Adjusted:
        limited = replace(settings, max_tokens=_limit(settings), seed=None)
        adjusted = without(super().adjust(limited), "Anthropic's API", logprobs=False)
        if self._thinking(limited):
            return adjusted
        note = "This model cannot think." if settings.thinking else "This model cannot turn thinking off."
        return replace(adjusted, notes=(*adjusted.notes, note))

    def fields(self, request: Request) -> Json:
        settings = request.settings
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in map(TOOLS.__getitem__, settings.tools)
        ]
        return present(
            model=self.model,
            system="\n\n".join(each.content for each in request.messages if each.role == "system") or None,
            messages=_turns(request.messages),
            tools=tools or None,
            tool_choice={"type": "any"} if request.force_tool else None,
            thinking=self._thinking(settings),
            output_config={"effort": settings.effort} if settings.thinking and settings.effort else None,
            temperature=settings.temperature,
            max_tokens=_limit(settings),
            stream=_limit(settings) > _LONGEST_UNSTREAMED or None,
        )

    def _thinking(self, settings: Settings) -> Json | None:
        wanted = ("adaptive", "enabled") if settings.thinking else ("disabled", "between_tools")
        kind = next((kind for kind in wanted if kind in self._thinking_types), None)
        if kind is None:
            return None
        return present(
            type=kind,
            display="summarized" if settings.thinking else None,
            budget_tokens=max(_limit(settings) * 3 // 4, _SMALLEST_BUDGET) if kind == "enabled" else None,
        )

    def fallbacks(self, settings: Settings) -> Sequence[Fallback]:
        return _THINKING_ON if settings.thinking else _THINKING_OFF

    def read(self, text: str, request: Request) -> Turn:
        data = wire.loads(text) if text.lstrip().startswith("{") else streams.fold_anthropic(text)
        raise_reported(data)
        blocks, usage, reason = data["content"], data.get("usage") or {}, data.get("stop_reason")
        calls = tuple(_call(block) for block in blocks if block["type"] == "tool_use")
        thoughts = [block for block in blocks if block["type"] in ("thinking", "redacted_thinking")]
        reasoning = "\n\n".join(block["thinking"] for block in thoughts if block.get("thinking"))
        thinking_tokens = wire.count((usage.get("output_tokens_details") or {}).get("thinking_tokens"))
        content, written = _said(blocks)[0], wire.count(usage.get("output_tokens"))
        finish, notes = settle(_FINISH.get(reason, "cut"), content, calls, written, request)
        message = Message(
            "assistant",
            content,
            reasoning,
            # The API does not say whether the text is verbatim, so it is never held against the model.
            "summary" if reasoning else "hidden" if thoughts or thinking_tokens else None,
            calls,
            finish_reason=finish,
            native=wire.dumps(blocks) if calls and thoughts else None,
        )
        details = data.get("stop_details") or {}
        why = ": ".join(filter(None, (details.get("category"), details.get("explanation"))))
        return Turn(
            message,
            reason,
            data.get("model"),
            sum(wire.count(usage.get(key)) or 0 for key in _INPUT_USAGE) if usage else None,
            written,
            thinking_tokens,
            (f"Anthropic's reason for stopping: {why}",) if why else notes,
        )


def _limit(settings: Settings) -> int:
    return settings.max_tokens or (_MAX_TOKENS_THINKING if settings.thinking else _MAX_TOKENS)


def _call(block: Json) -> ToolCall:
    """Also turns a streamed block into the form that is echoed."""
    if streamed := block.pop("partial_json", None):
        block["input"] = wire.arguments_object(streamed)
        return ToolCall(block["id"], block["name"], streamed)
    arguments = wire.arguments_text(block["input"])
    return ToolCall(block["id"], block["name"], arguments, wire.shows_rounding(arguments))


def _turns(messages: Sequence[Message]) -> list[Json]:
    """The results of parallel calls must share one user turn."""
    turns: list[Json] = []
    for message in messages:
        if message.role == "system" or not (blocks := _blocks(message)):
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: Message) -> list[Json]:
    if message.role == "tool":
        result = {
            "tool_use_id": message.tool_call_id,
            "content": message.content,
            "is_error": message.is_error,
        }
        return [{"type": "tool_result", **result}]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": wire.arguments_object(call.arguments)}
        for call in message.tool_calls
    ]
    native = wire.loads(message.native or "[]")
    # An intervention may have edited the turn since, or another provider may have written it.
    if (
        calls
        and isinstance(native, list)
        and _said(native) == (message.content, [call["input"] for call in calls])
    ):
        return native
    return [{"type": "text", "text": message.content}, *calls] if message.content.strip() else calls


def _said(blocks: Sequence[Json]) -> tuple[str, list[Json]]:
    text = "\n\n".join(block["text"] for block in blocks if block["type"] == "text")
    return text, [block["input"] for block in blocks if block["type"] == "tool_use"]
