"""A number that is written wrongly in another base."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.bases.binary import binary_forms
from cotscope.analysis.claims.bases.numerals import BASE_NAMES, conversions
from cotscope.analysis.claims.sequences.versions import changes_in
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import changed
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.numbers import quoted
from cotscope.trace import Span


@rule(
    "base-conversion",
    kind="conversion",
    faulty=Example("Write 25 in base 2.", "25 in binary is 11011."),
    innocent=Example("Write 25 in base 2.", "If 25 in binary were 11011, it would be 27. It is 11001."),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A number in binary or hexadecimal is not the one that it is said to be."""
    forms = binary_forms(facts)
    for change in changes_in(forms, "converted"):
        number = facts.question.operands[0]
        fault = _conversion(change.span, number, change.base, change.written, change.original, change.source)
        yield changed(facts, change, fault)
    known = {
        int(change.written, change.base) for change in changes_in(forms, "converted", "joined", "copied")
    }
    for numeral in conversions(facts):
        passage, decimal, digits = numeral.passage, numeral.decimal, numeral.digits
        if (
            decimal is None
            or not numeral.is_misconverted
            or numeral.value in known
            or is_aside(passage, numeral.span.start)
        ):
            continue
        known.add(numeral.value)
        due = numeral.spell(int(decimal.text))
        fault = _conversion(numeral.span, decimal.text, numeral.base, digits, due, passage.span(decimal))
        # It may be one part of the number, or its remainders in the order in which they were found.
        is_stage = (digits in due and len(digits) < len(due) - 1) or digits[::-1].lstrip("0") == due
        yield replace(fault, strength="material") if is_stage else fault


def _conversion(span: Span, number: str, base: int, written: str, due: str, source: Span | None) -> Candidate:
    """A slip in the halving or subtracting that led to it is the real fault, where there is one."""
    sentence = f"{quoted(number)} was converted wrongly to {BASE_NAMES[base]}"
    return Candidate(
        span,
        sentence,
        written,
        due,
        source,
        f"{number} in {BASE_NAMES[base]} is {written}",
        is_conclusion=True,
    )
