"""Count the ones in a sequence of ones and zeros. Operands: (sequence,)."""

from collections.abc import Iterator
from itertools import accumulate
from random import Random

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task
from cotscope.tasks.digits import SEPARATORS, grouped, most_digits


def draw(random: Random, size: int, options: Options) -> Operands:
    if options["pattern"] == "ones":
        return ("1" * size,)
    return ("".join(random.choices("10", (7, 3), k=size)),)


def ask(operands: Operands, options: Options) -> str:
    return f"How many ones are in the sequence {grouped(operands[0], options)}?"


def solve(operands: Operands) -> str:
    return str(operands[0].count("1"))


def steps(operands: Operands) -> Iterator[TruthStep]:
    (sequence,) = operands
    for place, count in enumerate(accumulate(map(int, sequence))):
        yield TruthStep(f"digit {place + 1}", sequence[place], str(count))


TASK = Task(
    name="count-ones",
    summary="Count the ones in a sequence",
    size_unit="digits",
    default_size=30,
    operands={"sequence": "bits"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=most_digits,
    tool="count_characters",
    choices={"pattern": ("mixed", "ones"), "separator": SEPARATORS},
)
