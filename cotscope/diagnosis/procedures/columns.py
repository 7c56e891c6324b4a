"""Column addition, subtraction and multiplication: each column, then the number they are joined into."""

from cotscope.diagnosis.procedures import column_faults
from cotscope.diagnosis.procedures.assembly import Assembled, find_assembled, read_so_far, unscaled
from cotscope.diagnosis.procedures.column_faults import Worked
from cotscope.diagnosis.procedures.placement import Run, find_runs
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Fault, Report, Result, Work
from cotscope.exact import from_digits, to_text
from cotscope.read.procedures.cues import cues
from cotscope.read.tokens import Passage

_OTHER_BASES = cues("binary octal hexadecimal hex")


def check_columns(work: Work, report: Report) -> None:
    if _asks_another_base(work.question.passage):
        return
    for passage in work.passages:
        runs = find_runs(passage, work.question)
        ends = [run.columns[0].parts[0].end for run in runs[1:]] + [len(passage.tokens)]
        passes = [_Pass(passage, run, end, report) for run, end in zip(runs, ends, strict=False)]
        for each in passes:
            each.judge()
        _mark_reworked(passes)


def _asks_another_base(question: Passage) -> bool:
    tokens = question.tokens
    return any(
        token.text in _OTHER_BASES
        or (
            token.text == "base"
            and any(ahead.value not in (None, 10) for ahead in tokens[index + 1 : index + 3])
        )
        for index, token in enumerate(tokens)
    )


