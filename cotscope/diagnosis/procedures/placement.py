"""Which sums are column work, on which operands, and in which column. Nothing is accused here."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import product

from cotscope.diagnosis.procedures.layouts import Layout, Offsets, layouts
from cotscope.diagnosis.procedures.runs import Run, named_position
from cotscope.diagnosis.seam import Question
from cotscope.read.procedures.column_tables import read_column_tables
from cotscope.read.procedures.columns import COLUMN_CUES, ColumnStep, read_column_steps
from cotscope.read.procedures.operands import read_operands
from cotscope.read.procedures.places import NO_LABEL
from cotscope.read.procedures.small_sums import Term
from cotscope.read.tokens import Passage

OPERATORS = {"add": "+", "sum-list": "+", "subtract": "-", "multiply": "*"}

_RECENT_OPERANDS = 8
_LOOK_AHEAD = 12
_CONFIRMING = 3
"""How many steps in a row prove that the model has slipped to other digits."""
_SLIPS = (0, 1, -1, 2, -2, 3, -3)
_MOST_TOKENS_BETWEEN = 80


def find_runs(passage: Passage, question: Question) -> list[Run]:
    tokens = passage.tokens
    words = {token.text for token in tokens}
    if question.family not in ("add", "subtract") and words.isdisjoint(COLUMN_CUES):
        return []
    steps = [step for step in read_column_steps(tokens) if step.terms or _supply_terms(step, question)]
    if "|" in words and (rows := read_column_tables(tokens)):
        lines = {row.last.line for row in rows}
        steps = sorted(
            rows + [step for step in steps if step.last.line not in lines], key=lambda step: step.end
        )
    return _Placer(passage, question, steps).run() if steps else []


def _supply_terms(step: ColumnStep, question: Question) -> bool:
    """Give a step that names only its place and its total the digits that the question has there."""
    place, result = step.label.place, step.result
    if (
        question.family == "add"
        and result
        and place is not None
        and 0 <= place < max(map(len, question.operands))
    ):
        step.terms = [Term(result, int(number[::-1][place : place + 1] or 0)) for number in question.operands]
    return bool(step.terms)


class _Placer:
    def __init__(self, passage: Passage, question: Question, steps: list[ColumnStep]) -> None:
        self.passage = passage
        self.question = question
        self.steps = steps
        self.operands = sorted(read_operands(passage.tokens), key=lambda operands: operands.end)
        self.runs: list[Run] = []

    def run(self) -> list[Run]:
        for index, step in enumerate(self.steps):
            run = self.runs[-1] if self.runs else None
            if run and (self.extend(run, index) or self.resume(run, index)):
                continue
            ongoing = run if run and step.operator == run.layout.operator else None
            if ((ongoing and self.is_in_turn(ongoing, index)) or not self.begin(index)) and ongoing:
                self.misread(ongoing, index)
        return self.runs

    def is_in_turn(self, run: Run, index: int) -> bool:
        """Its label, or the step after it, says that a step is the run's next."""
        labelled = run.labelled_position(self.steps[index].label)
        follows = self.confirms(run, index + 1, 1) if labelled is None else labelled == run.next_position
        return follows and not run.finished

    def upcoming(self, index: int, operator: str, most: int) -> Iterator[ColumnStep]:
        """The steps from an index that open a column, rather than carry on with the total before them."""
        previous = None
        for step in self.steps[index : index + 2 * most]:
            if step.operator == operator and most and not (previous and _adds_carry(previous, step)):
                most -= 1
                yield step
            previous = step

    def extend(self, run: Run, index: int) -> bool:
        """Take the step as more of the last column: its total so far, and the carry or another digit."""
        step, last, layout = self.steps[index], run.columns[-1], run.layout
        subtotal = _subtotal(last.parts[-1], step)
        if subtotal is None or step.operator != ("-" if layout.operator == "-" else "+"):
            return False
        if step.label != NO_LABEL and run.labelled_position(step.label) != last.position:
            return False
        terms = last.terms + [term for term in step.terms if term is not subtotal]
        before, after = (layout.carry_used(each, last.position, last.offsets) for each in (last.terms, terms))
        completes = after is not None and before != after and after == layout.carry_into(last.position)
        unfinished = before is None and len(terms) <= len(layout.rows) + 1 and len(layout.rows) > 2
        own_column = step.operator == layout.operator and run.fits(step.terms, run.next_position)
        completes = completes and (not own_column or self.confirms(run, index + 1, 0))
        cued = _adds_carry(last.parts[-1], step) or layout.operator == "*"
        if subtotal.token is not last.parts[-1].result and (
            (last.parts[-1].written and own_column)
            or not (completes or unfinished or (cued and not own_column))
        ):
            return False
        last.parts.append(step)
        last.terms = terms
        return True

    def resume(self, run: Run, index: int) -> bool:
        """Take the step as a column whose digits it holds."""
        step, last = self.steps[index], run.columns[-1]
        if step.operator != run.layout.operator:
            return False
        labelled = run.labelled_position(step.label)
        if (labelled == 0 or run.finished) and self.begin(index):
            return True
        if labelled is not None and run.fits(step.terms, labelled):
            run.add(step, labelled)
        elif labelled is not None and step.label.number is not None and run.direction:
            return False
        elif run.fits(step.terms, run.next_position) and not self.restates(run, index):
            run.lost |= step.after_elision and labelled is None and self.is_in_run_of_digits(run)
            run.add(step, run.next_position)
        elif labelled is None and run.fits(step.terms, last.position) and not self.moves_on(run, index):
            run.add(step, last.position)
        else:
            return False
        return True

    def restates(self, run: Run, index: int) -> bool:
        """Where two columns hold the same digits, a second go at the first is told by what follows."""
        step, last = self.steps[index], run.columns[-1]
        if step.label != NO_LABEL or not run.fits(step.terms, last.position):
            return False
        return (
            last.parts[0].label != NO_LABEL
            or step.last.line == last.parts[-1].last.line
            and (self.confirms(run, index + 1, 0) and not self.confirms(run, index + 1, 1))
        )

    def moves_on(self, run: Run, index: int) -> bool:
        """The step takes the carry that the last column gave, or the one after it is a column further."""
        last = run.columns[-1]
        used, before = (
            run.layout.carry_used(terms, last.position, last.offsets)
            for terms in (self.steps[index].terms, last.terms)
        )
        given = last.parts[-1].carry_out
        takes_it = given is not None and given.value == used not in (
            before,
            run.layout.carry_into(last.position),
        )
        return takes_it or self.confirms(run, index + 1, 1)

    def is_in_run_of_digits(self, run: Run) -> bool:
        position = run.next_position
        return run.layout.digits(position) in map(run.layout.digits, (position - 1, position + 1))

    def confirms(self, run: Run, index: int, ahead: int) -> bool:
        """Whether the step at an index holds the digits that lie so many columns past the next."""
        position = run.next_position + ahead * run.layout.width
        following = next(self.upcoming(index, run.layout.operator, 1), None)
        return following is not None and position < run.layout.length and run.fits(following.terms, position)

    def misread(self, run: Run, index: int) -> None:
        """Take the step as a column although it holds other digits, where the context leaves no doubt."""
        step, last, layout = self.steps[index], run.columns[-1], run.layout
        labelled = run.labelled_position(step.label)
        position = run.next_position if labelled is None else labelled
        if not _has_shape(step, layout) or not last.position <= position < layout.length:
            return
        if labelled is None and (step.after_elision or run.lost):
            run.lost = True
        elif offsets := self.slip(run, index, position):
            column = run.add(step, position, certain=labelled is not None)
            column.offsets, column.slipped = offsets, True
        elif labelled is not None:
            if position == run.next_position or (position > last.position and run.direction):
                run.add(step, position)
        elif self.confirms(run, index + 1, 1):
            run.add(step, position)
        elif not self.confirms(run, index + 1, 0) and step.end - last.parts[-1].end < _MOST_TOKENS_BETWEEN:
            run.add(step, position, certain=False)

    def slip(self, run: Run, index: int, position: int) -> Offsets | None:
        """The offsets at which this step and the next few all fit, where they do not fit in place."""
        layout = run.layout
        steps = list(self.upcoming(index, layout.operator, _CONFIRMING))
        if self.confirms(run, index + 1, 1):
            return None
        now = run.columns[-1].offsets or (0,) * len(layout.rows)
        together = [(slip * layout.width,) * len(now) for slip in _SLIPS]
        for slips in (*together, *(product(_SLIPS, repeat=2) if len(now) == 2 else ())):
            offsets = tuple(map(sum, zip(now, slips, strict=True)))
            # Near the left end there are fewer columns to go by.
            left = range(position, layout.length - min(offsets), layout.width)
            needed = min(_CONFIRMING, len(left)) if slips in together and layout.length > 4 else _CONFIRMING
            if (
                position + min(offsets) >= 0
                and 0 < needed <= min(len(steps), len(left))
                and all(
                    layout.carry_used(step.terms, at, offsets) is not None
                    for at, step in zip(left, steps, strict=False)
                )
            ):
                return offsets
        return None

    def begin(self, index: int) -> bool:
        """Open a run on the operands that this step and the next few fit best."""
        step = self.steps[index]
        scored = [(self.score(layout, index), layout) for layout in self.candidates(step)]
        score, layout = max(scored, key=lambda pair: pair[0], default=(0, None))
        if layout is None or score <= 0:
            return False
        self.runs.append(Run(layout))
        named = named_position(step.label, layout)
        fits_named = named is not None and named >= 0 and layout.carry_used(step.terms, named) is not None
        self.runs[-1].add(step, named if named is not None and fits_named else 0)
        return True

    def candidates(self, step: ColumnStep) -> Iterator[Layout]:
        """The latest first, since a model works from its own copy of the operands."""
        question, operator = self.question, step.operator
        known = bisect_right(self.operands, step.terms[0].token.start, key=lambda operands: operands.end)
        asked = tuple(question.operands) if OPERATORS.get(question.family or "") == operator else ()
        seen = {asked, asked[::-1]}
        for operands in reversed(self.operands[max(0, known - _RECENT_OPERANDS) : known]):
            numbers = tuple(token.text for token in operands.numbers)
            if numbers not in seen and len(step.terms) <= len(numbers) + 1:
                seen.add(numbers)
                spans = [self.passage.span(token) for token in operands.numbers]
                yield from layouts(numbers, spans, step.terms, operator, False)
        if len(asked) > 1 and all(number.replace(".", "", 1).isdigit() for number in asked):
            yield from layouts(asked, question.spans or [None] * len(asked), step.terms, operator, True)
        if self.runs and self.runs[-1].layout.operator == operator:
            yield self.runs[-1].layout

    def score(self, layout: Layout, index: int) -> int:
        """How well the steps from an index read as a pass over these operands; 0 if they do not."""
        first = self.steps[index]
        named = named_position(first.label, layout)
        opens = layout.carry_used(first.terms, 0) == 0
        labelled = named == 0 or first.label.number in (0, 1)
        if not _has_shape(first, layout) or not (opens or labelled or not self.runs):
            return 0
        columns = -(-layout.length // layout.width)
        fits = []
        for ahead, step in enumerate(self.upcoming(index, layout.operator, min(columns, _LOOK_AHEAD))):
            places = {ahead * layout.width, named_position(step.label, layout)}
            fits.append(
                any(
                    at is not None and at >= 0 and layout.carry_used(step.terms, at) is not None
                    for at in places
                )
            )
        if layout.asked and layout.width == 1 and layout.operator != "*":
            credible = fits[0] and (opens or named is not None) or (labelled and (named == 0 or any(fits)))
            credible = credible or (len(fits) > 2 and all(fits[1:3]))
            return 2 * sum(fits) + 1 if credible else 0
        cued = first.label != NO_LABEL or first.announces_carry or first.written is not None
        credible = sum(fits) >= 2 and (2 * sum(fits) > len(fits) or all(fits[:2]))
        credible = credible and (opens or (labelled or cued) and all(fits[1:3]))
        return 2 * sum(fits) if credible or (opens and cued and (columns == 2 or layout.width > 1)) else 0


def _subtotal(previous: ColumnStep, step: ColumnStep) -> Term | None:
    """The term of a step that is the result before it."""
    if previous.result is None:
        return None
    return next(
        (term for term in step.terms if term.value == previous.last.value and term.operator == "+"), None
    )


def _adds_carry(previous: ColumnStep, step: ColumnStep) -> bool:
    chained = step.terms[0].token is previous.result
    cued = step.mentions_carry and step.label == NO_LABEL and not previous.written
    return len(step.terms) == 2 and _subtotal(previous, step) is not None and (chained or cued)


def _has_shape(step: ColumnStep, layout: Layout) -> bool:
    """Whether the step has the size of one of this layout's columns, whatever its digits."""
    sizes = [len(term.token.text) for term in step.terms if term.value]
    if layout.operator == "*":
        return len(step.terms) <= 3 and max(sizes, default=1) <= len(str(layout.multiplier))
    if layout.operator == "-":
        # Taking the borrow from a neighbour, as in `9 - 1 = 8`, is no column.
        plain = len(step.terms) == 2 and step.terms[1].value == 1 and step.terms[0].value < layout.base
        return len(step.terms) <= 4 and max(sizes, default=1) <= layout.width + 1 and not plain
    roomy = layout.width + (len(layout.rows) > 10)
    return len(step.terms) <= len(layout.rows) + 1 and layout.width - 1 <= max(sizes, default=1) <= roomy
