"""Which sums are column work, on which operands, and in which column each stands. Nothing is accused here.

Each step is tried as more of the last column, as a column whose digits it holds, and as the start of a new
pass. Only when all three fail is it placed in a column whose digits it does not hold.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.labels import NO_LABEL
from cotscope.analysis.claims.columns.layouts import Layout, Offsets, layouts
from cotscope.analysis.claims.columns.steps import Step
from cotscope.analysis.question import Question
from cotscope.analysis.text.numbers import significant
from cotscope.analysis.text.patterns import Words, pattern
from cotscope.analysis.text.tokens import Kind, Token

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_OPERANDS = pattern(rf"{_NUMBER} (?: (?: \n )* \+|\*|x|plus|times|and|by|to {_NUMBER} )++")
_RECENT_OPERANDS = 8
_LOOK_AHEAD = 12
_CONFIRMING = 3
"""How many steps in a row prove that the model has slipped to other digits."""
_SLIPS = (0, 1, -1, 2, -2, 3, -3)
_FURTHEST = 400
"""How many characters after a column the next may come, if only its order says that it is the next."""


@dataclass(slots=True, eq=False)
class Run:
    """The columns of one pass, in the order written."""

    layout: Layout
    is_set_out: bool
    """Its operands are the question's or the last that were set out, and were not picked because they fit."""
    columns: list[Column] = field(default_factory=list)
    standing: dict[int, Column] = field(default_factory=dict)
    """The last working of each position."""
    numbered: Column | None = None
    """The first with a number for its label. The others are counted from it, up or down."""
    lost: bool = False
    """Columns were passed over without saying how many."""

    @property
    def next_position(self) -> int:
        return self.columns[-1].position + self.layout.width

    @property
    def finished(self) -> bool:
        return self.next_position + min(self.columns[-1].offsets, default=0) >= self.layout.length

    def fits(self, step: Step | None, position: int) -> bool:
        offsets = self.columns[-1].offsets
        return step is not None and self.layout.carry_used(step.terms, position, offsets) is not None

    def spends_last_carry(self, step: Step) -> bool:
        """`9 × 0 + 4`: a column past the operands, which holds only the carry, and opens no pass."""
        return step.is_product and self.columns[-1].carry_out > 0 and self.fits(step, self.next_position)

    def labelled_position(self, step: Step) -> int | None:
        number, origin = step.label.number, self.numbered.parts[0].label.number if self.numbered else None
        if number is None or origin is None or self.numbered is None:
            return self.layout.named_position(step.label)
        return self.numbered.position + abs(number - origin) * self.layout.width

    def add(self, step: Step, position: int, certain: bool = True, slip: Offsets = ()) -> None:
        """`Columns 3 to 9` is a working of each of them."""
        layout, offsets = self.layout, self.columns[-1].offsets if self.columns else ()
        offsets = _moved(offsets, slip) if slip else offsets
        end = min(position + step.label.columns * layout.width, max(layout.length, position + 1))
        for at in range(position, end, layout.width):
            before = self.standing.get(at - layout.width)
            carry = before.carry_out if before else layout.carry_into(at)
            self.standing[at] = Column(layout, at, (step,), step.terms, carry, offsets, slip, certain)
            self.columns.append(self.standing[at])
        if self.numbered is None and step.label.number is not None:
            self.numbered = self.standing[position]

    def extend(self, step: Step, following: Step | None) -> bool:
        """Take the step as more of the last column: its total so far, and the carry or another digit."""
        last, layout = self.columns[-1], self.layout
        so_far = next((term for term in step.terms if term.value == last.step.last.value), None)
        is_elsewhere = step.label != NO_LABEL and self.labelled_position(step) != last.position
        if so_far is None or is_elsewhere or step.is_product or len(last.parts) > len(layout.rows) + 1:
            return False
        terms = last.terms + [term for term in step.terms if term is not so_far]
        longer = replace(last, parts=(*last.parts, step), terms=terms)
        completes = last.carry_used != longer.carry_used == last.carry_in
        is_unfinished = last.carry_used is None and 2 < len(layout.rows) >= len(terms) - 1
        is_carry = len(step.terms) == 2 and (
            layout.is_product or (step.mentions_carry and not last.step.written)
        )
        # A term may equal the total before it by chance, and be a digit of the next column.
        if so_far.token is not last.step.result and self.fits(step, self.next_position):
            is_next_to_come = following is not None and (
                self.labelled_position(following) == self.next_position
                or self.fits(following, self.next_position)
            )
            if last.step.written or not (is_unfinished or ((completes or is_carry) and is_next_to_come)):
                return False
        elif not (so_far.token is last.step.result or completes or is_unfinished or is_carry):
            return False
        self.columns[-1] = self.standing[last.position] = longer
        return True


