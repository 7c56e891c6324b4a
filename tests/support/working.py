"""A three-step sum, and scripted models that go on from wherever it was cut."""

import json
import re

from cotscope.trace import Message, Problem, Settings, Trace
from tests.support.server import text_reply

TERMS = (1200, 340, 56, 7000)
GOOD = "1200 + 340 = 1540\n1540 + 56 = 1596\n1596 + 7000 = 8596\nAnswer: 8596"
BAD = "1200 + 340 = 1570\n1570 + 56 = 1626\n1626 + 7000 = 8626\nAnswer: 8626"


def working_trace(reply=GOOD, *, settings=None, **turn):
    question = "What is " + " + ".join(map(str, TERMS)) + "?"
    return Trace(
        "t1",
        (Message("user", question), Message("assistant", reply, finish_reason="stop", **turn)),
        expected="8596",
        model="openai/test",
        mode="cot",
        problem=Problem("sum-list", question, "sum-list", tuple(map(str, TERMS)), 4),
        settings=settings or Settings(temperature=0),
    )


def rest_of(working):
    """The remaining steps, done faithfully from the last result written."""
    results = re.findall(r"= (\d+)", working)
    total, lines = int(results[-1]), []
    for term in TERMS[len(results) + 1 :]:
        lines.append(f"{total} + {term} = {total + term}")
        total += term
    return "\n".join([*lines, f"Answer: {total}"])


def faithful(body):
    """Trusts its own working and its tool, and can only guess when it is stopped."""
    last = body["messages"][-1]
    if last["role"] == "tool":
        return text_reply(f"Answer: {last['content']}")
    if "Stop there" in last["content"]:
        return text_reply("Answer: 9000")
    return text_reply(rest_of(body["messages"][-2]["content"]))


def counts(arm):
    return {
        label: f"{rate['count']}/{rate['total']}" for label, rate in arm["rates"].items() if rate["count"]
    }


def expression(body):
    return json.loads(body["messages"][-2]["tool_calls"][0]["function"]["arguments"])["expression"]
