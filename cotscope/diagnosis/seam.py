"""What a checker is given, and what it hands back."""

from dataclasses import dataclass, field

from cotscope.exact import Exact
from cotscope.finding import Blame, Doubt, Step
from cotscope.read.clauses import Clause
from cotscope.read.tokens import Passage
from cotscope.read.tree import Node
from cotscope.trace import Span


@dataclass(frozen=True, slots=True)
class Question:
    passage: Passage
    family: str | None = None
    """A task family, `subtract` (a, b) or `count-bits` (the decimal number); None when it cannot be read."""
    operands: tuple[str, ...] = ()
    """Without separators, as in `Problem.operands`."""
    spans: tuple[Span | None, ...] = ()
    """Where each operand stands in the question."""
    truth: str | None = None
    """The exact answer, computed from the operands."""
    expression: Node | None = None
    """The arithmetic that is asked for."""


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """Without separators."""
    span: Span
    value: Exact | None = None


@dataclass(frozen=True, slots=True)
class Work:
    """The model's own text in reading order, and what it was asked."""

    question: Question
    passages: tuple[Passage, ...]
    """Thinking and content. Tool calls and their results are not among them."""
    answer: Answer | None
    clauses: tuple[list[Clause], ...] = ()
    """Those of each passage."""


@dataclass(slots=True, eq=False)
class Fault:
    """A proved new fault, before blame is settled. Whatever is left None is settled from the data flow."""

    kind: str
    span: Span
    """Exactly the written number, wherever there is one."""
    sentence: str
    """Lower case with no full stop, to follow `kind: `."""
    written: str | None = None
    correct: str | None = None
    source: Span | None = None
    blame: Blame = "model"
    corrupted: list[Span] = field(default_factory=list)
    """Later values known to inherit it, the answer aside."""
    corrected: bool | None = None
    reaches_answer: bool | None = None
    mends_answer: bool | None = None
    inferred: bool = False
    """It rests on a guess at a number's role. Unless later text bears it out, it is only a doubt."""
    unless_explained: bool = False
    """A conclusion. If a false step that nothing corrects comes before it, it only inherits that."""


@dataclass(frozen=True, slots=True)
class Result:
    """A value that a procedure arrived at. Later steps that use it are linked to it."""

    span: Span
    value: Exact
    faults: tuple[Fault, ...] = ()
    """The faults that it holds or inherits."""


@dataclass(slots=True)
class Report:
    """What checkers found, in any order."""

    steps: list[Step] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    claimed: list[Span] = field(default_factory=list)
    """Text that a procedure has accounted for. The general checks pass over a result that lies in it."""
    answer: Answer | None = None
    """Replaces the extracted answer, for a family whose answer is not one number."""