def _moved(offsets: Offsets, slip: Offsets) -> Offsets:
    return tuple(map(sum, zip(offsets, slip, strict=True))) if offsets else slip


class Placer:
    def __init__(self, words: Words, steps: list[Step], question: Question) -> None:
        self.words, self.steps, self.question = words, steps, question
        self.runs: list[Run] = []

    def place(self) -> list[Run]:
        for index, step in enumerate(self.steps):
            run = self.runs[-1] if self.runs else None
            following = next(islice(self._upcoming(index), 1, None), None)
            if run and run.extend(step, following):
                continue
            if run is None or step.is_product != run.layout.is_product:
                self._begin(index)
            elif run.finished and run.spends_last_carry(step):
                continue
            elif not ((run.finished or run.labelled_position(step) == 0) and self._begin(index)):
                self._continue(run, index, following)
        return self.runs

    def _upcoming(self, index: int) -> Iterator[Step]:
        """The step at an index, and the next that open a column and do not carry on with a total."""
        first = previous = self.steps[index]
        yield first
        for step in self.steps[index + 1 : index + 2 * _LOOK_AHEAD]:
            is_cued = step.mentions_carry and step.label == NO_LABEL and not previous.written
            takes_total = len(step.terms) == 2 and previous.last.value in [term.value for term in step.terms]
            adds_carry = step.terms[0].token is previous.result or (is_cued and takes_total)
            if step.is_product == first.is_product and not adds_carry:
                yield step
            previous = step

    def _continue(self, run: Run, index: int, following: Step | None) -> None:
        step, last, layout = self.steps[index], run.columns[-1], run.layout
        labelled, due = run.labelled_position(step), run.next_position
        position = due if labelled is None else labelled
        if labelled is not None and run.fits(step, labelled):
            run.add(step, labelled)
            return
        is_confirmed = due + layout.width < layout.length and run.fits(following, due + layout.width)
        has_shape = layout.has_shape(step)
        run.lost |= step.label == NO_LABEL and step.after_elision and has_shape and not run.finished
        is_again = step.label == NO_LABEL and run.fits(step, last.position) and not is_confirmed
        is_in_turn = is_confirmed if labelled is None else labelled == due
        if is_again and (last.is_labelled or not run.fits(step, due)):
            run.add(step, last.position)
        elif labelled is None and run.fits(step, due):
            run.add(step, position)
        elif (
            (is_in_turn or not self._begin(index)) and has_shape and last.position < position < layout.length
        ):
            self._misread(run, index, position, following)

    def _misread(self, run: Run, index: int, position: int, following: Step | None) -> None:
        """Take the step as a column although it holds other digits, as surely as the context allows."""
        step, due, ahead = self.steps[index], run.next_position, run.next_position + run.layout.width
        is_labelled = run.labelled_position(step) is not None
        is_confirmed = ahead < run.layout.length and run.fits(following, ahead)
        is_near = step.last.start - run.columns[-1].start < _FURTHEST
        if run.lost and not is_labelled:
            return
        if not is_confirmed and (slip := self._slip(run, index, position)):
            run.add(step, position, is_labelled, slip)
        elif position == due and (is_labelled or is_confirmed):
            run.add(step, position)
        elif is_near and not (is_labelled or run.fits(following, due)):
            run.add(step, position, certain=False)

    def _slip(self, run: Run, index: int, position: int) -> Offsets:
        """How far the operands must be moved for this step and the next few to fit, if they then do."""
        layout, steps = run.layout, list(islice(self._upcoming(index), _CONFIRMING))
        together = [(slip * layout.width,) * len(layout.rows) for slip in _SLIPS]
        for slip in (*together, *(product(_SLIPS, repeat=2) if len(layout.rows) == 2 else ())):
            offsets = _moved(run.columns[-1].offsets, slip)
            left = range(position, layout.length - min(offsets), layout.width)
            # Near the left end there are fewer columns to go by.
            needed = min(_CONFIRMING, len(left)) if slip in together and layout.length > 4 else _CONFIRMING
            used = (layout.carry_used(step.terms, at, offsets) for at, step in zip(left, steps, strict=False))
            if position + min(offsets) >= 0 and 0 < needed <= min(len(steps), len(left)) and None not in used:
                return slip
        return ()

    def _begin(self, index: int) -> bool:
        """Open a pass on the operands that this step and the next few fit best."""
        step = self.steps[index]
        best, layout = 0, None
        for each in self._layouts(step):
            if (score := self._score(each, index)) > best:
                best, layout = score, each
            if score > 2 * min(each.length, _LOOK_AHEAD):
                break  # They are the question's, and every column fits.
        if layout is None:
            return False
        run = Run(layout, layout.asked or self._is_latest(layout, step))
        named = layout.named_position(step.label) or 0
        is_elsewhere = 0 < named < layout.length and layout.carry_used(step.terms, 0) is None
        run.add(step, named if is_elsewhere else 0)
        self.runs.append(run)
        return True

    def _is_latest(self, layout: Layout, step: Step) -> bool:
        latest = {significant(token.text) for numbers in self._set_out(step)[:1] for token in numbers}
        is_again = any(run.is_set_out and run.layout.rows == layout.rows for run in self.runs[-1:])
        return is_again or latest.issuperset(map(significant, layout.rows))

    @cached_property
    def _operands(self) -> list[list[Token]]:
        matches = map(self.words.matched, _OPERANDS.finditer(self.words.text))
        found = ([token for token in tokens if token.kind is Kind.NUMBER] for tokens in matches)
        return [numbers for numbers in found if sum(len(token.text) - 1 for token in numbers) > 1]

    def _set_out(self, step: Step) -> list[list[Token]]:
        """The latest first, since a model works from its own copy of the operands."""
        known = bisect_left(self._operands, step.terms[0].token.start, key=lambda numbers: numbers[-1].end)
        return self._operands[max(0, known - _RECENT_OPERANDS) : known][::-1]

    def _layouts(self, step: Step) -> Iterator[Layout]:
        question = self.question
        is_asked = question.family in (("multiply",) if step.is_product else ("add", "sum-list"))
        asked = question.operands if is_asked and "-" not in "".join(question.operands) else ()
        yield from layouts(asked, question.spans or [None] * len(asked), step, asked=True)
        # Other work is often done on small parts of numbers, so only a carry announces groups of digits.
        if all(term.value < 10 for term in step.terms) or step.announces_carry:
            for numbers in self._set_out(step):
                texts, spans = [token.text for token in numbers], map(self.words.passage.span, numbers)
                if sorted(texts) != sorted(asked) and len(step.terms) <= len(texts) + 1:
                    yield from layouts(texts, list(spans), step, asked=False)
        yield from (run.layout for run in self.runs[-1:])

    def _score(self, layout: Layout, index: int) -> int:
        """How well the steps from an index read as a pass over these operands; 0 if they do not."""
        step = self.steps[index]
        if not layout.has_shape(step):
            return 0
        named, opens = layout.named_position(step.label), layout.carry_used(step.terms, 0) == 0
        is_first = named == 0 or step.label.number in (0, 1)
        if not (opens or is_first or not self.runs):
            return 0
        columns = -(-layout.length // layout.width)
        fits = [
            layout.carry_used(each.terms, ahead * layout.width) is not None
            or layout.carry_used(each.terms, layout.named_position(each.label)) is not None
            for ahead, each in enumerate(islice(self._upcoming(index), min(columns, _LOOK_AHEAD)))
        ]
        is_followed = len(fits) > 2 and all(fits[1:3])
        if layout.asked and layout.width == 1 and not layout.is_product:
            # The question's own sum needs the least evidence, and wins a tie.
            is_meant = opens or named == 0 or (fits[0] and named is not None) or (is_first and any(fits))
            return 2 * sum(fits) + 1 if is_meant or is_followed else 0
        is_cued = step.label != NO_LABEL or step.announces_carry or step.written is not None
        mostly_fits = sum(fits) > 1 and (2 * sum(fits) > len(fits) or all(fits[:2]) or named == 0)
        is_brief = is_cued and (columns == 2 or layout.width > 1)
        return 2 * sum(fits) if (opens and (mostly_fits or is_brief)) or (is_cued and is_followed) else 0
