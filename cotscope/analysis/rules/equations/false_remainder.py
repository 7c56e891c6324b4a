import re
from collections.abc import Iterator

from cotscope.analysis.claims.equations.statements import false_equations
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.numbers import quoted
from cotscope.analysis.text.quoting import named
from cotscope.exact import to_text

_RECENT = 200
"""In characters."""


@rule(
    "false-remainder",
    kind="arithmetic",
    faulty=Example("Share 17 among 5.", "17 ÷ 5 = 3 remainder 1"),
    innocent=Example("Share 47 among 5.", "47 ÷ 5 = 9 × 5 = 45, remainder 2"),
    specificity=3,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A quotient and its remainder do not make up the dividend."""
    for equation in false_equations(facts, "remainder"):
        left, passage = equation.left.node, equation.right.passage
        dividend, divisor = (int(part.value or 0) for part in left.parts)
        quotient, remainder = divmod(dividend, divisor)
        wrong, correct = equation.result.first, quotient
        if equation.written == quotient and equation.remainder:
            wrong, correct = equation.remainder, remainder
        what = "remainder" if wrong is equation.remainder else "quotient"
        sentence = f"the {what} of {named(left)} is {quoted(to_text(correct))}, not {quoted(wrong.text)}"
        span, source = passage.span(wrong), equation.span_of(left)
        found = Candidate(
            span, sentence, wrong.text, to_text(correct), source, equation.read_as, within=span, due=correct
        )
        # A quotient that is far out, and right for a number just written, belongs to that number.
        meant = equation.written * divisor + ((equation.remainder and equation.remainder.value) or 0)
        is_far = not quotient <= 2 * equation.written <= 4 * quotient + 2
        recent = passage.text[max(0, span.start - _RECENT) : span.start]
        if is_far and to_text(meant) in re.findall("[0-9]+", recent):
            written, correct_text = to_text(dividend), to_text(meant)
            sentence = (
                f"the result fits {quoted(correct_text)}, but the dividend is written as {quoted(written)}"
            )
            found = Candidate(
                equation.span, sentence, written, correct_text, None, equation.read_as, kind="miscopy"
            )
        yield found
