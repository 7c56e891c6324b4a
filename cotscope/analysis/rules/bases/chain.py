"""A number that changes between one halving and the next."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import BITS, HALVINGS
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.numbers import is_one_slip
from cotscope.trace import Span

_HALVING = re.compile(
    r"^[-*•\\( ]*+([0-9]{1,99}) ?(?:/|÷|\\div|divided by) ?2 ?(?:=|is|gives) ?([0-9]{1,99})\b.*$",
    re.MULTILINE,
)
_ASTRAY = "2893 / 2 = 1446 r 1\n" + "".join(
    f"{1466 >> k} / 2 = {733 >> k} r {1466 >> k & 1}\n" for k in range(11)
)


@rule(
    "base-chain",
    kind="miscopy",
    faulty=Example(BITS, f"{_ASTRAY}Answer: 8"),
    innocent=Example(BITS, f"{HALVINGS}Answer: 7"),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """In a chain of halvings, a line starts from a number one digit away from the half just found."""
    answer = facts.grade.answer
    for passage in facts.working if facts.question.family == "count-bits" else ():
        halvings = list(_HALVING.finditer(passage.text, *passage.extent))
        is_counted = answer is not None and answer.value == sum(int(each[1]) % 2 for each in halvings)
        later = (answer.span,) if answer and is_counted and facts.grade.outcome == "wrong" else ()
        for before, line in pairwise(halvings):
            half, written, due = before[2], line[1], int(before[1]) // 2
            if (
                len(half) > 2
                and int(half) == due
                and is_one_slip(due, written)
                and line.start() <= before.end() + 2
            ):
                source, span = (
                    Span(passage.message, passage.field, *at) for at in (before.span(2), line.span(1))
                )
                sentence, read_as = f"{half} was taken up as {written}", f"{written} as a copy of {half}"
                yield Candidate(span, sentence, written, half, source, read_as, carried_to=later)
