"""A column whose total does not follow from its terms."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.passes import Pass, placed_columns
from cotscope.analysis.claims.columns.steps import spelt, value_of
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SUM, at_token, in_column
from cotscope.analysis.rules.rule import Candidate, Example, rule

_STOP = re.compile(r"[ *$\\)]*+(?:[.,;(\n|]|\Z)")


@rule(
    "column-total",
    kind="arithmetic",
    faulty=Example(
        "What is 468 × 7?",
        "8 × 7 = 56, carry 5. 6 × 7 + carry(5) = 48, carry 4. 4 × 7 + 4 = 32.\nAnswer: 3286",
    ),
    innocent=Example(
        SUM, "Ones: 8 + 6 = 4, carry 1\nTens: 7 + 5 + 1 = 3, carry 1\nHundreds: 4 + 3 + 1 = 8\nAnswer: 834"
    ),
    specificity=8,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A column's terms, with or without its carry, do not make the total that is written."""
    for each, column in placed_columns(facts):
        for fault in _miscalculated(each, column):
            # Anything but a stop after the number may be a sum that starts again in parts.
            stops = _STOP.match(each.passage.text, fault.span.end) is not None
            yield in_column(facts, each, column, fault, is_plain=stops and column.reads_own_digits)


def _miscalculated(each: Pass, column: Column) -> Iterator[Candidate]:
    layout, before = column.layout, each.standing.get(column.position - column.layout.width)
    for part in column.parts:
        made = value_of(part.terms)
        due = made + column.carry_in
        is_carry_unwritten = not column.carry_used and (
            part.mentions_carry or (before and before.step.announces_carry)
        )
        readings = {made, due if is_carry_unwritten else made, made * 10**column.position}
        readings |= {reading % layout.base for reading in readings if part.announces_carry}
        if part.result and part.result.value not in readings:
            sentence = f"in {column.name}, {spelt(part.terms)} is {made}, not {part.result.text}"
            yield at_token(each, part.result, made, sentence)
        elif part.with_carry and part.with_carry.value not in (made, due) and column.reads_own_digits:
            sentence = f"in {column.name}, {made} and the carry make {due}, not {part.with_carry.text}"
            yield replace(at_token(each, part.with_carry, due, sentence), kind="carry")
