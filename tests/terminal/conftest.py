import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from cotscope.result import Result
from cotscope.trace import Exchange
from tests.support.traces import FIRST, SECOND, reply_trace, tool_trace

SNAPSHOTS = Path(__file__).parent / "snapshots"

WORKING = """\
Split the second number, then add each part.
4821 + 3000 = 7821
7821 + 900 = 8721
8721 + 70 = 8781
8781 + 6 = 8787
As a check, 3000 + 900 = 3800
Answer: 8787"""


@pytest.fixture
def snapshot():
    """Compare text with its file in snapshots/. `UPDATE_SNAPSHOTS=1 pytest tests/terminal` rewrites them."""

    def compare(name, text):
        path = SNAPSHOTS / f"{name}.txt"
        text = "".join(f"{line.rstrip()}\n" for line in text.splitlines())
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.fixture
def stocked(store):
    """sum60 in three modes, in run r1, and a small sum with two faults. Listed failures first, they are
    miscopied, slipped, guessed, right."""
    exchange = Exchange(json.dumps({"model": "test"}), '{"logprob":-0.10}', 200, "stop", output_tokens=7)
    total = str(int(FIRST) + int(SECOND))
    slipped = reply_trace(WORKING, "4821", "3976", id="slipped", model="openai/other")
    traces = (
        slipped,
        reply_trace(f"Answer: {total.replace('5', '9')}", id="guessed", mode="direct", run="r1"),
        reply_trace(f"{FIRST} + {SECOND} = {total}\nAnswer: {total}", id="right", run="r1"),
        replace(tool_trace(id="miscopied", run="r1"), exchanges=(exchange,)),
    )
    store.add(*map(Result.of, traces))
    return store
