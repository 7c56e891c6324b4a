"""A pass that loses its place in the operands."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.columns.passes import placed_columns
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SUM, at_terms, in_column
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "column-out-of-line",
    kind="omission",
    faulty=Example(
        "What is 134512 + 213174?",
        "Column 1: 2 + 4 = 6\nColumn 2: 5 + 1 = 6\nColumn 3: 4 + 3 = 7\nColumn 4: 3 + 1 = 4\n"
        "Column 5: 1 + 2 = 3\nAnswer: 34766",
    ),
    innocent=Example(SUM, "Hundreds: 4 + 3 = 7. Tens: 7 + 5 = 12. Ones: 8 + 6 = 14. So 834."),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A column is skipped or worked twice, or one operand slips sideways, and later columns follow suit."""
    for each, column in placed_columns(facts):
        if not (slip := column.slip):
            continue
        if len(set(slip)) > 1 or slip[0] % column.layout.width:
            kind, sentence = "miscopy", f"from {column.name} leftwards, the two numbers were misaligned"
        elif slip[0] > 0:
            kind, sentence = "omission", f"{column.name} was skipped"
        else:
            kind, sentence = "repetition", f"earlier digits were worked again in place of {column.name}"
        in_line = replace(
            column, offsets=tuple(now - by for now, by in zip(column.offsets, slip, strict=True))
        )
        yield in_column(
            facts, each, column, replace(at_terms(each, in_line, sentence), kind=kind), is_plain=False
        )
