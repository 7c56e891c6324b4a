"""Time `list`, `show` and `stats` on a large database.

The traces are constructed. A few hundred are really diagnosed, and the rest reuse those messages and
diagnoses under other ids, models and problems, so that the database builds quickly.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median

from measure import measure

from cotscope.result import Result
from cotscope.store import open_store
from cotscope.tasks import TASKS, Posed, problem_sets
from cotscope.trace import Exchange, Message, Settings, ToolCall, Trace

MODELS = ("openai/first", "openai/second")
MODES = ("direct", "cot", "tool")
SIZES = {"add": (10, 20, 40, 60), "multiply": (3, 4, 6, 8)}
PROBLEMS_DIAGNOSED = 12
TIMINGS = 5


def slip(random: Random, digits: str) -> str:
    """One digit changed, the likelier the longer the number."""
    if random.random() > len(digits) / 80 + 0.15:
        return digits
    place = random.randrange(1, len(digits))
    return digits[:place] + str((int(digits[place]) + 1) % 10) + digits[place + 1 :]


def attempt(random: Random, posed: Posed, mode: str) -> Trace:
    problem, expected = posed
    assert problem.family
    task, (first, second) = TASKS[problem.family], problem.operands
    copied = (slip(random, first), second)
    expression, answer = (" + " if task.name == "add" else " * ").join(copied), task.solve(copied)
    messages = [Message("user", problem.question)]
    if mode == "tool":
        call = ToolCall("c1", "calculator", json.dumps({"expression": expression}))
        messages += [Message("assistant", tool_calls=(call,)), Message("tool", answer, tool_call_id="c1")]
    steps = [f"{step.work} = {step.value}\n" for step in task.steps(copied)] if mode == "cot" else []
    messages.append(Message("assistant", f"{''.join(steps)}Answer: {answer}", finish_reason="stop"))
    reply = messages[-1].content
    exchange = Exchange(json.dumps(problem.question), json.dumps(reply), output_tokens=len(reply))
    settings = Settings(temperature=0, max_tokens=4096, tools=("calculator",) if mode == "tool" else ())
    return Trace("", tuple(messages), expected, None, mode, problem, settings, exchanges=(exchange,))


def results() -> Iterator[Result]:
    """Without end. Every problem is distinct, and is put to each model in each mode."""
    random = Random(0)
    sets = [each for name, sizes in SIZES.items() for each in problem_sets([name], sizes)]
    diagnosed = [
        (model, Result.of(attempt(random, posed, mode)))
        for each in sets
        for posed in each.problems(PROBLEMS_DIAGNOSED)
        for model in MODELS
        for mode in MODES
    ]
    assert {result.diagnosis.outcome for _, result in diagnosed} == {"correct", "wrong"}
    numbers = count()
    for lap in count():
        for model, result in diagnosed:
            problem = result.trace.problem
            assert problem
            trace = replace(
                result.trace,
                id=hashlib.sha256(str(next(numbers)).encode()).hexdigest()[:16],
                model=model,
                problem=replace(problem, operands=(f"{lap}{problem.operands[0]}", problem.operands[1]))
                if lap
                else problem,
                created_at="2026-01-01T00:00:00.000Z",
            )
            yield Result(trace, result.diagnosis)


def build(path: Path, traces: int) -> None:
    wanted = islice(results(), traces)
    with open_store(path, create=True) as store:
        while batch := list(islice(wanted, 5000)):
            store.add(*batch)


def report(path: Path) -> None:
    with open_store(path) as store:
        print(f"{store.count():,} traces, {path.stat().st_size / 1e6:.0f} MB; median of {TIMINGS}")
        (failure,) = store.ids(order="failures", limit=1)
    for arguments in (["list"], ["show", failure], ["stats"], ["stats", "--json"]):
        command = [sys.executable, "-m", "cotscope", *arguments, "--db", path]
        _warm_up, *costs = (measure(command) for _ in range(TIMINGS + 1))
        seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
        times = f"{median(seconds):6.2f} s{median(cpu_seconds):6.2f} s CPU"
        print(f"{' '.join(arguments):24}{times}{max(megabytes):6.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=int, default=100_000)
    parser.add_argument("--db", type=Path, help="keep the database here, and reuse it if it exists")
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.db or Path(folder, "large.db")
        if options.build_only:
            build(path, options.traces)
            return
        if not path.exists():
            # A child's peak memory starts from its parent's, so the building is done elsewhere.
            command = [sys.executable, __file__, "--build-only", f"--db={path}", f"--traces={options.traces}"]
            subprocess.run(command, check=True)
        report(path)


if __name__ == "__main__":
    main()
