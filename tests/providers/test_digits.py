"""No provider changes a digit, and a digit that a server may have changed is marked."""

import json
import random
from dataclasses import replace

import pytest

from cotscope.providers import wire
from tests.support.providers import APIS, CALCULATOR, QUESTION, anthropic_reply, calls, says
from tests.support.server import Response, tool_reply

SIXTY = "123456789012345678901234567890123456789012345678901234567891"
LITERALS = {
    "60 digits": SIXTY,
    "5,001 digits": "7" * 5001,
    "long decimal": "0.12345678901234567890123",
    "trailing zero": "1.50",
    "string": f'"007 + {"9" * 5001}"',
    "times sign": '"2 × 3"',
}


@pytest.mark.parametrize("api", APIS)
async def test_arguments_arrive_and_are_echoed_digit_for_digit(connect, api):
    arguments = [f'{{"expression":{literal}}}' for literal in LITERALS.values()]
    model = await connect(api, *(reply for each in arguments for reply in (calls(api, each), says(api, "3"))))
    for expected in arguments:
        reply = await model.tool_loop()
        assert reply.message.finish_reason == "tool_calls"
        assert [call.arguments for call in reply.message.tool_calls] == [expected]
        echoed = expected if api in ("chat", "responses") else wire.loads(expected)
        assert wire.dumps(echoed) in model.server.received[-1].text


@pytest.mark.parametrize("api", APIS)
async def test_the_exchange_holds_the_bytes_and_the_usage(connect, api):
    text = "a\u0085b\u2028c \x00 é 12"
    body = json.dumps(says(api, text), ensure_ascii=False, indent=3)
    model = await connect(api, Response(body))
    reply = await model.ask()
    exchange = reply.exchange
    assert reply.message.content == text
    assert (exchange.request, exchange.response) == (model.server.received[0].text, body)
    assert (exchange.served_model, exchange.input_tokens, exchange.output_tokens) == ("scripted", 20, 10)
    assert (reply.message.finish_reason, reply.message.reasoning_kind, reply.notes) == ("stop", None, ())


@pytest.mark.parametrize("arguments", ['{"expression": 007}', '{"a": 1, "a": 2}', '{"expression": "1 +', ""])
@pytest.mark.parametrize("api", ["chat", "responses"])
async def test_malformed_arguments_are_kept_as_written(connect, api, arguments):
    model = await connect(api, calls(api, arguments))
    assert (await model.ask(tools=CALCULATOR)).message.tool_calls[0].arguments == arguments


@pytest.mark.parametrize(
    ("literal", "rounded"),
    [
        ("1.2345678901234567e+59", True),
        ("1e+60", True),
        ("9007199254740992", True),
        ("12345678901234567000", True),
        ("-9223372036854775808", True),
        (str(int(float(SIXTY))), True),
        ("0.12345678901234568", True),
        ("9007199254740991", False),
        ("9007199254740993", False),
        (SIXTY, False),
        ("7" * 5001, False),
        ("0.12345678901234567890123", False),
        ("2.5", False),
        ('"12345678901234567000"', False),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_a_float_leaves_behind_is_recognised(literal, rounded):
    assert wire.shows_rounding(f'{{"expression": [{literal}]}}') is rounded


def test_every_rounded_integer_is_recognised_and_no_exact_one():
    generator = random.Random(0)
    for _ in range(500):
        number = generator.randrange(10**24, 10 ** generator.randint(25, 80)) | 1
        assert not wire.shows_rounding(str(number))
        assert wire.shows_rounding(repr(float(number)))
        assert wire.shows_rounding(str(int(float(number))))


@pytest.mark.parametrize(
    ("api", "reply", "marked"),
    [
        ("ollama", calls("ollama", '{"expression": 12345678901234567000}'), True),
        ("chat", {**tool_reply('{"expression": 3}'), "system_fingerprint": "fp_ollama"}, True),
        ("chat", calls("chat", '{"expression": 1.2345678901234567e+59}'), True),
        ("chat", calls("chat", f'{{"expression": {SIXTY}}}'), False),
        ("anthropic", calls("anthropic", '{"expression": 1.2345678901234567e+59}'), True),
        ("anthropic", calls("anthropic", f'{{"expression": {SIXTY}}}'), False),
    ],
)
async def test_calls_that_a_server_rewrote_are_marked(connect, api, reply, marked):
    model = await connect(api, reply)
    assert (await model.ask(tools=CALCULATOR)).message.tool_calls[0].reserialised is marked


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("writer", ["chat", "responses", "anthropic"])
async def test_an_edited_call_is_sent_as_edited_whoever_wrote_it(connect, writer, api):
    call = {"type": "tool_use", "id": "c1", "name": "calculator", "input": {"expression": "1284"}}
    written = {
        "chat": tool_reply(call["input"], reasoning="hm"),
        "responses": calls("responses", '{"expression": "1284"}'),
        "anthropic": anthropic_reply(
            {"type": "redacted_thinking", "data": "d"}, call, stop_reason="tool_use"
        ),
    }
    message = (await (await connect(writer, written[writer])).ask()).message
    mended = replace(
        message, tool_calls=(replace(message.tool_calls[0], arguments='{"expression": "1234"}'),)
    )
    model = await connect(api, says(api, "3"))
    sent = (await model.ask(QUESTION, mended)).exchange.request
    assert message.native and "1234" in sent and "1284" not in sent
