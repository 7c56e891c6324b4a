"""Bits that were worked out rightly, and joined wrongly."""

from collections.abc import Iterator

from cotscope.analysis.claims.bases.binary import binary_forms
from cotscope.analysis.claims.sequences.versions import changes_in
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import BITS, HALVINGS, changed
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "base-joining",
    kind="assembly",
    faulty=Example(BITS, f"{HALVINGS}From the bottom up: 10110101101.\nAnswer: 7"),
    innocent=Example(BITS, f"{HALVINGS}In the order found: 1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1.\nAnswer: 7"),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A sound chain of halvings is joined into another string of bits."""
    for change in changes_in(binary_forms(facts), "joined"):
        sentence = "the bits that were worked out were joined into a different string"
        read_as = f"the bits {change.original}, joined as {change.written}"
        yield changed(
            facts, change, Candidate(change.span, sentence, change.written, change.original, None, read_as)
        )
