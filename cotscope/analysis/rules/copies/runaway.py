import re
from collections.abc import Iterator

from cotscope.align import RUNAWAY, align
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.numbers import (
    LONG,
)
from cotscope.trace import Span

_LAST_NUMBER = re.compile(r"(?<![0-9.,])[0-9][0-9,]*+(?=[,. ]*+\Z)")


@rule(
    "runaway-number",
    kind="runaway",
    faulty=Example("What is 5 + 7?", "Answer: 1" + "2" * 40, cut=True),
    innocent=Example("What is 1 / 3?", "Answer: 0." + "3" * 40, cut=True),
    specificity=4,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A limit cut the reply in a number that had fallen into a loop, and was already far too long."""
    passage = facts.passages[-1] if facts.passages else None
    found = passage and passage.cut and _LAST_NUMBER.search(passage.text, *passage.extent)
    if not (passage and found) or len(digits := found[0].replace(",", "")) < LONG + RUNAWAY:
        return
    graph, key = flow(facts), facts.grade.key.text
    span = Span(passage.message, passage.field, found.start(), found.start() + len(found[0].rstrip(",")))
    sources = [each for each in (*graph.given, *graph.results) if not each.span.overlaps(span)]
    longest = max(LONG, len(key or ""), *(len(each.digits) for each in sources))
    if len(digits) < longest + RUNAWAY or not (edits := align("0", digits)):
        return
    lead = passage.text[passage.start : span.start].rpartition("\n")[2].lower()
    is_answer = len(passage.tokens) < 3 or "answer" in lead or "boxed" in lead
    returned = next((each for each in sources[-1:] if each.role == "tool" and is_answer), None)
    correct = returned.digits if returned else key if is_answer else None
    sentence, read_as = (
        f"{edits[-1].description}, until a limit cut the reply",
        f"one number of {len(digits):,} digits",
    )
    yield Candidate(span, sentence, digits, correct, returned.span if returned else None, read_as)
