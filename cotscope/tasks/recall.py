"""Name one digit of a near-constant sequence. Operands: (sequence, position from 1 at the left)."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task
from cotscope.tasks.digits import SEPARATORS, grouped, long_runs, other_digit


def draw(random: Random, size: int, options: Options) -> Operands:
    """The digit asked for is never the usual one, or ignoring the question would pass."""
    sequence = "1" * size if options["pattern"] == "ones" else long_runs(random, size)
    named = {"first": 1, "last": size, "random": random.randint(1, size)}
    position = named.get(options["position"]) or int(options["position"])
    odd = "0" if options["pattern"] == "ones" else other_digit(random, sequence[0])
    return sequence[: position - 1] + odd + sequence[position:], str(position)


def ask(operands: Operands, options: Options) -> str:
    sequence, position = operands
    ends = {"1": "the first digit", str(len(sequence)): "the last digit"}
    wanted = ends.get(position, f"digit number {position}, counting from the left,")
    question = f"What is {wanted} of the sequence {grouped(sequence, options)}?"
    if options.get("hint") != "yes":
        return question
    ((usual, _),) = Counter(sequence).most_common(1)
    return f"{question} Hint: it is not necessarily {usual}."


def solve(operands: Operands) -> str:
    sequence, position = operands
    if not 1 <= int(position) <= len(sequence):
        raise ValueError(f"a sequence of {len(sequence)} digits has no position {position}")
    return sequence[int(position) - 1]


def steps(operands: Operands) -> Iterator[TruthStep]:
    yield TruthStep(f"digit {operands[1]}", f"of {len(operands[0])}", solve(operands))


TASK = Task(
    name="recall",
    summary="Name one digit of a sequence",
    size_unit="digits",
    default_size=100,
    operands={"sequence": "digits", "position": "whole"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=lambda operands: len(operands[0]),
    sizes=range(3, 10_001),
    tool="digit_at",
    choices={
        "pattern": ("runs", "ones"),
        "position": ("last", "first", "random", "N"),
        "hint": ("no", "yes"),
        "separator": SEPARATORS,
    },
)
