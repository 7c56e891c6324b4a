"""Chat Completions, as vLLM, llama.cpp, OpenRouter, DeepSeek and Ollama's /v1 speak it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cotscope.providers import markup, streams, wire
from cotscope.providers.base import Reply, Request
from cotscope.providers.endings import most_prompt_tokens, settle
from cotscope.providers.failures import ReportedError, raise_reported
from cotscope.providers.fields import FORCED_TOOL, MAY_THINK, TEMPERATURE, TOP_LOGPROBS, Fallback, present
from cotscope.providers.openai_sdk import OpenAiSdk
from cotscope.providers.remote import Turn
from cotscope.providers.thinking import kind_of_thinking
from cotscope.providers.wire import Json
from cotscope.trace import Finish, Message, ReasoningKind, Settings, ToolCall

_FINISH: dict[str | None, Finish] = {
    **dict.fromkeys(("stop", "eos", "eos_token", "stop_sequence", "end_turn"), "stop"),
    "tool_calls": "tool_calls",
    "length": "length",
    "content_filter": "refusal",
}
_THINKING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
_LLAMA_CPP_SIGN = '"predicted_per_second"'
_TOOLS_HIDDEN = "llama-server's chat template has no place for tools, so the model was never shown the tools."
_OLLAMA_CONTEXT = 4096
"""Its smallest default, which /v1 has no field to raise."""

_FALLBACKS = (
    TEMPERATURE,
    FORCED_TOOL,
    Fallback(
        "max_tokens", "max_completion_tokens", "so max_completion_tokens was sent", "max_completion_tokens"
    ),
    Fallback("seed", r"\bseed\b", "so the run cannot be repeated exactly"),
    Fallback("top_logprobs", "logprobs", "so no alternative tokens were kept"),
    Fallback("logprobs", "logprobs", "so none were kept"),
    Fallback("stream_options", "stream_options", "so tokens may not be counted"),
)
_SWITCH_CUES = {
    "chat_template_kwargs": "chat_template_kwargs",
    "reasoning_effort": "reasoning|effort|think",
    "reasoning": "reasoning",
    "thinking": "thinking",
}
_THINKING_OFF = (*_FALLBACKS, *(Fallback(name, cue, MAY_THINK) for name, cue in _SWITCH_CUES.items()))
_THINKING_ON = (
    *_FALLBACKS,
    *(Fallback(name, name, "so its own default applied") for name in _SWITCH_CUES if "reasoning" not in name),
)


class ChatCompletions(OpenAiSdk):
    path = "/chat/completions"
    _hides_tools: bool | None = None

    async def complete(self, request: Request) -> Reply:
        reply = await super().complete(request)
        called = any(each.tool_calls and not each.example for each in (*request.messages, reply.message))
        unused = request.settings.tools and not called
        if unused and _LLAMA_CPP_SIGN in reply.exchange.response and await self._template_hides_tools():
            applied = replace(request.settings, tools=(), require_tool=False)
            return replace(reply, notes=(*reply.notes, _TOOLS_HIDDEN), settings=applied)
        return reply

    async def _template_hides_tools(self) -> bool:
        if self._hides_tools is None:
            properties = await self.describe(f"{self.endpoint.url.removesuffix('/v1')}/props")
            self._hides_tools = (properties.get("chat_template_caps") or {}).get("supports_tools") is False
        return self._hides_tools

    def fields(self, request: Request) -> Json:
        settings = request.settings
        return present(
            model=self.model,
            messages=[_sent(message) for message in request.messages],
            tools=markup.function_schemas(settings.tools) or None,
            tool_choice="required" if request.force_tool else None,
            temperature=settings.temperature,
            # DeepSeek and Ollama ignore its successor, max_completion_tokens.
            max_tokens=settings.max_tokens,
            seed=settings.seed,
            logprobs=settings.logprobs or None,
            top_logprobs=TOP_LOGPROBS if settings.logprobs else None,
            # A stream has no token counts unless they are asked for.
            stream_options={"include_usage": True} if settings.options.get("stream") else None,
            **self._thinking_switch(settings),
        )

    def _thinking_switch(self, settings: Settings) -> Json:
        """There is no standard field. An unknown server is sent those of vLLM, llama.cpp and Ollama."""
        on = settings.thinking
        effort = settings.effort if on else "none"
        if self.endpoint.host == "openrouter.ai":
            return {"reasoning": {"effort": effort} if effort else {"enabled": True}}
        if self.endpoint.host == "api.deepseek.com":
            return {
                "thinking": {"type": "enabled" if on else "disabled"},
                "reasoning_effort": effort if on else None,
            }
        return {"chat_template_kwargs": {"enable_thinking": on, "thinking": on}, "reasoning_effort": effort}

    def fallbacks(self, settings: Settings) -> Sequence[Fallback]:
        return _THINKING_ON if settings.thinking else _THINKING_OFF

    def unknown_model_fix(self, offered: Sequence[str]) -> str:
        if offered or self.endpoint.url.endswith("/v1"):
            return super().unknown_model_fix(offered)
        return "Check the model's name and --base-url, which usually ends in /v1."

    def read(self, text: str, request: Request) -> Turn:
        data = wire.loads(text) if text.lstrip().startswith("{") else streams.fold_chat(text)
        raise_reported(data)
        choice, usage = data["choices"][0], data.get("usage") or {}
        raise_reported(choice)
        received, reason = choice["message"], choice.get("finish_reason")
        if reason == "error":
            raise ReportedError("the reply ended with an error")
        reasoning_tokens = wire.count((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        from_ollama = data.get("system_fingerprint") == "fp_ollama"
        calls = tuple(
            _call(call, f"call_{len(request.messages)}_{index}", from_ollama)
            for index, call in enumerate(received.get("tool_calls") or ())
        )
        tagged, content = markup.split_thinking(_text(received.get("content")))
        reasoning, kind = _thinking(received, tagged, self.model)
        finish = "refusal" if received.get("refusal") else _FINISH.get(reason, "cut")
        output_tokens = wire.count(usage.get("completion_tokens"))
        finish, notes = settle(finish, content, calls, output_tokens, request, ollama=from_ollama)
        if from_ollama and most_prompt_tokens(request) + (output_tokens or 0) >= _OLLAMA_CONTEXT:
            notes += (
                "Ollama's /v1 silently drops what overflows its context; an ollama/ model is safe from that.",
            )
        echoed = {name: received[name] for name in _THINKING_FIELDS if received.get(name) is not None}
        message = Message(
            "assistant",
            content or _text(received.get("refusal")),
            reasoning,
            kind or ("hidden" if reasoning_tokens else None),
            calls,
            finish_reason=finish,
            tokens=wire.read_tokens((choice.get("logprobs") or {}).get("content")),
            native=wire.dumps(echoed) if echoed and calls else None,
        )
        input_tokens = wire.count(usage.get("prompt_tokens"))
        return Turn(message, reason, data.get("model"), input_tokens, output_tokens, reasoning_tokens, notes)


def _sent(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.tool_calls
        ]
        if message.native and isinstance(thinking := wire.loads(message.native), dict):
            sent.update(thinking)
    return sent


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("type") == "text")
    return "" if content is None else str(content)


def _call(call: Json, spare_id: str, from_ollama: bool) -> ToolCall:
    arguments = wire.arguments_text(call["function"].get("arguments"))
    reserialised = from_ollama or wire.shows_rounding(arguments)
    return ToolCall(
        str(call.get("id") or spare_id), _text(call["function"].get("name")), arguments, reserialised
    )


def _thinking(received: Json, tagged: str, model: str) -> tuple[str, ReasoningKind | None]:
    details = received.get("reasoning_details") or ()
    text = (
        _text(received.get("reasoning_content") or received.get("reasoning"))
        or "".join(detail.get("text") or detail.get("summary") or "" for detail in details)
        or tagged
    )
    if not text.strip():
        return "", "hidden" if details else None
    return text, kind_of_thinking(model, details)
