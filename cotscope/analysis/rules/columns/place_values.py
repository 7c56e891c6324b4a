"""Numbers taken apart into tens and ones, and put together again."""

from collections.abc import Iterator

from cotscope.analysis.claims.columns.place_values import place_values
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.exact import to_text


@rule(
    "place-values",
    kind="assembly",
    faulty=Example("What is 26 + 49?", "That is 6 tens and 15 ones = 65\nAnswer: 65"),
    innocent=Example("What is 26 + 49?", "That is 6 tens and 15 ones = 75\nAnswer: 75"),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """So many tens and so many ones are not the number that they are set equal to."""
    for parts, value, number in place_values(facts):
        if number.value != value:
            said, written, made = facts.trace.text(parts), facts.trace.text(number.span), to_text(value)
            yield Candidate(
                number.span,
                f"{said} make {made}, not {written}",
                str(number.value),
                made,
                parts,
                f"{said} = {written}",
            )
