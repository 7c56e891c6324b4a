"""What a task is: seeded problems, their answer and their ground-truth steps."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random

from cotscope.finding import TruthStep

Operands = tuple[str, ...]
Options = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Preset:
    """A task at a fixed size and options, under a name of its own."""

    name: str
    summary: str
    size: int
    options: Options = field(default_factory=dict)
    first: Operands | None = None
    """Problem 0, where it is a well-known one."""


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    summary: str
    size_unit: str
    """What `--size` counts, such as `digits`."""
    default_size: int
    draw: Callable[[Random, int, Options], Operands]
    """Operands of the given size, from a generator that belongs to this problem alone."""
    ask: Callable[[Operands, Options], str]
    solve: Callable[[Operands], str]
    steps: Callable[[Operands], Iterable[TruthStep]]
    tool: str = "calculator"
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each option's values; the first is the default."""
    presets: tuple[Preset, ...] = ()
