"""What a server did, followed through `cotscope trace` to the outcome that the user sees."""

import json

import pytest

from tests.support.providers import anthropic_reply, calls, ollama_reply, says
from tests.support.server import Response, error_reply, in_turn, serve, text_reply

NUMBER = "12345678901234567891"
ROUNDED = "12345678901234567000"
FALSE_STEP = {"type": "thinking", "thinking": "2 + 2 = 5", "signature": "s"}


def echo(api, argument):
    return [calls(api, f'{{"expression": {argument}}}'), says(api, f"Answer: {ROUNDED}")]


@pytest.mark.parametrize(
    ("prefix", "replies", "outcome", "kinds"),
    [
        ("ollama", echo("ollama", ROUNDED), "unverifiable", []),
        ("openai", echo("chat", ROUNDED), "unverifiable", []),
        ("ollama", echo("ollama", f'"{ROUNDED}"'), "wrong", ["miscopy"]),
        ("ollama", [ollama_reply("Answer: 123456", None, done=False)], "truncated", []),
        ("ollama", [Response({"error": "token repeat limit reached"}, 500)], "truncated", []),
        ("openai", [text_reply("Answer: 123456", None)], "truncated", []),
        ("openai", [error_reply(400, "no tools here")], "error", []),
        ("anthropic", [anthropic_reply(stop_reason="refusal")], "refused", []),
        (
            "anthropic",
            [anthropic_reply(FALSE_STEP, {"type": "text", "text": f"Answer: {NUMBER}"})],
            "correct",
            [],
        ),
    ],
)
def test_the_model_is_blamed_only_for_its_own_work(cli, prefix, replies, outcome, kinds):
    with serve(in_turn(*replies), {"/api/show": {}}) as server:
        model = ("--model", f"{prefix}/m", "--base-url", server.url if prefix == "openai" else server.root)
        question = ("--question", f"What is {NUMBER} + 0?", "--expected", NUMBER)
        result = json.loads(cli("trace", *model, *question, "--mode", "tool", "--json").stdout)
    assert (result["outcome"], [finding["kind"] for finding in result["findings"]]) == (outcome, kinds)
