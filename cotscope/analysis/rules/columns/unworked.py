"""A last column that is written down without being added."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.columns.passes import passes
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import at_token
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.patterns import pattern

_LONE_DIGIT = pattern(r"(?P<digit> [0-9] ) [.\n]")


@rule(
    "column-unworked",
    kind="omission",
    faulty=Example(
        "What is 141 + 654?",
        "Ones: 1 + 4 = 5.\nTens: 4 + 5 = 9.\nBring down the last digit: 6.\nSo the sum is 695.",
    ),
    innocent=Example(
        "What is 41 + 654?",
        "Ones: 1 + 4 = 5.\nTens: 4 + 5 = 9.\nBring down the last digit: 6.\nSo the sum is 695.",
    ),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The leftmost column is not worked: a digit is just written down for it, and is wrong."""
    for each in passes(facts):
        joined, last, position = each.joined, each.columns[-1].step, each.run.next_position
        if joined is None or each.is_accountable or position + 1 != each.layout.length:
            continue
        (top, low), (due, due_low) = divmod(joined.value, 10**position), divmod(each.written, 10**position)
        matches = _LONE_DIGIT.finditer(
            each.words.text, each.words.offset(last.last.end), each.words.offset(joined.span.start)
        )
        spare = (
            token for token in map(each.words.first, matches) if token not in (last.written, last.carry_out)
        )
        if (
            low == due_low
            and top != due
            and (token := next((one for one in spare if one.value == top), None))
        ):
            name = each.layout.name(position)
            yield replace(
                at_token(each, token, due, f"{name} was not added up: it makes {due}, not {top}"),
                read_as=f"{name}: {top}",
                carried_to=each.results,
                mended=each.layout.unscaled(each.written),
            )
