"""Add two numbers. Operands: (a, b)."""

from collections.abc import Iterator
from itertools import zip_longest
from random import Random

from cotscope.exact import from_digits, to_text
from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Preset, Task
from cotscope.tasks.digits import SEPARATORS, grouped, long_runs, most_digits, random_digits

SUM60 = (
    "888888888888888888848888888888888888888888888888878888888888",
    "111111111111111111111111111111111111111111111111111111111112",
)


def draw(random: Random, size: int, options: Options) -> Operands:
    match options["pattern"]:
        case "runs":
            return long_runs(random, size), long_runs(random, size)
        case "carry-chain":
            # Every column but the units makes 9, so the one carry has to travel the whole way.
            totals = [9] * (size - 1) + [random.randint(10, 18)]
        case "no-carry":
            totals = [random.randint(0 if place else 2, 9) for place in range(size)]
        case _:
            return random_digits(random, size), random_digits(random, size)
    columns = [_split(random, total, least=0 if place else 1) for place, total in enumerate(totals)]
    return tuple("".join(map(str, row)) for row in zip(*columns, strict=True))


def _split(random: Random, total: int, least: int) -> tuple[int, int]:
    upper = random.randint(max(least, total - 9), min(9, total - least))
    return upper, total - upper


def ask(operands: Operands, options: Options) -> str:
    return f"What is {grouped(operands[0], options)} + {grouped(operands[1], options)}?"


def solve(operands: Operands) -> str:
    return to_text(sum(map(from_digits, operands)))


def steps(operands: Operands) -> Iterator[TruthStep]:
    """Column 1 is the units. A column's value is its total: the carry out, then the digit written."""
    if all(map(str.isdigit, operands)):
        carry = 0
        for place, pair in enumerate(zip_longest(*map(reversed, operands), fillvalue="0"), 1):
            work = " + ".join(pair) + (" + carry 1" if carry else "")
            total = sum(map(int, pair)) + carry
            yield TruthStep(f"column {place}", work, str(total))
            carry = total // 10
    yield TruthStep("sum", " + ".join(operands), solve(operands))


TASK = Task(
    name="add",
    summary="Add two numbers",
    size_unit="digits",
    default_size=20,
    operands={"a": "number", "b": "number"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=most_digits,
    choices={"pattern": ("random", "runs", "carry-chain", "no-carry"), "separator": SEPARATORS},
    presets=(Preset("sum60", "Add two numbers made of long runs", 60, {"pattern": "runs"}, SUM60),),
)
