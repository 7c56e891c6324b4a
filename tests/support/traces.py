"""Constructed traces for tests."""

import json

from cotscope.trace import Message, Problem, Settings, ToolCall, Trace

FIRST = "888888888888888888848888888888888888888888888888878888888888"
SECOND = "111111111111111111111111111111111111111111111111111111111112"
FIRST_MISCOPIED = FIRST.replace("4", "8")


def addition(messages, first=FIRST, second=SECOND, id="t1", **fields):
    question = f"What is {first} + {second}?"
    defaults = {
        "expected": str(int(first) + int(second)),
        "model": "openai/test",
        "mode": "cot",
        "problem": Problem("add", question, "add", (first, second), len(first), seed=0, index=0),
        "created_at": "2026-01-02T03:04:05.000Z",
    }
    return Trace(id, (Message("user", question), *messages), **defaults | fields)


def reply_trace(reply, first=FIRST, second=SECOND, **fields):
    return addition([Message("assistant", reply, finish_reason="stop")], first, second, **fields)


def tool_trace(copied=FIRST_MISCOPIED, first=FIRST, second=SECOND, **fields):
    """The first operand reaches the calculator as `copied`; everything after that is faithful."""
    total = str(int(copied) + int(second))
    call = ToolCall("c1", "calculator", json.dumps({"expression": f"{copied} + {second}"}))
    messages = [
        Message("assistant", tool_calls=(call,), finish_reason="tool_calls"),
        Message("tool", total, tool_call_id="c1"),
        Message("assistant", f"Answer: {total}", finish_reason="stop"),
    ]
    defaults = {"mode": "tool", "settings": Settings(tools=("calculator",))}
    return addition(messages, first, second, **defaults | fields)
