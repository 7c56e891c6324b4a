"""The digits that a pass has put down so far."""

from collections.abc import Iterator
from itertools import takewhile

from cotscope.analysis.claims.columns.passes import passes
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SOUND, SUM
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.patterns import pattern
from cotscope.exact import to_text

_SO_FAR = pattern(r"far (?: ,|we|have|:|is )* (?P<digits> (?: [0-9]+ )++ ) (?= [\n.(] )")


@rule(
    "column-so-far",
    kind="assembly",
    faulty=Example(SUM, SOUND.replace("\nHundreds", ". So far: 14\nHundreds").replace("834", "814")),
    innocent=Example(SUM, SOUND.replace("\nHundreds", ". So far: 34\nHundreds")),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The digits given as the result so far are not those of the columns, and stay in the result."""
    for each in passes(facts):
        if each.joined is None or each.ends_right or each.layout.width > 1 or each.run.lost:
            continue
        for column, following in zip(takewhile(each.holds, each.columns), each.columns[1:], strict=False):
            match = _SO_FAR.search(
                each.words.text, each.words.offset(column.start), each.words.offset(following.start)
            )
            size, digits = column.position + 1, match["digits"].replace(" ", "") if match else ""
            due = to_text(each.layout.truth % 10**size).zfill(size)
            if match and len(digits) == size > 1 and digits not in (due, due[::-1], str(column.total)):
                yield Candidate(
                    each.words.span(match, "digits"),
                    f"the columns so far give {due}, not {digits}",
                    digits,
                    due,
                    read_as=f"the result ends in {digits}",
                    strength="material",
                    carried_to=each.results if each.joined.text.endswith(digits) else (),
                )
                break
