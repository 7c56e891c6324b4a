from collections.abc import Iterator

from cotscope.analysis.claims.equations.statements import false_equations
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.numbers import quoted, shown_like


@rule(
    "false-comparison",
    kind="arithmetic",
    faulty=Example("Do 12 threes pass 40?", "Since 12 * 3 > 40, they do."),
    innocent=Example("Do 12 threes pass 40?", "Is 12 * 3 > 40? No."),
    specificity=3,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A false inequality between two numbers is argued from."""
    for equation in false_equations(facts, "comparison"):
        left, right = quoted(shown_like(equation.computed)), quoted(shown_like(equation.written))
        claimed = "greater" if equation.tie.relation == ">" else "less"
        sentence = f"{left} is not {claimed} than {right}"
        if equation.computed == equation.written:
            sentence = f"both sides are {left}, so neither is {claimed}"
        yield Candidate(equation.span, sentence, read_as=equation.read_as)
