"""A carry that changes on its way to the next column."""

from collections.abc import Iterator

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.passes import placed_columns
from cotscope.analysis.claims.columns.steps import spelt
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SUM, at_terms, at_token, in_column
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "column-carry-in",
    kind="carry",
    faulty=Example(
        SUM, "Ones: 8 + 6 = 14, carry 1\nTens: 7 + 5 = 12, carry 1\nHundreds: 4 + 3 + 1 = 8\nAnswer: 824"
    ),
    innocent=Example(SUM, "Ones: 8 + 6 = 14\nTens: 7 + 5 = 12\nHundreds: 4 + 3 = 7\n700 + 120 + 14 = 834"),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A column drops the carry that it is due, or takes one that it was not given."""
    for each, column in placed_columns(facts):
        used, due = column.carry_used, column.carry_in
        if not column.reads_own_digits:
            continue
        if used not in (0, due) and used != column.layout.carry_into(column.position):
            sentence = f"{column.name} takes a carry of {used}, but the one due is {due}"
            terms = sorted(
                (term for term in column.terms if term.value == used), key=lambda term: term.carried
            )
            fault = (
                at_token(each, terms[-1].token, due, sentence) if terms else at_terms(each, column, sentence)
            )
            yield in_column(facts, each, column, fault, is_plain=True)
        elif column.drops_carry and column not in each.deferred and not column.step.with_carry:
            fault = at_terms(each, column, _dropped(column))
            yield in_column(facts, each, column, fault, is_plain=each.joined is None)


def _dropped(column: Column) -> str:
    is_provided_for = len(column.terms) > len(column.digits) or column.step.mentions_carry
    if column.layout.is_product or not is_provided_for or column.carry_in not in column.digits:
        return f"the carry of {column.carry_in} into {column.name} was dropped"
    # Either the carry or the digit that equals it is missing, and nothing says which.
    due = " + ".join(map(str, (*column.digits, column.carry_in)))
    return f"one {column.carry_in} was left out of {column.name}: {spelt(column.terms)} was added, not {due}"
