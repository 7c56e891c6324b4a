"""Ollama's native API, with its silent ways of shortening a prompt or a reply turned off or detected."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import httpx
import ollama

from cotscope.errors import UsageError
from cotscope.providers import markup, wire
from cotscope.providers.base import Adjusted, Capabilities, Request
from cotscope.providers.endings import most_prompt_tokens, settle
from cotscope.providers.endpoint import OLLAMA
from cotscope.providers.failures import raise_reported
from cotscope.providers.fields import TOP_LOGPROBS, Fallback, present, without
from cotscope.providers.remote import CONNECT_SECONDS, READ_SECONDS, Disconnected, Remote, Response, Turn
from cotscope.providers.wire import Json
from cotscope.trace import Finish, Message, Settings, ToolCall

_FINISH: dict[str | None, Finish] = {"stop": "stop", "length": "length"}
_MAX_TOKENS = 4096
_MAX_TOKENS_THINKING = 12_288
_SMALLEST_CONTEXT = 8192
_TOP_LEVEL = ("format", "keep_alive", "options", "think", "truncate", "shift", "logprobs", "top_logprobs")
"""Any other --option is one of the model's `options`."""


class Ollama(Remote):
    vendor = OLLAMA
    path = "/api/chat"
    models_path = "/api/tags"
    _client: ollama.AsyncClient | None = None
    _trained_context: int | None = None
    _system_prompt = ""

    def connect(self) -> None:
        self.endpoint.check_key(required=False)
        self._client = ollama.AsyncClient(
            self.endpoint.url, timeout=httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS, pool=None)
        )
        # The SDK would send OLLAMA_API_KEY to any host.
        self._http.headers.pop("authorization", None)
        if self.endpoint.key:
            self._http.headers["authorization"] = f"Bearer {self.endpoint.key}"

    async def start(self) -> Capabilities:
        self.connect()
        server = await self.describe("/api/version")
        shown = await self.describe("/api/show", {"model": self.model})
        about = shown.get("model_info") or {}
        self._trained_context = wire.count(about.get(f"{about.get('general.architecture')}.context_length"))
        self._system_prompt = shown.get("system") or ""
        engine = f"Ollama {server.get('version', 'of unknown version')} (ollama {version('ollama')})"
        return Capabilities(engine, (shown.get("details") or {}).get("quantization_level") or None)

    @property
    def _http(self) -> httpx.AsyncClient:
        """The SDK's `chat` takes neither `truncate` nor `shift`, drops call ids and keeps no bytes."""
        assert self._client, "start() comes first"
        client: httpx.AsyncClient = self._client._client
        return client

    async def send(self, path: str, content: bytes | None = None) -> Response:
        try:
            response = await self._http.request("POST" if content else "GET", path, content=content)
        except httpx.RequestError as error:
            raise Disconnected from error
        return Response(response.status_code, response.content, response.headers)

    async def close(self) -> None:
        if self._client:
            await self._http.aclose()

    def adjust(self, settings: Settings) -> Adjusted:
        nested = settings.options.get("options", {})
        if not isinstance(nested, dict) or type({**settings.options, **nested}.get("num_ctx", 0)) is not int:
            raise UsageError("Ollama takes its options one by one, such as --option num_ctx=32768.")
        limited = replace(settings, max_tokens=_limit(settings))
        return without(super().adjust(limited), "Ollama", require_tool=False)

    def body(self, request: Request) -> Json:
        given = request.settings.options
        options = {key: value for key, value in given.items() if key in _TOP_LEVEL}
        nested = {key: value for key, value in given.items() if key not in _TOP_LEVEL}
        options["options"] = {**nested, **options.get("options", {})}
        return super().body(replace(request, settings=replace(request.settings, options=options)))

    def fields(self, request: Request) -> Json:
        settings = request.settings
        names = {call.id: call.name for message in request.messages for call in message.tool_calls}
        return present(
            model=self.model,
            messages=[_sent(message, names) for message in request.messages],
            tools=markup.function_schemas(settings.tools) or None,
            think=settings.thinking and (settings.effort or True),
            logprobs=settings.logprobs or None,
            top_logprobs=TOP_LOGPROBS if settings.logprobs else None,
            stream=False,
            truncate=False,
            shift=False,
            options=present(
                num_ctx=self._context(request),
                num_predict=_limit(settings),
                temperature=settings.temperature,
                seed=settings.seed,
                # Penalties punish copying, which is the task.
                repeat_penalty=1.0,
                presence_penalty=0.0,
                frequency_penalty=0.0,
            ),
        )

    def _context(self, request: Request) -> int:
        """Sizes are powers of two, since each new size reloads the model."""
        needed = most_prompt_tokens(request) + _limit(request.settings)
        size = max(1 << (needed - 1).bit_length(), _SMALLEST_CONTEXT)
        return min(size, self._trained_context or size)

    def fallbacks(self, settings: Settings) -> Sequence[Fallback]:
        return (Fallback("logprobs", "logprobs", "so none were kept"),)

    def unknown_model_fix(self, offered: Sequence[str]) -> str:
        names = [name.removesuffix(":latest") for name in offered]
        return f"{super().unknown_model_fix(names)} To download it, run: ollama pull {self.model}"

    def unreachable_fix(self) -> str:
        return "Start it with `ollama serve`, or set OLLAMA_HOST to where it runs."

    def read(self, text: str, request: Request) -> Turn:
        data = wire.loads(text)
        raise_reported(data)
        received, reason = data["message"], data.get("done_reason")
        tagged, content = markup.split_thinking(received.get("content") or "")
        reasoning = received.get("thinking") or tagged
        calls = tuple(
            ToolCall(
                call.get("id") or f"call_{len(request.messages)}_{index}",
                call["function"]["name"],
                wire.arguments_text(call["function"].get("arguments")),
                reserialised=True,
            )
            for index, call in enumerate(received.get("tool_calls") or ())
        )
        read, written = wire.count(data.get("prompt_eval_count")), wire.count(data.get("eval_count"))
        finish, notes = settle(_FINISH.get(reason, "cut"), content, calls, written, request, ollama=True)
        if not data.get("done"):
            finish, notes = "cut", ("Ollama's repeat guard stopped the reply in a run of one token.",)
        elif (read or 0) + (written or 0) >= int(self.body(request)["options"]["num_ctx"]):
            finish, notes = "cut", ("The reply filled the model's context.",)
        if self._system_prompt and request.messages[0].role != "system":
            notes += (f"Ollama added the model's own system prompt: {self._system_prompt}",)
        message = Message(
            "assistant",
            content,
            reasoning,
            "raw" if reasoning else None,
            calls,
            finish_reason=finish,
            tokens=wire.read_tokens(data.get("logprobs")),
        )
        return Turn(message, reason, data.get("model"), read, written, notes=notes)


def _limit(settings: Settings) -> int:
    return settings.max_tokens or (_MAX_TOKENS_THINKING if settings.thinking else _MAX_TOKENS)


def _sent(message: Message, tool_names: dict[str, str]) -> Json:
    calls = [
        {"id": call.id, "function": {"name": call.name, "arguments": wire.arguments_object(call.arguments)}}
        for call in message.tool_calls
    ]
    return present(
        role=message.role,
        content=message.content,
        thinking=message.reasoning or None,
        tool_calls=calls or None,
        tool_name=tool_names.get(message.tool_call_id or ""),
        tool_call_id=message.tool_call_id,
    )
