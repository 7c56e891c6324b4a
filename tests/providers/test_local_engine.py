"""The real embedded engine, with SmolLM2-135M-Instruct."""

import asyncio
import json
import platform
import re
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import httpx2
import huggingface_hub
import pytest
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing

from cotscope.providers import hub, open_provider
from cotscope.providers.base import FatalProviderError, Request
from cotscope.providers.engine import Engine
from cotscope.tools import answer_call
from cotscope.trace import Message, Settings
from tests.support.real_servers import SMALL_MODEL

pytest.importorskip("mistralrs", reason="the embedded engine has no build for this platform")

QUESTION = (Message("user", "What is 123 + 456?"),)
SHORT = Settings(max_tokens=6)


@pytest.fixture(scope="module")
def model():
    provider = open_provider(f"local/{SMALL_MODEL}")
    capabilities = asyncio.run(provider.start())
    assert capabilities.engine.startswith("mistralrs ")
    assert (capabilities.quantisation, capabilities.max_concurrency) == ("Q8_0", 1)
    assert platform.machine() in capabilities.processor
    return provider


def linked_copy(folder, *omitted):
    for file in hub.model_folder(SMALL_MODEL).iterdir():
        if file.name not in omitted:
            (folder / file.name).symlink_to(file)


async def test_replies_repeat_even_when_asked_for_at_once_and_tokens_are_reported(model):
    seen = []
    request = Request(QUESTION, Settings(max_tokens=6, logprobs=True), on_token=lambda: seen.append(1))
    first, second = await asyncio.gather(model.complete(request), model.complete(request))
    assert first.message == second.message
    assert (first.message.finish_reason, first.exchange.output_tokens, len(seen)) == ("length", 6, 12)
    assert "".join(token.text for token in first.message.tokens) == first.message.content
    assert json.loads(first.exchange.response)["text"] == first.message.content
    assert first.exchange.served_model.startswith(f"{SMALL_MODEL}@")


def test_a_tag_that_is_one_token_reaches_the_reply(tmp_path):
    """This model has no `<think>`, so the token that opens a turn is made such a tag."""
    linked_copy(tmp_path, "tokenizer.json")
    known = json.loads((hub.model_folder(SMALL_MODEL) / "tokenizer.json").read_bytes())
    (tag,) = (token for token in known["added_tokens"] if token["content"] == "<|im_start|>")
    tag["special"] = False
    (tmp_path / "tokenizer.json").write_text(json.dumps(known))
    engine, prompt = Engine(tmp_path), "<|im_start|>user\nHi<|im_end|>\n"
    body = {"prompt": prompt, "max_tokens": 3, "temperature": 0.0, "logprobs": True, "top_logprobs": 1}
    reply = engine.generate(body, threading.Event(), None)
    assert reply.text.startswith("<|im_start|>")
    assert (reply.tokens[0].text, reply.tokens[0].alternatives[0][0]) == ("<|im_start|>", "<|im_start|>")
    assert reply.prompt_tokens == engine.count_tokens(prompt) == 6


async def test_a_prefill_is_really_continued(model):
    request = Request((Message("user", "Count to ten."),), SHORT, prefill="1, 2, 3, 4,")
    reply = await model.complete(request)
    assert reply.message.content.startswith("1, 2, 3, 4, 5, 6")
    assert json.loads(reply.exchange.request)["prompt"].endswith("assistant\n1, 2, 3, 4,")


async def test_a_model_that_cannot_think_takes_no_prefill_of_its_thinking(model):
    assert await model.can_continue(Settings(tools=("calculator",)))
    assert not await model.can_continue(Settings(thinking=True))


async def test_a_forced_call_follows_any_schema(model):
    kinds = {"n": {"type": "integer"}, "sure": {"type": "boolean"}, "other": {"type": "array"}}
    schema = {"type": "object", "properties": kinds, "required": list(kinds)}
    tool = SimpleNamespace(name="my-tool.v2", description="Adds.", schema=schema)
    settings = Settings(max_tokens=40, tools=(tool.name,))
    message = (await model.complete(Request(QUESTION, settings, force_tool=True, tools=(tool,)))).message
    (call,) = message.tool_calls
    assert call.name == tool.name and re.match(r'\{"n": -?\d+', call.arguments)


async def test_a_forced_call_is_well_formed(model):
    settings = Settings(max_tokens=60, tools=("calculator",))
    message = (await model.complete(Request(QUESTION, settings, force_tool=True))).message
    (call,) = message.tool_calls
    assert (message.finish_reason, message.content) == ("tool_calls", "")
    assert not answer_call(call, settings.tools).is_error


async def test_a_prompt_beyond_the_context_is_cut_not_wrong(model):
    reply = await model.complete(Request((Message("user", "7" * 9000),), SHORT))
    assert reply.message.finish_reason == "cut" and "context" in reply.notes[0]


async def test_a_folder_works_and_the_engine_adds_no_token_to_the_stored_prompt(tmp_path):
    linked_copy(tmp_path, "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(hub.model_folder(SMALL_MODEL) / "tokenizer.json"))
    # As Llama's tokenizer does, although its template writes the start token too.
    tokenizer.post_processor = TemplateProcessing(
        single="<|im_start|> $A", special_tokens=[("<|im_start|>", 1)]
    )
    tokenizer.save("tokenizer.json")
    provider = open_provider(f"local/{tmp_path}")
    await provider.start()
    exchange = (await provider.complete(Request(QUESTION, Settings(max_tokens=1)))).exchange
    prompt = json.loads(exchange.request)["prompt"]
    assert exchange.input_tokens == len(tokenizer.encode(prompt, add_special_tokens=False).ids)


async def test_damaged_weights_are_one_sentence(tmp_path):
    linked_copy(tmp_path, "model.safetensors")
    (tmp_path / "model.safetensors").write_text("not weights")
    with pytest.raises(FatalProviderError, match="Could not load"):
        await open_provider(f"local/{tmp_path}").start()


def test_a_real_download_into_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    try:
        huggingface_hub.model_info(SMALL_MODEL)
    except (httpx2.HTTPError, OSError):
        pytest.skip("the hub cannot be reached")
    folder = hub.model_folder(SMALL_MODEL, weights=False)
    assert folder.is_relative_to(tmp_path) and hub.cached_folder(SMALL_MODEL, weights=False) == folder
    assert hub.cached_folder(SMALL_MODEL) is None


def test_a_cached_model_needs_no_network(monkeypatch):
    folder = hub.model_folder(SMALL_MODEL)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name, timeout: pytest.fail("it asked the hub"))
    assert hub.model_folder(SMALL_MODEL) == folder


ENDLESS = f"""
import asyncio, signal, sys
from cotscope.providers import open_provider
from cotscope.providers.base import Request
from cotscope.trace import Message, Settings

async def main():
    provider = open_provider("local/{SMALL_MODEL}")
    await provider.start()
    report = lambda: print(flush=True)
    await provider.complete(
        Request((Message("user", "Go on."),), Settings(max_tokens=8000), prefill="8" * 40, on_token=report)
    )

# A background job inherits SIGINT as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    asyncio.run(main())
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_ctrl_c_during_generation_exits_cleanly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ENDLESS], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        tokens, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"")
    assert len(tokens) < 1000