class _Pass:
    """One run of columns, judged in the order in which it was written."""

    def __init__(self, passage: Passage, run: Run, end: int, report: Report) -> None:
        self.passage = passage
        self.run = run
        self.layout = run.layout
        self.report = report
        self.worked: list[Worked] = []
        self.standing: dict[int, Worked] = {}
        """The last working of each position."""
        self.faults: list[tuple[int, Fault]] = []
        self.deferred: set[int] = set()
        """Positions whose carry may yet be added when the columns are joined."""
        for column in run.columns:
            before = self.standing.get(column.position - self.layout.width)
            carry = before.carry_out if before else self.layout.carry_into(column.position)
            worked = Worked(passage, self.layout, column, carry, bool(before and before.step.announces_carry))
            self.worked.append(worked)
            self.standing |= dict.fromkeys(
                range(column.position, column.through + 1, self.layout.width), worked
            )
        start = run.columns[-1].parts[-1].end
        self.assembled = find_assembled(passage, start, end, self.layout, self.as_written())

    @property
    def ends_right(self) -> bool:
        return self.assembled is not None and self.assembled.value == self.layout.truth

    @property
    def complete(self) -> bool:
        """Every column that holds two digits was worked."""
        paired = sorted(map(len, self.layout.rows))[-min(2, len(self.layout.rows))]
        paired -= max(self.run.columns[-1].offsets, default=0)
        return not self.run.lost and all(at in self.standing for at in range(0, paired, self.layout.width))

    def as_written(self) -> int:
        """What the columns make, with the true digits wherever the model showed none."""
        layout, value, carry = self.layout, 0, 0
        offsets = self.run.columns[-1].offsets
        end = max(layout.length - min(offsets, default=0), max(self.standing) + 1)
        for position in range(0, end, layout.width):
            worked = self.standing.get(position)
            if worked is None:
                carry, digit = divmod(layout.total(layout.digits(position, offsets), carry), layout.base)
            elif position in self.deferred:
                carry, digit = divmod(
                    worked.total + (-carry if layout.operator == "-" else carry), layout.base
                )
            else:
                carry, digit = worked.carry_out, worked.digit
            value, carry = value + digit * 10**position, abs(carry)
        return int(value + carry * (layout.operator != "-") * 10 ** (position + layout.width))

    def judge(self) -> None:
        for index, worked in enumerate(self.worked):
            fault = self.column_fault(index)
            if fault is None:
                self.accept_column(worked)
            elif worked.column.certain or self.suspect():
                self.faults.append((worked.column.position, accuse(self.report, fault, worked.span)))
            self.check_so_far(index)
        if self.assembled:
            self.check_assembled(self.assembled)

    def suspect(self) -> bool:
        """A column placed by order alone is accused only if the result bears the mark."""
        return self.assembled is not None and not self.ends_right and self.run.finished

    def column_fault(self, index: int) -> Fault | None:
        worked = self.worked[index]
        if worked.column.slipped:
            return column_faults.slip_fault(worked, self.worked[index - 1].column.offsets)
        fault = column_faults.reading_fault(worked) or column_faults.carry_in_fault(worked)
        fault = fault or column_faults.arithmetic_fault(worked)
        if fault is None and worked.drops_carry:
            if self.carry_is_lost(index):
                return column_faults.dropped_carry_fault(worked)
            self.deferred.add(worked.column.position)
        return fault or column_faults.writing_fault(worked)

    def carry_is_lost(self, index: int) -> bool:
        """A carry may be left out of a column's sum and added later, so its absence alone proves nothing."""
        worked, following = self.worked[index], self.worked[index + 1 : index + 2]
        position = worked.column.position
        if not index or self.worked[index - 1].column.position > position:
            return False
        if following and following[0].column.position == position and not worked.step.written:
            return False
        if worked.carry_announced and (worked.step.written or (following and not self.ends_right)):
            return True
        joined = self.assembled
        return joined is not None and joined.value // 10**position % self.layout.base == worked.digit

    def accept_column(self, worked: Worked) -> None:
        layout, position = self.layout, worked.column.position
        due = layout.total(layout.digits(position), layout.carry_into(position))
        inherits = self.faults and (worked.total - due) % layout.base and position not in self.deferred
        correct = due % layout.base if layout.operator == "-" else due
        accept(self.report, worked.span, to_text(worked.total), to_text(correct) if inherits else None)
        if inherits:
            self.faults[-1][1].corrupted.append(worked.span)

    def check_so_far(self, index: int) -> None:
        worked, layout = self.worked[index], self.layout
        if index + 1 == len(self.worked) or self.faults or layout.width > 1 or self.run.lost:
            return
        for string in read_so_far(self.passage, worked.step.end, self.worked[index + 1].column.parts[0].end):
            size = worked.column.through + 1
            due = to_text(layout.truth % 10**size).zfill(size)
            if len(string.digits) == size > 1 and string.digits not in (
                due,
                due[::-1],
                to_text(worked.total),
            ):
                sentence = f"the columns so far give {due}, not {string.digits}"
                fault = Fault("assembly", string.span, sentence, string.digits, due)
                self.faults.append((-1, accuse(self.report, fault)))

    def check_assembled(self, assembled: Assembled) -> None:
        layout, report = self.layout, self.report
        written = self.as_written()
        faults = [fault for _, fault in self.faults]
        correct = unscaled(layout.truth, layout) if layout.operator != "*" else None
        if self.ends_right:
            for fault in faults:
                fault.corrected, fault.reaches_answer = True, False
            faults = []
        elif assembled.value == written and faults or any(position < 0 for position, _ in self.faults):
            accept(report, assembled.span, assembled.text, correct or to_text(layout.truth))
        elif fault := self.assembly_fault(assembled, written):
            faults.append(accuse(report, fault))
        elif not faults:
            return
        for position, fault in self.faults:
            if position >= 0 and fault.span.start < self.standing[position].span.start:
                fault.corrected = assembled.value // 10**position % 10 == layout.truth // 10**position % 10
        live = tuple(fault for fault in faults if not fault.corrected)
        for fault in live:
            if fault.span != assembled.span:
                fault.corrupted.append(assembled.span)
        if live:
            report.results.append(Result(assembled.span, from_digits(assembled.text), live))

    def assembly_fault(self, assembled: Assembled, written: int) -> Fault | None:
        if not self.complete or assembled.value == written:
            return None
        correct = unscaled(written, self.layout)
        sentence = "the columns' digits were joined into a different number"
        return Fault("assembly", assembled.span, sentence, assembled.text, correct)


def _mark_reworked(passes: list[_Pass]) -> None:
    """A fault is corrected when a later pass over the same operands ends right."""
    solved = set()
    for each in reversed(passes):
        operands = (each.layout.rows, each.layout.multiplier)
        if operands in solved:
            for _, fault in each.faults:
                fault.corrected, fault.reaches_answer = True, False
        if each.ends_right:
            solved.add(operands)
