"""Evaluate nested arithmetic. Operands: (expression,)."""

import re
from collections.abc import Iterator
from random import Random

from cotscope import calculator
from cotscope.exact import Exact, to_text
from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task


def draw(random: Random, size: int, options: Options) -> Operands:
    return (_nest(random, size)[1:-1],)


def _nest(random: Random, numbers: int) -> str:
    if numbers == 1:
        return str(random.randint(2, 20))
    left = random.randint(1, numbers - 1)
    return f"({_nest(random, left)} {random.choice('+-*')} {_nest(random, numbers - left)})"


def ask(operands: Operands, options: Options) -> str:
    return f"What is {operands[0]}?"


def solve(operands: Operands) -> str:
    return calculator.calculate(operands[0])


def steps(operands: Operands) -> Iterator[TruthStep]:
    """Every subexpression, innermost first, on the values of its two sides."""
    for place, (left, operator, right, value) in enumerate(calculator.operations(operands[0]), 1):
        yield TruthStep(f"step {place}", f"{_side(left)} {operator} {_side(right)}", to_text(value))


def _side(value: Exact) -> str:
    text = to_text(value)
    return f"({text})" if value < 0 or "/" in text else text


TASK = Task(
    name="expression",
    summary="Evaluate nested arithmetic",
    size_unit="numbers",
    default_size=6,
    operands={"expression": "expression"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=lambda operands: len(re.findall("[0-9][0-9,.]*", operands[0])),
    sizes=range(2, 501),
)
