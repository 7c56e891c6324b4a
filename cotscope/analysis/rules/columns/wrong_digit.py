"""A column that works other digits than its own."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.passes import Pass, placed_columns
from cotscope.analysis.claims.columns.steps import Operand, spelt, value_of
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SUM, at_terms, at_token, in_column
from cotscope.analysis.rules.enumeration import listed
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "column-wrong-digit",
    kind="miscopy",
    faulty=Example(
        SUM, "Ones: 8 + 6 = 14, carry 1\nTens: 7 + 3 + 1 = 11, carry 1\nHundreds: 4 + 3 + 1 = 8\nAnswer: 814"
    ),
    innocent=Example(
        SUM, "Ones: 8 + 6 = 14, carry 1\nTens: 8 + 5 = 13, carry 1\nHundreds: 5 + 3 = 8\nAnswer: 834"
    ),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A column works a digit that its operands do not hold there, or leaves one out."""
    for each, column in placed_columns(facts):
        terms = column.terms
        is_partly_in_head = column.due == value_of(terms) and len(terms) < len(column.digits)
        if not (column.slip or column.reads_own_digits or is_partly_in_head):
            # A step that is unlike its column may be some other sum, such as a check by nines.
            held = [column.layout.multiplier] if column.layout.is_product else column.digits
            read = [term.value in held for term in terms if not term.carried]
            is_alike = any(read) and read.count(False) <= 1 + bool(column.carry_in)
            yield in_column(facts, each, column, _misread(each, column), is_alike)


def _misread(each: Pass, column: Column) -> Candidate:
    layout, digits = column.layout, column.digits
    held = [*digits, layout.multiplier] if layout.is_product else digits
    strange, missing = _differences(column.terms, held, column.carry_in)
    holds = f"{column.name} holds {listed([str(digit) for digit in digits])}"
    if layout.is_product:
        holds = f"{column.name} multiplies {digits[0]} by {layout.multiplier}"
    # Where a term is called the carry and is not that, nothing says which term stands for which digit.
    is_muddled = any(term.carried and term.value != column.carry_in for term in column.terms)
    if len(strange) == len(missing) == 1 and not is_muddled:
        which = "one" if held.count(missing[0]) > 1 else "the"
        sentence = f"{holds}, but {which} {missing[0]} was read as {strange[0].value}"
        source = layout.spans[digits.index(missing[0]) if missing[0] in digits else 0]
        return replace(at_token(each, strange[0].token, missing[0], sentence), source=source)
    if not strange and (lost := [str(digit) for digit in missing if digit]) and not layout.is_product:
        sentence = f"{holds}, but {listed(lost)} {'were' if lost[1:] else 'was'} left out"
        return replace(at_terms(each, column, sentence), kind="omission")
    return at_terms(each, column, f"{holds}, but {spelt(column.terms)} was worked")


def _differences(terms: list[Operand], digits: list[int], carry: int) -> tuple[list[Operand], list[int]]:
    """The terms that are neither a digit nor the carry, and the digits that are no term."""
    strange, missing = list(terms), []
    if len(terms) > len(digits) or any(term.carried for term in terms):
        carried = [term for term in terms if term.value == carry]
        strange = [term for term in terms if term is not max(carried, key=lambda t: t.carried, default=None)]
    # Of two equal terms, the one in the digit's own place is the one that was read rightly.
    in_place = list(strange) if len(strange) == len(digits) else []
    for place, digit in enumerate(digits):
        rivals = (term for term in (*in_place[place : place + 1], *strange) if term in strange)
        match = next((term for term in rivals if term.value == digit), None)
        if match is None:
            missing.append(digit)
        else:
            strange.remove(match)
    if len(terms) <= len(digits) and [term.value for term in strange] == [carry] and carry and any(missing):
        return [], missing
    return strange, missing
