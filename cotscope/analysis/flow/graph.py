"""Every value that was written, and the values that each came from. It knows nothing of faults."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cotscope.analysis.claims.claim import Compute
from cotscope.analysis.text.clauses import Clause
from cotscope.analysis.text.numbers import LONG, magnitude
from cotscope.analysis.text.tree import Node
from cotscope.exact import Exact
from cotscope.trace import Span

NEVER = 1 << 60

Role = Literal["given", "implied", "expression", "result", "tool", "copy", "loose"]
"""`implied` is a part of the question, worked out unseen. A `loose` value has no known source."""


class Derivation(NamedTuple):
    """One way in which the values last written could give a new one, in a step that goes unsaid."""

    due: Exact
    inputs: Sequence["Value"]
    how: Literal["total", "rest", "step", "open", "shift", "running"]
    signs: str = ""
    """Empty where the one input is worth `due`, or that with its point moved."""


@dataclass(slots=True, eq=False)
class Value:
    """Only the builder of the graph sets these."""

    role: Role
    span: Span
    number: Exact
    """0 for an identifier."""
    digits: str = ""
    """As written, without sign or separators. Empty for an expression."""
    inputs: Sequence["Value"] = ()
    node: Node | None = None
    """The expression whose leaves the inputs supply."""
    compute: Compute | None = None
    clause: Clause | None = None
    """The prose that it stands in."""
    flipped: bool = False
    """A copy that was written with the other sign, as in `10 - 3` for `10 + (-3)`."""
    opaque: bool = False
    """It depends on its inputs in a way that cannot be replayed."""
    is_false: bool = False
    """It does not follow from its inputs."""
    repeats: "Value | None" = None
    """Where a false result had been reached before, by another route."""
    guessed: bool = False
    """Another source fitted one of its operands as well."""
    completes: bool = False
    """It is the result of its input, reached by way of smaller steps."""
    derivations: Sequence[Derivation] = ()
    """For a loose number: the unsaid steps that could have been meant, none of which gives it."""
    index: int = -1
    used_at: int = NEVER
    """The index of the first result that was worked from it."""
    cover: int = 0
    """A bit for each of the question's operands that went into it."""
    grounded: bool = False
    """It comes from the question's operands alone, each used once."""
    suspect: bool = False
    """It is false, or comes from a value that is."""

    @property
    def size(self) -> Exact:
        return magnitude(self.number)

    @property
    def text(self) -> str:
        return f"-{self.digits}" if self.number < 0 else self.digits

    @property
    def used(self) -> bool:
        return self.used_at != NEVER

    @property
    def is_sum(self) -> bool:
        return self.role == "expression" and self.node is not None and self.node.form == "sum"

    @property
    def makes_round(self) -> bool:
        """`3164 - 864` for `3164 - 874`: an operand was chosen to reach a round number."""
        is_short = (
            self.is_sum and len(self.inputs) == 2 and all(len(each.digits) < LONG for each in self.inputs)
        )
        return is_short and self.number % 100 == 0 and self.inputs[0].number % 100 != 0

    @property
    def origin(self) -> "Value":
        """The value that it is a plain copy of, unless that is the question's."""
        value = self
        while value.role == "copy" and value.inputs and value.inputs[0].role not in ("given", "implied"):
            value = value.inputs[0]
        return value

    def ancestry(self) -> list["Value"]:
        """Itself and all that it came from, earliest first."""
        found, waiting = {self}, [self]
        while waiting:
            for source in waiting.pop().inputs:
                if source not in found:
                    found.add(source)
                    waiting.append(source)
        return sorted(found, key=index_of)


def index_of(value: Value) -> int:
    return value.index


@dataclass(slots=True)
class Flow:
    values: list[Value] = field(default_factory=list)
    """In reading order, so a value comes after its inputs."""
    given: list[Value] = field(default_factory=list)
    """The question's operands, or else its numbers."""
    results: list[Value] = field(default_factory=list)
    by_size: dict[Exact, list[Value]] = field(default_factory=dict)
    """What the model and its tools wrote, by absolute value. Plain copies are left out."""
    given_by_size: dict[Exact, list[Value]] = field(default_factory=dict)
    implied: dict[Exact, Value] = field(default_factory=dict)
    """Each part of the question, by the absolute value that it comes to."""
    terms: dict[Value, str] = field(default_factory=dict)
    """The sign before each operand, where the question is a sum of numbers."""
    by_span: dict[Span, Value] = field(default_factory=dict)
    operand_of: dict[Span, Value] = field(default_factory=dict)
    """The expression that each operand stands in."""
    everything: int = 0
    """The cover of the whole question; 0 when that is not tracked."""
    start: int = 0
    """The index of the first value after the question."""
    answer: Value | None = None

    @property
    def working(self) -> list[Value]:
        return self.values[self.start :]

    def at(self, span: Span) -> Value | None:
        """The value written there, whether or not its sign is counted in."""
        if value := self.by_span.get(span):
            return value
        for start in (span.start - 1, span.start + 1):
            if value := self.by_span.get(Span(span.message, span.field, start, span.end)):
                return value
        return None

    def is_whole(self, value: Value) -> bool:
        """Whether it stands for the whole question."""
        return value.grounded and value.cover == self.everything

    def knows(self, number: Exact, before: int = NEVER) -> bool:
        """Whether a number of this size had been given, implied or written."""
        size = magnitude(number)
        same = self.by_size.get(size)
        return size in self.given_by_size or size in self.implied or bool(same and same[0].index < before)

    def first_written(self, number: Exact) -> Value | None:
        """Where a number of this size first stands in digits."""
        return next((value for value in self.by_size.get(magnitude(number), ()) if value.digits), None)

    def before(self, value: Value, count: int) -> list[Value]:
        """The last few values of the working before it, in reading order."""
        floor = self.start if value.index >= self.start else 0
        return self.values[max(floor, value.index - count) : value.index]

    def results_before(self, value: Value, count: int) -> list[Value]:
        at = bisect_left(self.results, value.index, key=index_of)
        return self.results[max(0, at - count) : at]
