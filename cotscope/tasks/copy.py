"""Repeat digits exactly. Operands: (digits,), compared as text, so that leading zeros count."""

from collections.abc import Iterator
from itertools import groupby
from random import Random

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task
from cotscope.tasks.digits import SEPARATORS, grouped, long_runs, most_digits, random_digits


def draw(random: Random, size: int, options: Options) -> Operands:
    return (long_runs(random, size) if options["pattern"] == "runs" else random_digits(random, size),)


def ask(operands: Operands, options: Options) -> str:
    return f"Repeat these digits exactly: {grouped(operands[0], options)}"


def steps(operands: Operands) -> Iterator[TruthStep]:
    """Each run of equal digits, which is the finest unit that an alignment can blame."""
    start = 1
    for digit, run in groupby(operands[0]):
        length = len(list(run))
        label = f"digit {start}" if length == 1 else f"digits {start}-{start + length - 1}"
        yield TruthStep(label, digit if length == 1 else f"a run of {length}", digit * length)
        start += length


TASK = Task(
    name="copy",
    summary="Repeat digits exactly",
    size_unit="digits",
    default_size=60,
    operands={"digits": "digits"},
    draw=draw,
    ask=ask,
    solve=lambda operands: operands[0],
    steps=steps,
    measure=most_digits,
    choices={"pattern": ("random", "runs"), "separator": SEPARATORS},
)
