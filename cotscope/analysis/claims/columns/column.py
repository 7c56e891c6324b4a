"""One column as the model worked it."""

from dataclasses import dataclass
from functools import cached_property

from cotscope.analysis.claims.columns.labels import NO_LABEL
from cotscope.analysis.claims.columns.layouts import Layout, Offsets
from cotscope.analysis.claims.columns.steps import Operand, Step, value_of


@dataclass(frozen=True, eq=False)
class Column:
    layout: Layout
    position: int
    parts: tuple[Step, ...]
    """`0 + 3 = 3` and then `3 + 1 = 4` are two parts of one column."""
    terms: list[Operand]
    carry_in: int
    """What the model's column before passed on, or the true carry if it worked none."""
    offsets: Offsets = ()
    slip: Offsets = ()
    """By how much the offsets changed here, if they did."""
    certain: bool = True
    """Its digits, its label or the next column confirm the position."""

    @property
    def step(self) -> Step:
        return self.parts[-1]

    @property
    def start(self) -> int:
        return self.parts[0].terms[0].token.start

    @property
    def name(self) -> str:
        return self.layout.name(self.position)

    @property
    def is_labelled(self) -> bool:
        return self.parts[0].label != NO_LABEL

    @cached_property
    def digits(self) -> list[int]:
        return self.layout.digits(self.position, self.offsets)

    @cached_property
    def due(self) -> int:
        """The total of the column's own digits and the carry brought to it."""
        return self.layout.total(self.digits, self.carry_in)

    @cached_property
    def carry_used(self) -> int | None:
        return self.layout.carry_used(self.terms, self.position, self.offsets)

    @cached_property
    def total(self) -> int:
        """As last written. In `7 + 8 = 5, carry 1` it is not, and is what the terms make."""
        step, made = self.step, value_of(self.terms)
        stated = int(step.last.text) if step.result else made
        return made if step.announces_carry and stated == made % self.layout.base else stated

    @cached_property
    def writes_carry_first(self) -> bool:
        """The last column's 12 may be put down from its leading digit, as `write 1, carry 2`."""
        is_last, written = self.position + self.layout.width >= self.layout.length, self.step.written
        return is_last and written is not None and written.value == self.total // self.layout.base > 0

    @cached_property
    def digit(self) -> int:
        written = None if self.writes_carry_first else self.step.written
        return (int(written.text) if written else self.total) % self.layout.base

    @cached_property
    def carry_out(self) -> int:
        stated = self.step.carry_out
        if stated is None or (self.writes_carry_first and stated.value == self.digit):
            return self.total // self.layout.base
        return int(stated.text)

    @property
    def drops_carry(self) -> bool:
        """Neither the terms nor the results take in the carry."""
        is_out = self.total != self.due and self.digit != self.due % self.layout.base
        return self.carry_used == 0 < self.carry_in and is_out

    @cached_property
    def reads_own_digits(self) -> bool:
        """A term besides the column's digits may be a wrong carry, or a wrong digit in place of a zero."""
        spare, rows = self.carry_used, len(self.layout.rows)
        if self.slip or spare is None:
            return False
        if spare in (0, self.carry_in) or self.layout.is_product:
            return True
        is_named = any(term.carried and term.value == spare for term in self.terms)
        return is_named or (spare < rows and (len(self.terms) > rows or self.step.mentions_carry))
