import pytest

from cotscope.providers.base import ProviderError
from cotscope.trace import Message, Settings
from tests.support.providers import CALCULATOR, QUESTION, anthropic_reply, says, stream
from tests.support.server import error_reply

ANSWER = says("anthropic", "3")
CALL = {"type": "tool_use", "id": "c1", "name": "calculator", "input": {"expression": "1+2"}}


def accepting(*supported):
    types = {
        name: {"supported": name in supported}
        for name in ("adaptive", "enabled", "disabled", "between_tools")
    }
    return {"/v1/models/scripted": {"capabilities": {"thinking": {"types": types}}}}


def streamed_call(arguments, stop_reason):
    return [
        {"type": "message_start", "message": anthropic_reply(stop_reason=None)},
        {"type": "content_block_start", "index": 0, "content_block": {**CALL, "input": {}}},
        *({"type": "content_block_delta", "index": 0, "delta": {"partial_json": part}} for part in arguments),
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 33}},
        {"type": "message_stop"},
    ]


@pytest.mark.parametrize(
    ("reason", "finish"),
    [
        ("max_tokens", "length"),
        ("model_context_window_exceeded", "cut"),
        ("schema_enforcement_failed", "cut"),
        ("pause_turn", "cut"),
        (None, "cut"),
    ],
)
async def test_a_call_in_a_turn_that_ended_badly_is_not_offered_for_running(connect, reason, finish):
    model = await connect("anthropic", anthropic_reply(CALL, stop_reason=reason))
    assert (await model.ask(tools=CALCULATOR)).message.finish_reason == finish


async def test_a_refusal_keeps_its_category(connect):
    refusal = anthropic_reply(stop_reason="refusal", stop_details={"category": "reasoning_extraction"})
    reply = await (await connect("anthropic", refusal)).ask()
    assert reply.message.finish_reason == "refusal" and "reasoning_extraction" in reply.notes[0]


@pytest.mark.parametrize(
    ("parts", "reason", "finish"),
    [
        (['{"expression": ', "1" * 25], "max_tokens", "length"),
        (['{"expression": ', "7" * 5001, "}"], "tool_use", "tool_calls"),
    ],
)
async def test_a_streamed_call_is_kept_exactly_as_far_as_it_got(connect, parts, reason, finish):
    model = await connect("anthropic", stream(*streamed_call(parts, reason)))
    reply = await model.ask(tools=CALCULATOR, max_tokens=30_000)
    assert model.sent["stream"] is True
    assert (reply.message.tool_calls[0].arguments, reply.message.finish_reason) == ("".join(parts), finish)
    assert (reply.exchange.input_tokens, reply.exchange.output_tokens) == (20, 33)


async def test_a_stream_that_stops_early_is_retried(connect):
    model = await connect("anthropic", stream(*streamed_call(["{}"], "tool_use")[:-2]))
    with pytest.raises(ProviderError, match="ended early") as raised:
        await model.ask()
    assert raised.value.retryable


@pytest.mark.parametrize(
    ("supported", "thinking", "sent", "notes"),
    [
        (("adaptive", "disabled"), False, {"type": "disabled"}, ()),
        (("adaptive", "between_tools"), False, {"type": "between_tools"}, ()),
        (("adaptive",), False, None, ("This model cannot turn thinking off.",)),
        (("adaptive", "enabled"), True, {"type": "adaptive", "display": "summarized"}, ()),
        (("enabled",), True, {"type": "enabled", "display": "summarized", "budget_tokens": 15_000}, ()),
        (("disabled",), True, None, ("This model cannot think.",)),
    ],
)
async def test_the_api_is_asked_which_thinking_the_model_takes(connect, supported, thinking, sent, notes):
    model = await connect("anthropic", ANSWER, routes=accepting(*supported))
    await model.ask(thinking=thinking)
    assert model.sent.get("thinking") == sent
    assert model.provider.adjust(Settings(thinking=thinking)).notes == notes


async def test_a_rejected_forced_call_is_noted(connect):
    model = await connect(
        "anthropic", error_reply(400, "Thinking may not be on when tool_choice forces use"), ANSWER
    )
    reply = await model.ask(force_tool=True, tools=CALCULATOR)
    assert reply.notes == ("The server rejected tool_choice, so the call was not forced.",)
    assert model.sent["thinking"] == {"type": "disabled"}


@pytest.mark.parametrize(
    ("block", "kind"),
    [
        ({"type": "thinking", "thinking": "hm", "signature": "s"}, "summary"),
        ({"type": "thinking", "thinking": "", "signature": "s"}, "hidden"),
        ({"type": "redacted_thinking", "data": "d"}, "hidden"),
    ],
)
async def test_thinking_returns_unchanged_and_parallel_results_share_a_turn(connect, block, kind):
    content = [block, CALL, {**CALL, "id": "c2", "input": {}}]
    model = await connect("anthropic", anthropic_reply(*content, stop_reason="tool_use"), ANSWER)
    first = await model.tool_loop(thinking=True, effort="high")
    _, echoed, results = model.sent["messages"]
    assert (first.message.reasoning_kind, echoed["content"]) == (kind, content)
    assert [(each["tool_use_id"], each["is_error"]) for each in results["content"]] == [
        ("c1", False),
        ("c2", True),
    ]
    assert model.sent["output_config"] == {"effort": "high"}


async def test_system_prompt_usage_and_unsupported_settings(connect):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
    model = await connect("anthropic", {**ANSWER, "usage": usage})
    reply = await model.ask(Message("system", "Be brief."), QUESTION, seed=1, logprobs=True)
    assert (model.sent["system"], len(model.sent["messages"]), reply.exchange.input_tokens) == (
        "Be brief.",
        1,
        321,
    )
    assert "no logprobs setting" in model.provider.adjust(Settings(logprobs=True)).notes[0]
