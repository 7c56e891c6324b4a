"""The model's own data flow: every value it wrote, and the values that each came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from cotscope.diagnosis.numbers import magnitude
from cotscope.diagnosis.seam import Fault, Question, Report
from cotscope.exact import Exact
from cotscope.finding import Step
from cotscope.read.tokens import Kind
from cotscope.read.tree import Node, evaluate
from cotscope.trace import Span

MAX_TRACKED_OPERANDS = 400
"""Past this, no account is kept of which of the question's operands a value covers."""

Role = Literal["given", "implied", "expression", "result", "tool", "copy", "loose"]
"""`implied` is a part of the question, worked out unseen. A `loose` value has no known source."""


@dataclass(slots=True, eq=False)
class Value:
    role: Role
    span: Span
    written: Exact
    digits: str = ""
    """As written, without sign or separators. Empty for an expression."""
    inputs: Sequence["Value"] = ()
    node: Node | None = None
    """The expression whose leaves the inputs supply."""
    flipped: bool = False
    """A copy that was written with the other sign, as in `10 - 3` for `10 + (-3)`."""
    fault: Fault | None = None
    holds: tuple[Fault, ...] = ()
    """Faults that a procedure checker traced into it."""
    pinned: Exact | None = None
    """What it should have been, where that does not follow from its inputs."""
    opaque: bool = False
    """It depends on its inputs in a way that cannot be replayed."""
    guessed: bool = False
    """Another source fitted one of its operands as well."""
    dashed: Exact | None = None
    """What it is worth if the dash before it is a minus."""
    completes: bool = False
    """It is the result of its input, reached by way of smaller steps."""
    restored: bool = False
    """It does not follow from its corrupt input, and is what that would give if it were mended."""
    used: bool = False
    index: int = -1

    # These follow from the inputs.
    ideal: Exact | None = None
    """What it would be with every known fault mended."""
    tainted: bool = False
    cover: int = 0
    """A bit for each of the question's operands that went into it."""
    grounded: bool = False
    """It comes from the question's operands alone, each used once."""

    @property
    def text(self) -> str:
        return f"-{self.digits}" if self.written < 0 else self.digits

    @property
    def faults(self) -> tuple[Fault, ...]:
        return (*self.holds, self.fault) if self.fault else self.holds

    def is_restored_by(self, number: Exact) -> bool:
        """Whether it is corrupt, and the number is what it should have been."""
        return self.tainted and self.written != number == self.ideal

    def settle(self) -> None:
        inputs = self.inputs
        self.tainted = bool(self.fault or self.holds)
        if inputs:
            self.cover, self.grounded = 0, not self.opaque
            for source in inputs:
                self.tainted |= source.tainted and not self.restored
                self.grounded &= source.grounded and not self.cover & source.cover
                self.cover |= source.cover
        self.ideal = self.pinned if self.pinned is not None else self._replayed()

    def _replayed(self) -> Exact | None:
        if self.opaque or not self.inputs:
            return None if self.tainted else self.written
        if self.node is None:
            ideal = self.inputs[0].ideal
            return -ideal if ideal and self.flipped else ideal
        if all(source.ideal == source.written for source in self.inputs):
            return self.written
        sources = iter(self.inputs)
        return evaluate(self.node, lambda leaf: as_used(leaf, next(sources)))

    def ancestry(self, only_tainted: bool = False) -> list["Value"]:
        """Itself and all that it came from, earliest first."""
        found, waiting = {self}, [self]
        while waiting:
            for source in waiting.pop().inputs:
                if source not in found and (source.tainted or not only_tainted):
                    found.add(source)
                    waiting.append(source)
        return sorted(found, key=lambda value: value.index)


def as_used(leaf: Node, source: Value) -> Exact | None:
    """The source's mended value, with the sign that the leaf was given."""
    if source.ideal and leaf.value and (leaf.value < 0) != (source.written < 0):
        return -source.ideal
    return source.ideal


