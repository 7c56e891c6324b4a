import pytest

from cotscope.providers.base import ProviderError
from cotscope.trace import Settings, Token
from tests.support.providers import output_message, responses_reply, says, stream
from tests.support.server import error_reply

ANSWER = says("responses", "3")
CALL = {"type": "function_call", "call_id": "c1", "name": "calculator", "arguments": '{"expression":"1+2"}'}


def incomplete(reason, *output):
    return responses_reply(*output, status="incomplete", incomplete_details={"reason": reason})


def thought(**parts):
    return {
        "type": "reasoning",
        "encrypted_content": "x",
        **{key: [{"text": text}] for key, text in parts.items()},
    }


@pytest.mark.parametrize(
    ("reply", "finish"),
    [
        (incomplete("max_output_tokens", CALL), "length"),
        (incomplete("content_filter"), "refusal"),
        (incomplete("reasoning_deadline_exceeded"), "cut"),
        (responses_reply(status="cancelled"), "cut"),
        (responses_reply({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}), "refusal"),
        (stream({"type": "response.incomplete", "response": incomplete("max_output_tokens")}), "length"),
    ],
)
async def test_endings(connect, reply, finish):
    assert (await (await connect("responses", reply)).ask()).message.finish_reason == finish


@pytest.mark.parametrize(
    "reply",
    [
        responses_reply(status="failed", error={"code": "server_error", "message": "Sorry"}),
        stream({"type": "response.output_item.done", "item": output_message("12")}),
    ],
)
async def test_a_failed_or_unfinished_response_is_retried(connect, reply):
    with pytest.raises(ProviderError) as raised:
        await (await connect("responses", reply)).ask()
    assert raised.value.retryable


async def test_commentary_is_not_glued_to_the_answer(connect):
    output = output_message("carry 1", phase="commentary"), output_message("579", phase="final_answer")
    model = await connect("responses", responses_reply(*output))
    assert (await model.ask()).message.content == "carry 1\n\n579"


@pytest.mark.parametrize(
    ("item", "tokens", "reasoning", "kind"),
    [
        (thought(summary="s"), 9, "s", "summary"),
        (thought(summary="s", content="c"), 9, "c", "raw"),
        (thought(), 9, "", "hidden"),
        (thought(), 0, "", None),
    ],
)
async def test_thinking_is_marked(connect, item, tokens, reasoning, kind):
    usage = {"output_tokens_details": {"reasoning_tokens": tokens}}
    reply = await (await connect("responses", responses_reply(item, usage=usage))).ask()
    assert (reply.message.reasoning, reply.message.reasoning_kind) == (reasoning, kind)
    assert reply.exchange.reasoning_tokens == tokens


async def test_the_whole_output_is_echoed_unchanged(connect):
    output = [thought(summary="s"), output_message("Adding.", phase="commentary"), {**CALL, "async": False}]
    model = await connect("responses", responses_reply(*output), ANSWER)
    await model.tool_loop(thinking=True, effort="high")
    assert model.sent["input"][1:] == [
        *output,
        {"type": "function_call_output", "call_id": "c1", "output": "3"},
    ]
    assert model.sent["reasoning"] == {"effort": "high", "summary": "auto"}
    assert model.sent["store"] is False
    assert model.sent["tools"][0]["name"] == "calculator"


async def test_a_model_that_cannot_stop_thinking_is_noted(connect):
    model = await connect(
        "responses", error_reply(400, "Unsupported value: 'none'", param="reasoning.effort"), ANSWER
    )
    assert (await model.ask()).notes == (
        "The server rejected reasoning.effort, so the model may have thought.",
    )
    assert [body.get("reasoning") for body in model.server.requests] == [{"effort": "none"}, None]


async def test_an_unverified_organisation_loses_only_the_summary(connect):
    model = await connect("responses", error_reply(400, "Verify to generate reasoning summaries"), ANSWER)
    await model.ask(thinking=True, effort="low")
    assert model.sent["reasoning"] == {"effort": "low"}


async def test_settings(connect):
    message = output_message("3")
    message["content"][0]["logprobs"] = [{"token": "3", "logprob": -1.5, "top_logprobs": []}]
    model = await connect("responses", responses_reply(message))
    reply = await model.ask(seed=1, max_tokens=50, logprobs=True)
    assert reply.message.tokens == (Token("3", -1.5),)
    assert "seed" not in model.sent and model.provider.adjust(Settings(seed=1)).settings.seed is None
    assert (model.sent["max_output_tokens"], model.sent["include"]) == (50, ["message.output_text.logprobs"])
