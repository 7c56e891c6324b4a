"""Columns as the model worked them, each with the carry that the model brought to it."""

from dataclasses import dataclass

from cotscope.diagnosis.procedures.layouts import Layout, Offsets
from cotscope.diagnosis.procedures.runs import Column, Run
from cotscope.diagnosis.seam import Fault
from cotscope.exact import to_text
from cotscope.read.procedures.columns import ColumnStep
from cotscope.read.procedures.cues import whole
from cotscope.read.procedures.small_sums import value_of
from cotscope.read.tokens import Passage, Token
from cotscope.trace import Span

_PLACE_NAMES = {
    -3: "thousandths",
    -2: "hundredths",
    -1: "tenths",
    0: "units",
    1: "tens",
    2: "hundreds",
    3: "thousands",
}


@dataclass(slots=True)
class Worked:
    """A column as the model worked it."""

    passage: Passage
    layout: Layout
    column: Column
    carry_in: int
    carry_announced: bool
    offsets_before: Offsets

    @property
    def step(self) -> ColumnStep:
        return self.column.parts[-1]

    @property
    def span(self) -> Span:
        return self.passage.span(self.column.parts[0].terms[0].token, self.step.last)

    @property
    def name(self) -> str:
        position, width = self.column.position, self.layout.width
        if width > 1:
            return f"the chunk of digits {position + 1}-{position + width} from the right"
        place = _PLACE_NAMES.get(position - self.layout.scale)
        return f"the {place} column" if place else f"column {position + 1} from the right"

    @property
    def noun(self) -> str:
        return "borrow" if self.layout.operator == "-" else "carry"

    @property
    def total(self) -> int:
        """As last written; else what the terms make."""
        token = self.step.with_carry or self.step.result
        made = value_of(self.column.terms)
        stated = None if token is None else whole(token)
        return made if stated is None or self.states_digit_only(self.step, made) else stated

    @property
    def digit(self) -> int:
        written = whole(self.step.written) if self.step.written else None
        return (self.total if written is None or self.writes_carry_first else written) % self.layout.base

    @property
    def carry_out(self) -> int:
        if self.layout.operator == "-":
            terms = self.column.terms
            gained_ten = sum(term.value for term in terms if term.operator == "+") >= self.layout.base
            if gained_ten or value_of(terms) < 0:
                return 1
            used = self.layout.carry_used(terms, self.column.position, self.column.offsets)
            top, bottom = self.layout.digits(self.column.position, self.column.offsets)
            return int(
                used is not None and top - bottom - (used if not self.step.written else self.carry_in) < 0
            )
        stated = whole(self.step.carry_out) if self.step.carry_out else None
        return self.total // self.layout.base if stated is None else stated

    @property
    def writes_carry_first(self) -> bool:
        """The last column's total may be written out from its leading digit."""
        last = self.column.through + self.layout.width >= self.layout.length
        written = self.step.written
        return last and written is not None and written.value == self.total // self.layout.base > 0

    @property
    def carry_unused(self) -> tuple[int, ...]:
        """The carry into the column if its terms lack it: `7, carry 1, so 8` speaks of that one."""
        used = self.layout.carry_used(self.column.terms, self.column.position, self.column.offsets)
        return (self.carry_in,) if used == 0 < self.carry_in else ()

    @property
    def drops_carry(self) -> bool:
        """Neither the terms nor the results take in the carry."""
        layout, column = self.layout, self.column
        used = layout.carry_used(column.terms, column.position, column.offsets)
        due = layout.total(layout.digits(column.position, column.offsets), self.carry_in)
        return used == 0 and self.carry_in > 0 and self.digit != due % layout.base

    def states_digit_only(self, step: ColumnStep, made: int) -> bool:
        """As in `7 + 8 = 5, carry 1`."""
        if step.result is None or step.with_carry or not step.announces_carry:
            return False
        return step.result.value == made % self.layout.base != made

    def fault(self, kind: str, token: Token, correct: int, sentence: str) -> Fault:
        return Fault(kind, self.passage.span(token), sentence, token.text, to_text(correct))


def work_through(passage: Passage, run: Run) -> tuple[list[Worked], dict[int, Worked]]:
    """The columns in the order written, and the last working of each position."""
    layout, offsets = run.layout, Offsets()
    in_order, standing = [], dict[int, Worked]()
    for column in run.columns:
        before = standing.get(column.position - layout.width)
        carry = before.carry_out if before else layout.carry_into(column.position)
        in_order.append(
            Worked(passage, layout, column, carry, bool(before and before.step.announces_carry), offsets)
        )
        standing |= dict.fromkeys(range(column.position, column.through + 1, layout.width), in_order[-1])
        offsets = column.offsets
    return in_order, standing


def as_written(run: Run, standing: dict[int, Worked], deferred: set[int]) -> int:
    """What the columns make, with the true digits wherever the model showed none."""
    layout, offsets = run.layout, run.columns[-1].offsets
    value = carry = position = 0
    end = max(layout.length - min(offsets, default=0), max(standing) + 1)
    while position < end:
        worked = standing.get(position)
        if worked is None:
            carry, digit = divmod(layout.total(layout.digits(position, offsets), carry), layout.base)
        elif position in deferred:
            carry, digit = divmod(worked.total + (-carry if layout.operator == "-" else carry), layout.base)
        else:
            carry, digit = worked.carry_out, worked.digit
        value, carry, position = value + digit * 10**position, abs(carry), position + layout.width
    return value if layout.operator == "-" else int(value + carry * 10**position)
