"""The partial products of a long multiplication that is set out in rows."""

from collections.abc import Iterator
from math import prod

from cotscope.analysis.claims.products.stacks import LongMultiplication, Partial, stacks
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import describe_result
from cotscope.analysis.text.numbers import quoted, significant
from cotscope.exact import to_text

_PRODUCT, _TOP = "What is 1234 * 567?", "   1234\n×   567\n-------\n   8638\n"


@rule(
    "stack-partial-product",
    kind="arithmetic",
    faulty=Example(_PRODUCT, f"{_TOP}  74140\n 617000\n-------\n 699778\nAnswer: 699778"),
    innocent=Example(_PRODUCT, f"{_TOP}  7404\n 6170\n-------\n 699678\nAnswer: 699678"),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A row of a long multiplication is not the product for its digit, is shifted wrongly, or is missing."""
    for stack in stacks(facts):
        if not isinstance(stack, LongMultiplication):
            continue
        yield from (_miscalculated(each) for each in stack.partials if not each.holds)
        total = stack.total
        if total and total.digits == sum(row.digits for row in stack.rows) != stack.truth:
            yield from _misplaced(stack) if stack.partials else _missing(stack)


def _miscalculated(partial: Partial) -> Candidate:
    """Held against its own remark where it has one, since that says what it was meant for."""
    row, product = partial.row, partial.factor * partial.digit
    has_shift = len(row.text) > len(to_text(product)) and row.text.endswith("0" * partial.shift)
    factors = partial.factor, partial.digit * 10 ** (partial.shift * has_shift)
    meant, worked = (" × ".join(map(to_text, each)) for each in (factors, row.noted or factors))
    due, read_as = prod(row.noted or factors), f"{worked} = {row.text}"
    if significant(to_text(due)) == significant(row.text):
        sentence = f"this row should be {meant}, but {worked} was worked"
        return Candidate(row.span, sentence, row.text, to_text(prod(factors)), None, read_as, kind="miscopy")
    sentence = describe_result(worked, to_text(due), row.text)
    if row.text.endswith("0") and due % 10:
        sentence = (
            f"the row for {worked} should be {quoted(to_text(due))} before any shift, not {quoted(row.text)}"
        )
    return Candidate(row.span, sentence, row.text, to_text(due), None, read_as)


def _misplaced(stack: LongMultiplication) -> Iterator[Candidate]:
    for each in stack.partials:
        if each.holds and each.row.digits != each.due:
            part = to_text(each.digit * 10**each.shift)
            sentence, read_as = (
                f"the partial product for {part} was added in the wrong place",
                f"{each.factor} × {part} = {each.row.text}",
            )
            yield Candidate(
                each.row.span, sentence, each.row.text, to_text(each.due), None, read_as, kind="shift"
            )


def _missing(stack: LongMultiplication) -> Iterator[Candidate]:
    assert stack.total
    total, fuller = stack.total, (plan for plan in stack.plans() if len(plan) == len(stack.rows) + 1)
    for factor, digit, shift in (part for plan in fuller for part in plan):
        if digit and total.digits == stack.truth - factor * digit * 10**shift:
            sentence = f"the partial product for {to_text(digit * 10**shift)} was left out"
            read_as = f"{' + '.join(row.text for row in stack.rows)} = {total.text}"
            yield Candidate(
                total.span, sentence, total.text, to_text(stack.truth), None, read_as, kind="omission"
            )
            return
