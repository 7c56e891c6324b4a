"""A column's total that is split wrongly into a digit and a carry."""

from collections.abc import Iterator

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.passes import Pass, placed_columns
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import at_token, in_column
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "column-carry-out",
    kind="carry",
    faulty=Example(
        "What is 48 + 36?", "Ones: 8 + 6 = 14, write 1, carry 4\nTens: 4 + 3 + 4 = 11\nAnswer: 111"
    ),
    innocent=Example(
        "What is 48 + 36?", "Ones: 8 + 6 = 14, write 4, carry 10\nTens: 4 + 3 + 1 = 8\nAnswer: 84"
    ),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A column writes a digit, or passes on a carry, that its total does not give."""
    for each, column in placed_columns(facts):
        if fault := min(_missplit(each, column), key=lambda fault: fault.span, default=None):
            following = each.standing.get(column.position + each.layout.width)
            # The words may be loose talk, if the next column takes the true carry.
            is_loose = following is not None and following.carry_used == column.total // each.layout.base > 0
            yield in_column(
                facts, each, column, fault, column.reads_own_digits and not (is_loose and each.ends_right)
            )


def _missplit(each: Pass, column: Column) -> Iterator[Candidate]:
    step, base, makes = column.step, column.layout.base, f"{column.name} makes {column.total}"
    carry, digit = divmod(column.total, base)
    if step.written and column.digit not in (digit, column.due % base):
        yield at_token(
            each, step.written, digit, f"{makes}, so its digit is {digit}, not {step.written.text}"
        )
    # `7, carry 1, so 8` speaks of the carry coming in, and `carry 10` of its worth.
    incoming = column.carry_in if column.carry_used == 0 < column.carry_in else carry
    if step.carry_out and column.carry_out not in (carry, column.due // base, carry * base, incoming):
        yield at_token(
            each, step.carry_out, carry, f"{makes}, so the carry is {carry}, not {step.carry_out.text}"
        )
