"""Each pass over the columns of some operands, with the number that it is joined into."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from cotscope.analysis.claims.asked import is_by_other_rules
from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.joining import Joined, Joining
from cotscope.analysis.claims.columns.placement import Placer, Run
from cotscope.analysis.claims.columns.steps import read_steps
from cotscope.analysis.claims.columns.tables import read_table_steps
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.grading import Answer
from cotscope.analysis.question import Question
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.patterns import Words
from cotscope.exact import Exact, from_digits, to_text
from cotscope.trace import Span

_CUES = ("carr", "ones", "units", "tens", "tenths", "rightmost", "column")
_CUE = re.compile(r"carr(?:y|ied)|rightmost|column|(?:ones|units|tens|tenths)(?:\W{0,2}:| place| digit)")
_SUM_OF_DIGITS = re.compile(r"[+*×x](?<![0-9,.]{2}[ ].)(?<![0-9,.]{2}.) ?[0-9](?![0-9]|[,.][0-9])")
_NAMED_WITHIN = 40


class Pass:
    def __init__(self, words: Words, run: Run, end: int, answer: Answer | None) -> None:
        """`end` is where in the text the next pass begins."""
        self.words, self.passage, self.run, self.layout = words, words.passage, run, run.layout
        self.columns, self.standing = run.columns, run.standing
        self.misfits = [each for each in run.columns if each.carry_used is None]
        self._answer = answer if run.layout.asked and not run.layout.is_product else None
        self._literal = self._as_written(set())
        likely = to_text(run.layout.truth), to_text(self._literal)
        joining = Joining(words, run.layout, likely, self._answer.value if self._answer else None)
        self.joined = joining.find(words.offset(run.columns[-1].step.last.end), words.offset(end))

    def span(self, column: Column) -> Span:
        return self.passage.span(column.parts[0].terms[0].token, column.step.last)

    def _as_written(self, deferred: set[Column]) -> int:
        """What the columns make, with the true digits wherever the model showed none."""
        layout, offsets = self.layout, self.columns[-1].offsets
        end = max(layout.length - min(offsets, default=0), max(self.standing) + 1)
        value = carry = position = 0
        while position < end:
            if (column := self.standing.get(position)) is None:
                carry, digit = divmod(layout.total(layout.digits(position, offsets), carry), layout.base)
            elif column in deferred:
                carry, digit = divmod(column.total + carry, layout.base)
            else:
                carry, digit = column.carry_out, column.digit
            value, position = value + digit * 10**position, position + layout.width
        return int(value + carry * 10**position)

    @property
    def ends_right(self) -> bool:
        return self.joined is not None and self.joined.value == self.layout.truth

    @property
    def _is_answer(self) -> bool:
        """Its result is the answer, or is that of a sum within a longer solution."""
        if self.joined is None or self._answer is None or self._answer.value is None:
            return self.joined is not None
        return self._answer.value == from_digits(self.joined.text)

    @property
    def is_other_work(self) -> bool:
        """Its columns hold other digits, and nothing shows that they were meant for these operands."""
        misfits, columns = len(self.misfits), len(self.columns)
        if misfits and self._fits_other_operand:
            return True
        if 2 * misfits < columns:
            return False
        is_followed = self.joined is not None and self.joined.value == self._literal
        is_adrift = misfits == columns or any(not each.is_labelled for each in self.misfits)
        return (is_adrift and not is_followed) or (2 * misfits > max(4, columns) and not self._is_answer)

    @property
    def _fits_other_operand(self) -> bool:
        """The result is right for a number that was named just before, as in `use 6999 instead`."""
        gap = self.joined.value - self.layout.truth if self.joined and not self._is_answer else 0
        named = self.words.before(self.words.offset(self.columns[0].start), _NAMED_WITHIN)
        return bool(gap) and any(to_text(row + gap) in named for row in self.layout.values)

    @property
    def results(self) -> tuple[Span, ...]:
        """Where the joined number stands, and the answer if it is that."""
        answer = (self._answer.span,) if self._answer and self._is_answer else ()
        return tuple(dict.fromkeys((self.joined.span, *answer))) if self.joined else ()

    @cached_property
    def placed(self) -> list[Column]:
        """The asserted columns whose place is known. Order alone places one only if the result is wrong."""
        has_result = self.joined is not None and self.run.finished
        return [
            each
            for each in self.columns
            if each.certain or (not self.ends_right and (each.slip or has_result))
            if self.holds(each) or not is_aside(self.passage, each.step.last.start)
        ]

    @cached_property
    def deferred(self) -> set[Column]:
        """Those that leave out a carry, which may yet be added when the columns are joined."""
        dropping = [each for each in self.columns if each.drops_carry]
        is_habit = len(dropping) > 1 and not self._is_answer
        return {each for each in dropping if not self._loses_carry(each, is_habit)}

    def _loses_carry(self, column: Column, is_habit: bool) -> bool:
        position, base = column.position, self.layout.base
        before = self.standing.get(position - self.layout.width)
        if before is None or before.start > column.start:
            return False
        is_left = self.standing[position] is column and position + self.layout.width in self.standing
        if before.step.announces_carry and (column.step.written or (is_left and not self.ends_right)):
            return True
        # The products of single digits are as often shifted and added, with no carries at all.
        joined = None if self.layout.is_product or is_habit else self.joined
        return joined is not None and joined.value // 10**position % base == column.digit

    @cached_property
    def written(self) -> int:
        """What the columns make, as the model worked them."""
        return self._as_written(self.deferred) if self.deferred else self._literal

    @cached_property
    def is_accountable(self) -> bool:
        """The joined number can be held against the columns: each that holds two digits was worked."""
        layout = self.layout
        if self.joined is None or (self.deferred and (layout.is_product or not self._is_answer)):
            return False
        paired = sorted(map(len, layout.rows))[-2:][0] - max(self.columns[-1].offsets, default=0)
        is_complete = not self.run.lost and all(at in self.standing for at in range(0, paired, layout.width))
        is_known = is_complete and set(self.misfits) <= set(self.placed)
        return is_known or self.joined.value in (self.written, layout.truth)

    def holds(self, column: Column) -> bool:
        """Whether it gives the digit and the carry that its own digits and the carry before it make."""
        is_due = (column.carry_out, column.digit) == divmod(column.due, self.layout.base)
        return (is_due or column in self.deferred) and column.reads_own_digits

    def shows(self, column: Column) -> bool:
        """Whether the joined number has the column's wrong digit, or the one that its wrong carry led to."""
        layout, position = self.layout, column.position
        if self.joined is None or self.ends_right or self.standing[position] is not column:
            return False
        numbers = self.joined.value, self.written, layout.truth
        if sorted(to_text(numbers[0])) == sorted(to_text(numbers[1])):
            return True
        passes_on = any(column.offsets) or column.carry_out != layout.carry_into(position + layout.width)
        for place in (position, position + layout.width)[: 1 + passes_on]:
            joined, written, true = (number // 10**place % layout.base for number in numbers)
            if joined == written != true:
                return True
        return False

    def mended(self, column: Column) -> Exact | None:
        """The joined number, had this column alone been worked rightly."""
        if self.joined is None or self.joined.value != self.written or self._faulty - {column.step}:
            return None
        shift = from_digits(self.joined.text) // (self.layout.unscaled(self.joined.value) or 1)
        return self.layout.unscaled(self.layout.truth) * (shift or 1)

    @cached_property
    def _faulty(self) -> set[object]:
        return {each.step for each in self.standing.values() if not self.holds(each)}


@fact
def passes(facts: Facts) -> list[Pass]:
    found: list[Pass] = []
    for passage in facts.passages:
        is_working = passage.message >= facts.question.message
        question, answer = (facts.question, facts.grade.answer) if is_working else (Question(), None)
        if _may_hold_columns(passage, question):
            words = Words(passage)
            rows = {row.last.line: row for row in (read_table_steps(words) if "|" in words.text else ())}
            steps = [*rows.values(), *(step for step in read_steps(words) if step.last.line not in rows)]
            runs = Placer(words, sorted(steps, key=lambda step: step.last.start), question).place()
            ends = [*(run.columns[0].start for run in runs[1:]), passage.end]
            found += (Pass(words, run, end, answer) for run, end in zip(runs, ends, strict=False))
    return [] if found and is_by_other_rules(facts) else [each for each in found if not each.is_other_work]


def _may_hold_columns(passage: Passage, question: Question) -> bool:
    """Without a cue, column work cannot be told from other sums unless it was asked for."""
    text = passage.lowered
    if any(cue in text for cue in _CUES) and _CUE.search(text):
        return True
    return question.family in ("add", "sum-list", "multiply") and bool(_SUM_OF_DIGITS.search(text))


def placed_columns(facts: Facts) -> Iterator[tuple[Pass, Column]]:
    return ((each, column) for each in passes(facts) for column in each.placed)


@reader
def read(facts: Facts) -> Iterator[Claim]:
    for each in passes(facts):
        faulty = {column.step for column in each.placed if not each.holds(column)}
        for step, column in {column.step: column for column in each.placed}.items():
            total = Term(each.passage.span(step.last), step.last.value or 0)
            yield Claim(each.span(column), total, holds=step not in faulty)
        if each.joined and each.is_accountable:
            yield _joining(each, each.joined)


def _joining(each: Pass, joined: Joined) -> Claim:
    layout, number = each.layout, from_digits(joined.text)
    rows = zip(layout.spans, layout.values, strict=True)
    operands = tuple(Term(span, layout.unscaled(row)) for span, row in rows if span)
    is_whole = len(operands) == len(layout.rows) and number == layout.unscaled(joined.value)

    def compute(values: Sequence[Exact]) -> Exact:
        return sum(values) * layout.multiplier

    holds = joined.value in (each.written, layout.truth)
    return Claim(joined.span, Term(joined.span, number), operands, compute if is_whole else None, holds=holds)
