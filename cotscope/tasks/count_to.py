"""Count from 1 to n. Operands: (n,). Each size has one problem."""

from collections.abc import Iterator
from random import Random

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Preset, Task


def draw(random: Random, size: int, options: Options) -> Operands:
    return (str(size),)


def ask(operands: Operands, options: Options) -> str:
    return f"Count from 1 to {operands[0]}, writing every number."


def solve(operands: Operands) -> str:
    return " ".join(map(str, range(1, int(operands[0]) + 1)))


def steps(operands: Operands) -> Iterator[TruthStep]:
    for number in range(1, int(operands[0]) + 1):
        yield TruthStep(f"number {number}", f"after {number - 1}" if number > 1 else "first", str(number))


TASK = Task(
    name="count-to",
    summary="Count from 1 to n",
    size_unit="numbers",
    default_size=100,
    operands={"n": "whole"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=lambda operands: int(operands[0]),
    sizes=range(2, 10_001),
    presets=(Preset("count50", "Count from 1 to 50", 50),),
)
