"""Which providers are usable, and how to enable the rest. No hosted API is contacted unless one is named."""

import asyncio
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec

from cotscope.errors import CotscopeError
from cotscope.providers import DEFAULT_MODEL, hub, open_provider
from cotscope.providers.base import Request
from cotscope.providers.endpoint import ANTHROPIC, OPENAI, SERVER_KEY, Endpoint, Vendor
from cotscope.providers.engine import check_installed
from cotscope.providers.ollama import Ollama
from cotscope.trace import Message, Settings

_OLLAMA_SECONDS = 3
_GREETING = Request((Message("user", "Say OK."),), Settings(max_tokens=16))


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ready: bool
    detail: str
    """What was found, or how to enable it."""


async def survey() -> list[Check]:
    servers = f"Give openai/ID with --base-url for vLLM, llama.cpp or OpenRouter. A key goes in {SERVER_KEY}."
    return [
        _embedded(),
        await _ollama(),
        _hosted("openai", OPENAI),
        _hosted("anthropic", ANTHROPIC),
        Check("--base-url", True, servers),
        _probes(),
    ]


async def try_model(model: str, base_url: str | None) -> Check:
    """One short request, which is the only proof that a key and a name work together."""
    provider = open_provider(model, base_url)
    try:
        capabilities = await provider.start()
        reply = await provider.complete(_GREETING)
    except CotscopeError as error:
        return Check(model, False, str(error))
    finally:
        await provider.close()
    engine = ", ".join(filter(None, (capabilities.engine, capabilities.quantisation)))
    answered = f"Answered in {reply.exchange.milliseconds:,} ms through {engine}."
    thought = ("It thought although thinking was turned off.",) if reply.message.reasoning_kind else ()
    return Check(model, True, " ".join((answered, *reply.notes, *thought)))


def _embedded() -> Check:
    try:
        check_installed()
    except CotscopeError as error:
        return Check("local", False, str(error))
    name = DEFAULT_MODEL.removeprefix("local/")
    state = "is downloaded" if hub.cached_folder(name) else "will be downloaded on first use (0.7 GB)"
    return Check("local", True, f"mistralrs {version('mistralrs')}. The default model, {name}, {state}.")


async def _ollama() -> Check:
    try:
        server = Ollama("", None)
    except CotscopeError as error:
        return Check("ollama", False, str(error))
    url = server.endpoint.public_url
    try:
        async with asyncio.timeout(_OLLAMA_SECONDS):
            server.connect()
            models = await server.models()
    except (CotscopeError, TimeoutError):
        fix = f"Install it from ollama.com. {server.unreachable_fix()}"
        return Check("ollama", False, f"No Ollama answers at {url}. {fix}")
    finally:
        await server.close()
    if not models:
        return Check("ollama", False, f"{url} lists no models. Run `ollama pull NAME`.")
    return Check("ollama", True, f"{url} has {', '.join(models)}.")


def _hosted(name: str, vendor: Vendor) -> Check:
    try:
        endpoint = Endpoint(vendor, None)
        endpoint.check_key(required=True)
    except CotscopeError as error:
        return Check(name, False, str(error))
    untried = f"To try it: cotscope doctor --model {name}/ID"
    return Check(name, True, f"{vendor.key_variable} is set, for {endpoint.public_url}. {untried}")


def _probes() -> Check:
    if find_spec("torch") and find_spec("transformers"):
        return Check("probe", True, f"torch {version('torch')} and transformers {version('transformers')}.")
    return Check("probe", False, "Install cotscope with its `probe` extra to look inside an open model.")
