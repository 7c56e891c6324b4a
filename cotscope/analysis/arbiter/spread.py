"""How faults spread through the value graph, and what each value would be with all of them mended."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.flow.replay import reworked, worth
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.text.numbers import number_in, significant
from cotscope.exact import Exact, simplest
from cotscope.trace import Span

_MOST_ORIGINS = 4
"""A value is listed as corrupted under this many of its faults, the earliest, so that cost stays linear."""
_TELLING = 4


class Spread:
    """One pass in reading order. A set of faults is a mask, with a bit for each."""

    def __init__(
        self, flow: Flow, faults: Sequence[Candidate], causes: Mapping[Candidate, Candidate]
    ) -> None:
        """`causes` are the faults already known only to inherit from another."""
        self.flow, self.proposed = flow, faults
        self.origins = {fault: 1 << at for at, fault in enumerate(faults)}
        """The new faults that each stands for: itself, unless it is inherited."""
        self.inherited = set(causes)
        self.undoing: set[Candidate] = set()
        """False steps that go back to the true value. They undo a slip, and are no second one."""
        self.undone: dict[Candidate, Span] = {}
        self.masks: dict[Value, int] = {}
        self.mended: dict[Value, Exact | None] = {}
        self._causes = causes
        self._run()

    @property
    def faults(self) -> list[Candidate]:
        """The new ones."""
        return [fault for fault in self.proposed if fault not in self.inherited and fault not in self.undoing]

    def value_of(self, fault: Candidate) -> Value | None:
        return self.flow.at(fault.within or fault.span) or self.flow.operand_of.get(fault.span)

    def among(self, mask: int) -> Iterator[Candidate]:
        while mask:
            yield self.proposed[(mask & -mask).bit_length() - 1]
            mask &= mask - 1

    def heirs(self) -> dict[Candidate, list[Value]]:
        """The later values that hold each fault."""
        found: dict[Candidate, list[Value]] = {fault: [] for fault in self.proposed}
        for value, mask in self.masks.items():
            for fault, _ in zip(self.among(mask), range(_MOST_ORIGINS), strict=False):
                if not value.span.overlaps(fault.span):
                    found[fault].append(value)
        return found

    def mask_of(self, fault: Candidate) -> int:
        while fault in self._causes:
            fault = self._causes[fault]
        return self.origins[fault]

    def _run(self) -> None:
        held: dict[Value, list[Candidate]] = {}
        carried: dict[Value, list[Candidate]] = {}
        for fault in self.proposed:
            if value := self.value_of(fault):
                held.setdefault(value, []).append(fault)
            for span in fault.carried_to:
                if (heir := self.flow.at(span)) and heir is not value:
                    carried.setdefault(heir, []).append(fault)
        first = min((value.index for value in (*held, *carried)), default=len(self.flow.values))
        for value in self.flow.values[first:]:
            mask = 0
            for source in value.inputs:
                mask |= self.masks.get(source, 0)
            if mask or value in held or value in carried:
                self._visit(value, mask, held.get(value, ()), carried.get(value, ()))

    def _visit(
        self, value: Value, mask: int, held: Sequence[Candidate], carried: Sequence[Candidate]
    ) -> None:
        mended = reworked(value, self.mended) if mask or value.is_false else None
        for fault in held:
            mask, mended = self._mend(value, fault, mask, mended)
        if mask and mended == value.number and not carried:
            self.undoing.update(held)
            if value.is_false or any(source.number != value.number for source in value.inputs[:1]):
                self._undo(value, mask)
            return
        for fault in held:
            if fault not in self.inherited and (behind := self._explaining(value, mended)):
                self.inherited.add(fault)
                self.origins[fault] = behind
                mended = self._as_repeated(value)
            mask |= self.mask_of(fault)
        for fault in carried:
            is_alone = not mask & ~self.mask_of(fault) and not held
            mask |= self.mask_of(fault)
            if is_alone and fault.mended is not None and self.flow.at(fault.carried_to[-1]) is value:
                mended = fault.mended
        self.masks[value], self.mended[value] = mask, mended

    def _mend(
        self, value: Value, fault: Candidate, mask: int, mended: Exact | None
    ) -> tuple[int, Exact | None]:
        """What the value inherits, and what it should be, by this fault's account of it."""
        is_whole = fault.within is None and value.span.end == fault.span.end and value.role != "expression"
        due = fault.due if fault.due is not None else number_in(fault.correct) if is_whole else None
        original = self.flow.at(fault.source) if fault.is_copy and fault.source else None
        if original in self.masks and original:
            number = self.mended[original]
            is_flipped = (value.number < 0) != (original.number < 0)
            return mask | self.masks[original], -number if number and is_flipped else number
        for span in fault.operands:
            if operand := self.flow.at(span):
                mask |= self.masks.get(operand, 0)
        if value.is_false and mended is not None and fault.due is None:
            return mask, mended
        return mask, due if fault.due is not None or not mask else None

    def _undo(self, value: Value, mask: int) -> None:
        for fault in self.among(mask) if value.role != "expression" else ():
            self.undone.setdefault(fault, value.span)

    def _explaining(self, value: Value, mended: Exact | None) -> int:
        """The earlier faults that a false result only repeats: with those mended, it would hold."""
        earlier = value.repeats
        if earlier is None or earlier not in self.masks or not earlier.number:
            return 0
        # Where nothing can be replayed, a long number still does not recur by chance.
        is_long = len(significant(value.digits)) > _TELLING
        is_restated = bool(value.inputs) and self.flow.is_whole(value.inputs[0]) and bool(value.digits)
        holds = mended is not None and self._as_repeated(value) == mended
        return self.masks[earlier] if holds or is_restated or (is_long and earlier.size == value.size) else 0

    def _as_repeated(self, value: Value) -> Exact | None:
        """What a false result would be, had the value that it repeats been mended."""
        earlier = value.repeats
        due = worth(earlier, self.mended) if earlier else None
        return (
            simplest(due * Fraction(value.number) / earlier.number) if earlier and due is not None else None
        )
