import random
from dataclasses import replace

import pytest

from cotscope.result import Result
from cotscope.store import Run
from cotscope.trace import Settings
from tests.support.traces import reply_trace, tool_trace

COMMAND = "cotscope sweep --task add --size 8 --size 24"


def sweep(sizes=(8, 24), problems=4):
    """Constructed traces. In each mode, problem i is wrong when i < 1 at the first size, 2 at the next, …"""
    draw = random.Random(1)
    for step, size in enumerate(sizes, 1):
        for index in range(problems):
            first, second = (str(draw.randrange(10 ** (size - 1), 4 * 10 ** (size - 1))) for _ in "ab")
            place = draw.randrange(size // 3, size - 1)
            slip = first[:place] + str((int(first[place]) + 1) % 10) + first[place + 1 :]
            copied = slip if index < step else first
            answer = f"Answer: {int(copied) + int(second)}"
            for trace in (
                tool_trace(copied, first, second),
                reply_trace(answer, first, second, mode="direct"),
            ):
                yield replace(
                    trace,
                    id=f"{trace.mode}-{size}-{index}",
                    problem=replace(trace.problem, index=index, seed=7),
                    settings=replace(
                        trace.settings or Settings(), temperature=0.25, require_tool=bool(trace.settings)
                    ),
                    run="r1",
                    prompt_hash="abc",
                    cotscope_version="0.1.0",
                )


@pytest.fixture
def swept(store):
    store.save_run(Run("r1", "2026-01-02T03:04:05.000Z", f"{COMMAND} --db 'my files/a.db'", {}))
    store.add(*map(Result.of, sweep()))
    return store
