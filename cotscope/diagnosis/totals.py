"""The `Total` row of a table, against the numbers above it."""

from itertools import accumulate, groupby

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import is_rounding, magnitude, places_of, quoted, shown_like
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.finding import Step
from cotscope.read.clauses import Clause
from cotscope.read.tokens import Kind, Token

_FEWEST_ROWS = 3
_MOST_TOKENS = 2_000


def check_total(ledger: Ledger, clause: Clause, accusing: bool) -> Value | None:
    """The lone number as the total of its column, where it stands in such a row."""
    before = clause.before(12) if clause.passage.tokens[clause.start - 1].text == "|" else []
    if not any(token.text in ("total", "sum") for token in before):
        return None
    terms = _column_above(clause, sum(token.text == "|" for token in before))
    node, due = clause.node, sum(terms)
    written = node.value or 0
    if len(terms) < _FEWEST_ROWS or magnitude(written - due) * 2 > min(map(magnitude, terms)):
        return None  # Some rows are not terms, or some terms are not rows.
    span = clause.passage.span(node.first, node.last)
    is_right = is_rounding(written, places_of(node.digits), due)
    if not is_right and (not accusing or written in accumulate(terms) or "." in node.digits):
        return None
    value = ledger.add(Value("result", span, written, node.digits))
    correct = shown_like(due, node.text)
    if is_right:
        ledger.steps.append((Step(span, "right", node.text, correct), value))
    else:
        value.pinned = due
        sentence = f"the {len(terms)} rows above add up to {quoted(correct)}, not {quoted(node.text)}"
        ledger.accuse(value, Fault("arithmetic", span, sentence, node.text, correct))
    return value


def _column_above(clause: Clause, column: int) -> list[Exact]:
    """The cells above, nearest first, for as long as each is one number."""
    earlier = clause.passage.tokens[max(0, clause.start - _MOST_TOKENS) : clause.start]
    rows = [list(row) for _, row in groupby(reversed(earlier), key=lambda token: token.line)][1:]
    terms = []
    for row in rows:
        cell = _cell(row[::-1], column)
        numbers = [token.value for token in cell if token.kind is Kind.NUMBER]
        if len(numbers) != 1 or numbers[0] is None or any(token.kind is Kind.OPERATOR for token in cell):
            break
        terms.append(numbers[0])
    return terms


def _cell(row: list[Token], column: int) -> list[Token]:
    bars = list(accumulate(token.text == "|" for token in row))
    return [token for token, count in zip(row, bars, strict=True) if count == column and token.text != "|"]