@dataclass(slots=True)
class Ledger:
    question: Question
    report: Report
    values: list[Value] = field(default_factory=list)
    given: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    by_size: dict[Exact, list[Value]] = field(default_factory=dict)
    """What the model wrote, by absolute value."""
    given_by_size: dict[Exact, list[Value]] = field(default_factory=dict)
    implied: dict[Exact, Value] = field(default_factory=dict)
    """Each part of the question, by the absolute value that it comes to."""
    parts: dict[tuple[Exact | None, ...], list[list[Value]]] = field(default_factory=dict)
    """The operands of each part of the question, by `signature`."""
    covers: dict[Node, int] = field(default_factory=dict)
    names: dict[str, Value] = field(default_factory=dict)
    steps: list[tuple[Step, Value | None]] = field(default_factory=list)
    tools: dict[tuple[int, str], str] = field(default_factory=dict)
    """`calculator` or `tool`, for the message and field of each call and each reply."""
    restatements: list[Value] = field(default_factory=list)
    """False conclusions, which are new faults only if no earlier one explains them."""

    def __post_init__(self) -> None:
        passage, expression = self.question.passage, self.question.expression
        if expression is None:
            for token in passage.tokens:
                if token.kind is Kind.NUMBER and token.value is not None:
                    self._give(Value("given", passage.span(token), token.value, token.text))
            return
        leaves = expression.leaves()
        tracked = len(leaves) <= MAX_TRACKED_OPERANDS
        for at, leaf in enumerate(leaves):
            value = Value("given", passage.span(leaf.first, leaf.last), leaf.value or 0, leaf.digits)
            value.cover, value.grounded = (1 << at if tracked else 0), tracked
            self.covers[leaf] = value.cover
            self._give(value)
        if tracked:
            self._imply(expression, dict(zip(leaves, self.given, strict=True)))

    def _give(self, value: Value) -> None:
        self.given.append(self.add(value, findable=False))
        self.given_by_size.setdefault(magnitude(value.written), []).append(value)

    def _imply(self, expression: Node, operands: dict[Node, Value]) -> None:
        for node in expression.branches():
            leaves = node.leaves()
            inputs = [operands[leaf] for leaf in leaves]
            span = self.question.passage.span(node.first, node.last)
            value = self.add(Value("implied", span, node.value or 0, "", inputs, node), findable=False)
            self.covers[node] = value.cover
            self.implied.setdefault(magnitude(value.written), value)
            self.parts.setdefault(signature(node, leaves), []).append(inputs)

    @property
    def everything(self) -> int:
        """The cover of the whole question; 0 when that is not tracked."""
        return self.covers.get(self.question.expression, 0) if self.question.expression else 0

    def add(self, value: Value, findable: bool = True) -> Value:
        value.index = len(self.values)
        value.settle()
        self.values.append(value)
        if findable:
            self.by_size.setdefault(magnitude(value.written), []).append(value)
        if value.role in ("result", "tool"):
            self.results.append(value)
        return value

    def tool_at(self, span: Span) -> str | None:
        return self.tools.get((span.message, span.field))

    def was_written(self, number: Exact) -> bool:
        """Whether it is a number from the question, or one that the working has produced in digits."""
        size = magnitude(number)
        recent = self.by_size.get(size, ())[-3:]
        return size in self.given_by_size or any(value.digits and value.role != "loose" for value in recent)

    def knows(self, number: Exact) -> bool:
        size = magnitude(number)
        return size in self.by_size or size in self.given_by_size or size in self.implied

    def accuse(self, value: Value, fault: Fault, step: Span | None = None) -> None:
        value.fault = fault
        value.settle()
        self.report.faults.append(fault)
        self.steps.append((Step(step or fault.span, "fault", fault.written, fault.correct), value))

    def withdraw(self, fault: Fault) -> None:
        self.report.faults.remove(fault)
        for step, value in list(self.steps):
            if value and value.fault is fault:
                self.steps.remove((step, value))
                value.fault = None
                self.replay(value)

    def replay(self, since: Value) -> None:
        for value in self.values[since.index :]:
            value.settle()


def signature(node: Node, leaves: list[Node]) -> tuple[Exact | None, ...]:
    """The same for two expressions that do the same sum, however they are spelt."""
    return (node.value, *[leaf.value and magnitude(leaf.value) for leaf in leaves])
