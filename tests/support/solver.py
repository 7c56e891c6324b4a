"""Scripts for the loopback server that play a model on the `add` task, and helpers to run against it."""

import json
import re
import sys

from tests.support.server import text_reply, tool_reply

COTSCOPE = [sys.executable, "-m", "cotscope"]


def operands(body):
    question = [message for message in body["messages"] if message["role"] == "user"][-1]["content"]
    return [re.sub("[, ]", "", number) for number in re.findall(r"\d(?:[\d, ]*\d)?", question)[:2]]


def solver(body, copy=lambda numbers: numbers):
    """Right in every mode, unless `copy` changes the operands on their way into the calculator."""
    last = body["messages"][-1]
    if last["role"] == "tool":
        return text_reply(f"Answer: {last['content']}")
    if "tools" in body:
        return tool_reply({"expression": " + ".join(copy(operands(body)))})
    return text_reply(f"Answer: {sum(map(int, operands(body)))}")


def against(server, model="openai/scripted"):
    return ["--model", model, "--base-url", server.url]


def lines(output):
    return [json.loads(line) for line in output.splitlines()]
